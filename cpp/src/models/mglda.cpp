// Multi-grain LDA (Titov and McDonald 2008), by collapsed Gibbs sampling. A token of sentence s
// draws one of the windows v that hold s, a kind, and a topic of that kind:
//
//     p(v, global, k) ∝ W_v (n_v^gl + a_gl) (n_dk + α_k) / (n_d^gl + Σα) f_k(w)
//     p(v, local, k) ∝ W_v (n_v^loc + a_loc) (n_vk + α_k^loc) / (n_v^loc + Σα^loc) f_k(w)
//
// where W_v = (n_sv + γ) / (n_v + a_gl + a_loc) and f_k(w) = (n_kw + η) / (n_k + Vη).
#include "galpi/mglda.hpp"

#include "counts/average.hpp"
#include "counts/evidence.hpp"
#include "counts/share_evidence.hpp"
#include "counts/window_counts.hpp"
#include "math/random.hpp"

namespace galpi {
namespace {

constexpr size_t kChunks = 16;

// What the assignments say about each of the WindowPriors: a view of size(priors) numbers.
class WindowEvidence {
 public:
  static size_t size(const WindowPriors& priors) {
    return 2 * Histogram::kSize + ShareEvidence::size(2) +
           ShareEvidence::size(priors.global.size()) + ShareEvidence::size(priors.local.size());
  }

  WindowEvidence(double* numbers, const WindowPriors& priors)
      : priors_(priors),
        offsets_(numbers, priors.window[0]),
        sentences_(numbers += Histogram::kSize, priors.window[0] * priors.window.size()),
        kind_(numbers += Histogram::kSize, priors.kind),
        global_(numbers += ShareEvidence::size(2), priors.global),
        local_(numbers + ShareEvidence::size(priors.global.size()), priors.local) {}

  void add(const WindowCounts& counts, size_t d) {
    global_.add(counts.documents()[d]);
    const simd::WindowCounts windows = counts.count_windows(d, storage_);
    const size_t window = priors_.window.size();
    for (size_t v = 0; v + 1 < counts.n_sentences(d) + window; ++v) {
      const Count kinds[2] = {windows.kinds[0][v], windows.kinds[1][v]};
      kind_.add(kinds);
      local_.add(windows.topics + v * padded(priors_.local.size()));
    }
    for (size_t s = 0; s < counts.n_sentences(d); ++s) {
      int64_t size = 0;
      for (size_t i = s * window; i < (s + 1) * window; ++i) {
        offsets_.add(windows.sentences[i]);
        size += windows.sentences[i];
      }
      sentences_.add(size);
    }
  }

  double log_likelihood() const {
    return offsets_.log_rising() - sentences_.log_rising() + kind_.log_likelihood() +
           global_.log_likelihood() + local_.log_likelihood();
  }

  WindowPriors fitted() const {
    WindowPriors fitted = priors_;
    fitted.global = global_.fitted();
    fitted.local = local_.fitted();
    fitted.kind = kind_.fitted();
    const size_t window = priors_.window.size();
    fitted.window.assign(window,
                         fit_symmetric_prior(priors_.window[0], window, offsets_, sentences_));
    return fitted;
  }

 private:
  const WindowPriors& priors_;
  Histogram offsets_, sentences_;
  ShareEvidence kind_, global_, local_;
  AlignedVector<Count> storage_;
};

// A table's rows by topic, without the padding between the kinds.
struct TopicRows {
  struct Row {
    const WindowCounts& counts;
    const Count* cells;
    Count operator[](size_t topic) const { return cells[counts.column_of(topic)]; }
  };

  const WindowCounts& counts;
  const Table<Count>& table;
  Row operator()(size_t row) const { return {counts, table[row]}; }
};

class MgLdaSampler final : public Sampler {
 public:
  MgLdaSampler(const Corpus& corpus, const MgLdaOptions& options)
      : options_(options),
        priors_(options),
        eta_(options.eta),
        counts_(corpus, options),
        doc_topic_(corpus.n_documents(), priors_.n_topics()),
        word_topic_(corpus.n_words(), priors_.n_topics()) {
    require_prior("eta", eta_);
    counts_.assign(draw_start());
  }

  size_t n_rounds(uint32_t /*sweep*/) const override { return counts_.n_rounds(); }

  void sample_round(uint32_t sweep, size_t round) override {
    counts_.sample_round(sweep, round, priors_, eta_);
  }

  void finish_sweep(uint32_t sweep) override {
    if (!options_.learn_priors || !refits_priors(sweep)) return;
    priors_ = WindowEvidence(count_evidence().data(), priors_).fitted();
    eta_ = WordEvidence(counts_.words(), eta_, counts_.pool()).fitted_eta();
  }

  double log_likelihood() const override {
    const double topics = WindowEvidence(count_evidence().data(), priors_).log_likelihood();
    const double words = WordEvidence(counts_.words(), eta_, counts_.pool()).log_likelihood();
    return (topics + words) / counts_.corpus().n_tokens();
  }

  void update_averages(float weight) override {
    doc_topic_.update(weight, TopicRows{counts_, counts_.documents()}, counts_.pool());
    word_topic_.update(weight, TopicRows{counts_, counts_.words()}, counts_.pool());
  }

  Arrays estimate(float weight) const override {
    Arrays estimate = averages_and_priors(weight);
    estimate.put("alpha", priors_.overall());
    estimate.put("eta", std::vector<double>(priors_.n_topics(), eta_));
    return estimate;
  }

  Arrays state() const override {
    Arrays state = averages_and_priors(0);
    WindowCounts::Assignments assignments = counts_.assignments();
    state.put("topics", std::move(assignments.topics));
    state.put("offsets", std::move(assignments.offsets));
    state.put_number("eta", eta_);
    return state;
  }

  void restore(const Arrays& state) override {
    const WindowPriors priors(state);
    require(priors.global.size() == options_.n_topics &&
                priors.local.size() == options_.n_local_topics &&
                priors.window.size() == options_.window,
            "the saved priors do not fit the numbers of topics and the window");
    priors_ = priors;
    eta_ = state.number("eta", kMinPrior, kMaxPrior);
    doc_topic_.restore(state, "doc_topic");
    word_topic_.restore(state, "word_topic");
    const size_t n_tokens = counts_.corpus().n_tokens();
    counts_.assign({state.get<Topic>("topics", n_tokens, 0, priors_.n_topics() - 1),
                    state.get<uint8_t>("offsets", n_tokens, 0, options_.window - 1)});
  }

 private:
  WindowCounts::Assignments draw_start() const {
    const size_t n_tokens = counts_.corpus().n_tokens();
    WindowCounts::Assignments start{std::vector<Topic>(n_tokens), std::vector<uint8_t>(n_tokens)};
    counts_.pool().for_ranges(n_tokens, size_t{1} << 16, [&](size_t first, size_t last) {
      Random random(options_.seed, 0, Purpose::kStart, first);
      for (size_t i = first; i < last; ++i) {
        start.topics[i] = random.below(priors_.n_topics());
        start.offsets[i] = random.below(options_.window);
      }
    });
    return start;
  }

  std::vector<double> count_evidence() const {
    const size_t n_documents = counts_.corpus().n_documents();
    return counts_.pool().sum(kChunks, WindowEvidence::size(priors_),
                              [&](size_t chunk, double* numbers) {
                                WindowEvidence evidence(numbers, priors_);
                                const size_t end = n_documents * (chunk + 1) / kChunks;
                                for (size_t d = n_documents * chunk / kChunks; d < end; ++d)
                                  evidence.add(counts_, d);
                              });
  }

  Arrays averages_and_priors(float weight) const {
    Arrays arrays;
    arrays.put("doc_topic",
               doc_topic_.with(weight, TopicRows{counts_, counts_.documents()}, counts_.pool()));
    arrays.put("word_topic",
               word_topic_.with(weight, TopicRows{counts_, counts_.words()}, counts_.pool()));
    priors_.put_into(arrays);
    return arrays;
  }

  MgLdaOptions options_;
  WindowPriors priors_;
  double eta_;
  WindowCounts counts_;
  Average doc_topic_, word_topic_;
};

}  // namespace

std::unique_ptr<Sampler> make_mglda_sampler(const Corpus& corpus, const MgLdaOptions& options) {
  return std::make_unique<MgLdaSampler>(corpus, options);
}

}  // namespace galpi
