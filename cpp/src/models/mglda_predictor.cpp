// MG-LDA with frozen topics φ. A word draws one of its sentence's windows, a kind from that
// window's shares, and then a global topic from the document's shares or a local one from the
// window's.
#include <algorithm>
#include <numeric>

#include "counts/window_counts.hpp"
#include "eval/frozen_topics.hpp"
#include "eval/particle_filter.hpp"
#include "galpi/mglda.hpp"
#include "math/integers.hpp"
#include "simd/row_tasks.hpp"

namespace galpi {
namespace {

constexpr int kBurnInSweeps = 20, kCountedSweeps = 60;

// The model in single precision.
struct Frozen {
  explicit Frozen(const Arrays& estimate)
      : topics(estimate),
        priors(estimate),
        n_global(priors.global.size()),
        n_local(priors.local.size()),
        window(priors.window.size()),
        global(priors.global.begin(), priors.global.end()),
        local(priors.local.begin(), priors.local.end()),
        global_sum(std::accumulate(priors.global.begin(), priors.global.end(), 0.0)),
        local_sum(std::accumulate(priors.local.begin(), priors.local.end(), 0.0)),
        to_global(priors.kind[0]),
        to_local(priors.kind[1]),
        to_window(priors.window[0]) {
    require(priors.n_topics() == topics.n_topics(), "the priors do not fit the number of topics");
  }

  FrozenTopics topics;
  WindowPriors priors;
  size_t n_global, n_local, window;
  std::vector<float> global, local;
  float global_sum, local_sum, to_global, to_local, to_window;
};

// Each token's sentence, among those that have words.
std::vector<uint32_t> number_sentences(const Document& document) {
  std::vector<uint32_t> numbers;
  for (size_t s = 0; s < document.n_sentences(); ++s) {
    numbers.resize(document.sentence_start(s + 1), numbers.empty() ? 0 : numbers.back() + 1);
  }
  return numbers;
}

// The windows and topics of a document's tokens so far, of which the last `n_open` can be redrawn.
// Counts are floats, which is exact for a document, and are kept in rings.
class WindowParticle {
 public:
  WindowParticle(const Frozen& model, const Document& document,
                 const std::vector<uint32_t>& sentences, size_t n_open)
      : model_(&model),
        words_(document.words.data()),
        sentences_(sentences.data()),
        n_open_(std::min(n_open, document.size())),
        mask_(power_of_two_from(std::min<size_t>(n_open, sentences.back() + 1) + model.window) - 1),
        record_size_(kOffsets + model.window + model.n_local),
        records_((mask_ + 1) * record_size_),
        global_(model.n_global),
        open_(n_open_) {}

  double advance(size_t i, Random& random) {
    const size_t s = sentences_[i];
    if (i > 0 && s != sentences_[i - 1])
      std::fill_n(record(s + model_->window - 1), record_size_, 0);
    const float* chosen = record(s) + kOffsets;
    const double before = std::accumulate(chosen, chosen + model_->window, 0.0);
    return draw(i, random) / (before + model_->window * model_->priors.window[0]);
  }

  void refresh(size_t n, Random& random) {
    for (size_t i = n - std::min(n, n_open_); i < n; ++i) {
      count(i, -1);
      draw(i, random);
    }
  }

  Topic topic(size_t i) const { return open_[i % n_open_].topic; }

 private:
  // A record holds a window's tokens of each kind, the tokens at each offset of the sentence with
  // the same number, and the window's local topics.
  enum : uint8_t { kGlobal, kLocal, kOffsets };
  struct Choice {
    Topic topic;
    uint8_t offset;
  };

  float* record(size_t v) { return &records_[(v & mask_) * record_size_]; }
  float* local_topics(size_t v) { return record(v) + kOffsets + model_->window; }

  float draw(size_t i, Random& random) {
    const Frozen& model = *model_;
    const size_t s = sentences_[i];
    thread_local AlignedVector<float> scratch;
    float* shares = room_for(model.topics.stride(), scratch);
    std::fill(shares + model.n_global, shares + model.topics.stride(), 0);
    float weights[2][simd::kMaxWindow], global = 0;
    for (size_t v = 0; v < model.window; ++v) {
      const float *kinds = record(s + v), *topics = local_topics(s + v);
      const float to_global = kinds[kGlobal] + model.to_global,
                  to_local = kinds[kLocal] + model.to_local;
      const float weight = (record(s)[kOffsets + v] + model.to_window) / (to_global + to_local);
      global += weights[kGlobal][v] = weight * to_global;
      const float local = weights[kLocal][v] =
          weight * to_local / (kinds[kLocal] + model.local_sum);
      for (size_t k = 0; k < model.n_local; ++k)
        shares[model.n_global + k] += (topics[k] + model.local[k]) * local;
    }
    global /= n_global_ + model.global_sum;
    for (size_t k = 0; k < model.n_global; ++k) shares[k] = (global_[k] + model.global[k]) * global;
    const auto [total, topic] = simd::run(simd::WeighTask{
        shares, model.topics[words_[i]], model.topics.stride(), random.uniform_float()});

    const bool is_local = topic >= model.n_global;
    for (size_t v = 0, k = topic - model.n_global; is_local && v < model.window; ++v) {
      weights[kLocal][v] *= local_topics(s + v)[k] + model.local[k];
    }
    const float* by_offset = weights[is_local];
    const size_t offset = random.pick(by_offset, model.window,
                                      std::accumulate(by_offset, by_offset + model.window, 0.0));
    open_[i % n_open_] = {static_cast<Topic>(topic), static_cast<uint8_t>(offset)};
    count(i, 1);
    return total;
  }

  void count(size_t i, float change) {
    const auto [topic, offset] = open_[i % n_open_];
    const size_t v = sentences_[i] + offset;
    record(sentences_[i])[kOffsets + offset] += change;
    if (topic < model_->n_global) {
      record(v)[kGlobal] += change;
      global_[topic] += change;
      n_global_ += change;
    } else {
      record(v)[kLocal] += change;
      local_topics(v)[topic - model_->n_global] += change;
    }
  }

  const Frozen* model_;
  const uint32_t *words_, *sentences_;
  size_t n_open_, mask_, record_size_;
  std::vector<float> records_, global_;
  float n_global_ = 0;
  std::vector<Choice> open_;
};

class MgLdaPredictor final : public Predictor {
 public:
  explicit MgLdaPredictor(const Arrays& estimate)
      : model_(estimate), alpha_(model_.priors.overall()) {}

  size_t n_topics() const override { return model_.topics.n_topics(); }
  size_t n_words() const override { return model_.topics.n_words(); }

  void infer(const Document& document, Random& random, double* shares,
             double* by_sentence) const override {
    std::copy(alpha_.begin(), alpha_.end(), shares);
    if (document.size() > 0) add_expected_tokens(document, random, shares, by_sentence);
    const double total = std::accumulate(shares, shares + n_topics(), 0.0);
    for (size_t k = 0; k < n_topics(); ++k) shares[k] /= total;
  }

  void predict(const Document& document, size_t n_particles, Random& random,
               double* log_probabilities) const override {
    const std::vector<uint32_t> sentences = number_sentences(document);
    run_particle_filter(WindowParticle(model_, document, sentences, kRefreshWindow),
                        document.size(), n_particles, random, log_probabilities);
  }

  void generate(const Document& shape, Random& random, uint32_t* words,
                int32_t* topics) const override {
    const WindowPriors& priors = model_.priors;
    const auto pick = [&](const std::vector<double>& shares) {
      return random.pick(shares.data(), shares.size(), 1);
    };
    const std::vector<uint32_t> sentences = number_sentences(shape);
    const std::vector<double> global = random.dirichlet(priors.global);
    std::vector<std::vector<double>> kinds, local;
    for (size_t v = 0; v < sentences.back() + model_.window; ++v) {
      kinds.push_back(random.dirichlet(priors.kind));
      local.push_back(random.dirichlet(priors.local));
    }
    std::vector<double> offsets;
    for (size_t i = 0; i < shape.size(); ++i) {
      if (i == 0 || sentences[i] != sentences[i - 1]) offsets = random.dirichlet(priors.window);
      const size_t v = sentences[i] + pick(offsets);
      topics[i] = pick(kinds[v]) == 0 ? pick(global) : model_.n_global + pick(local[v]);
      words[i] = model_.topics.draw_word(topics[i], random);
    }
  }

 private:
  // By Gibbs sampling, from a state built word by word.
  void add_expected_tokens(const Document& document, Random& random, double* in_document,
                           double* by_sentence) const {
    const std::vector<uint32_t> sentences = number_sentences(document);
    WindowParticle state(model_, document, sentences, document.size());
    for (size_t i = 0; i < document.size(); ++i) state.advance(i, random);
    for (int sweep = -kBurnInSweeps; sweep < kCountedSweeps; ++sweep) {
      state.refresh(document.size(), random);
      for (size_t s = 0; sweep >= 0 && s < document.n_sentences(); ++s) {
        for (size_t i = document.sentence_start(s); i < document.sentence_start(s + 1); ++i) {
          in_document[state.topic(i)] += 1.0 / kCountedSweeps;
          if (by_sentence) by_sentence[s * n_topics() + state.topic(i)] += 1.0 / kCountedSweeps;
        }
      }
    }
  }

  Frozen model_;
  std::vector<double> alpha_;
};

}  // namespace

std::unique_ptr<Predictor> make_mglda_predictor(const Arrays& estimate) {
  return std::make_unique<MgLdaPredictor>(estimate);
}

}  // namespace galpi
