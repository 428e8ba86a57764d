// Sentence-LDA with frozen topics φ, background φ_bg and background share b: shares θ ~
// Dirichlet(α), a topic z ~ θ for each unit, and each of its words from (1 - b) φ_z + b φ_bg.
#include <algorithm>
#include <numeric>
#include <utility>

#include "counts/average.hpp"
#include "eval/frozen_topics.hpp"
#include "eval/memberships.hpp"
#include "eval/particle_filter.hpp"
#include "eval/recent_topics.hpp"
#include "galpi/sentence_lda.hpp"

namespace galpi {
namespace {

// A log-likelihood this far below the best is lost in rounding, whatever the priors.
constexpr double kNegligible = -60;

// A document's units that have words.
struct Units {
  std::vector<size_t> first_sentences, starts;  // the latter in tokens, with the end
  Table<float> likelihoods;                     // by topic, over the best topic's
  uint64_t key = 0;                             // the same for any order within the units

  size_t size() const { return first_sentences.size(); }
};

// The filter's step is a unit. Particles add their weighted forecasts of its topic to a shared
// table, from which the probabilities of its words then follow exactly.
class UnitParticle {
 public:
  struct Shared {
    const Units& units;
    const AlignedVector<float>& alpha;
    Table<double> forecasts;
    std::vector<double> total_weights;  // before each unit
  };

  explicit UnitParticle(Shared& shared)
      : shared_(&shared), drawn_(shared.alpha, shared.units.size()) {}

  double advance(size_t u, Random& random) {
    weight_ /= shared_->total_weights[u];
    double* forecast = shared_->forecasts[u];
    const AlignedVector<float>& prior = drawn_.weights();
    for (size_t k = 0; k < prior.size(); ++k) forecast[k] += weight_ * prior[k];
    const double likelihood = draw(u, random);  // up to a factor that all particles share
    shared_->total_weights[u + 1] += weight_ *= likelihood;
    return likelihood;
  }

  // The filter has just resampled, so weights are equal again.
  void refresh(size_t n, Random& random) {
    weight_ = 1;
    for (size_t u = n - std::min(n, kRefreshWindow); u < n; ++u) {
      drawn_.forget(u);
      draw(u, random);
    }
  }

 private:
  float draw(size_t u, Random& random) {
    return drawn_.draw(u, shared_->units.likelihoods[u], random);
  }

  Shared* shared_;
  double weight_ = 1;
  RecentTopics drawn_;
};

double log_sum(const std::vector<double>& logs) {
  const double highest = *std::max_element(logs.begin(), logs.end());
  double sum = 0;
  for (const double value : logs) sum += math::exp(value - highest);
  return highest + math::log(sum);
}

double background_share(const Arrays& estimate, size_t n_words) {
  const auto total = [](const std::vector<float>& counts) {
    return std::accumulate(counts.begin(), counts.end(), kSwitchPrior);
  };
  const double background = total(estimate.get<float>("background", n_words, 0, kMaxAverage));
  return background / (background + total(estimate.get<float>("word_topic")));
}

// The background as an estimate of one topic.
Arrays background_of(const Arrays& estimate) {
  Arrays alone;
  alone.put("word_topic", estimate.get<float>("background"));
  alone.put_number("eta", estimate.get<double>("eta")[0]);
  return alone;
}

class SentenceLdaPredictor final : public Predictor {
 public:
  explicit SentenceLdaPredictor(const Arrays& estimate)
      : topics_(estimate),
        share_(background_share(estimate, topics_.n_words())),
        background_(background_of(estimate)),
        unit_(static_cast<size_t>(estimate.number("unit", 1, kMaxUnit))),
        alpha_(estimate.get<double>("alpha", topics_.n_topics(), kMinPrior, kMaxPrior)),
        padded_alpha_(alpha_.begin(), alpha_.end()),
        log_emissions_(topics_.n_words(), topics_.n_topics()) {
    padded_alpha_.resize(topics_.stride());
    for (uint32_t w = 0; w < topics_.n_words(); ++w) {
      for (size_t k = 0; k < topics_.n_topics(); ++k) {
        log_emissions_[w][k] = math::log((1 - share_) * topics_[w][k] + share_ * *background_[w]);
      }
    }
  }

  size_t n_topics() const override { return topics_.n_topics(); }
  size_t n_words() const override { return topics_.n_words(); }

  void infer(const Document& document, Random& /*random*/, double* shares,
             double* by_sentence) const override {
    const Units units = units_of(document);
    const Table<float> memberships = settle(units);
    std::copy(alpha_.begin(), alpha_.end(), shares);
    for (size_t u = 0; u < units.size(); ++u) {
      for (size_t k = 0; k < n_topics(); ++k) shares[k] += memberships[u][k];
      if (!by_sentence) continue;
      const size_t end = std::min(units.first_sentences[u] + unit_, document.n_sentences());
      for (size_t s = units.first_sentences[u]; s < end; ++s) {
        const double size = document.sentence_start(s + 1) - document.sentence_start(s);
        for (size_t k = 0; k < n_topics(); ++k)
          by_sentence[s * n_topics() + k] += size * memberships[u][k];
      }
    }
    const double total = std::accumulate(shares, shares + n_topics(), 0.0);
    for (size_t k = 0; k < n_topics(); ++k) shares[k] /= total;
  }

  void predict(const Document& document, size_t n_particles, Random& /*random*/,
               double* log_probabilities) const override {
    const Units units = units_of(document);
    UnitParticle::Shared shared{units, padded_alpha_, {units.size(), n_topics()}, {1}};
    shared.total_weights.resize(units.size() + 1);
    Random random(units.key, 0, Purpose::kPrediction, 0);
    std::vector<double> unused(units.size()), joint(n_topics());
    run_particle_filter(UnitParticle(shared), units.size(), n_particles, random, unused.data());
    for (size_t u = 0; u < units.size(); ++u) {
      std::transform(shared.forecasts[u], shared.forecasts[u] + n_topics(), joint.begin(),
                     math::log);
      double before = log_sum(joint);
      for (size_t i = units.starts[u]; i < units.starts[u + 1]; ++i) {
        add_emission(document.words[i], joint);
        const double after = log_sum(joint);
        log_probabilities[i] = after - std::exchange(before, after);
      }
    }
  }

  void generate(const Document& shape, Random& random, uint32_t* words,
                int32_t* topics) const override {
    const std::vector<double> shares = random.dirichlet(alpha_);
    for (size_t s = 0, topic = 0; s < shape.n_sentences(); ++s) {
      if (s % unit_ == 0) topic = random.pick(shares.data(), shares.size(), 1);
      for (size_t i = shape.sentence_start(s); i < shape.sentence_start(s + 1); ++i) {
        topics[i] = random.uniform() < share_ ? -1 : static_cast<int32_t>(topic);
        words[i] =
            topics[i] < 0 ? background_.draw_word(0, random) : topics_.draw_word(topic, random);
      }
    }
  }

 private:
  void add_emission(uint32_t word, std::vector<double>& logs) const {
    for (size_t k = 0; k < logs.size(); ++k) logs[k] += log_emissions_[word][k];
  }

  Units units_of(const Document& document) const {
    Units units{{}, {0}, {}};
    for (size_t s = 0; s < document.n_sentences(); s += unit_) {
      const size_t end = document.sentence_start(std::min(s + unit_, document.n_sentences()));
      if (end == units.starts.back()) continue;
      units.first_sentences.push_back(s);
      units.starts.push_back(end);
    }
    units.likelihoods = {units.size(), n_topics()};
    std::vector<uint32_t> words(document.words.begin(), document.words.end());
    std::vector<double> logs;
    for (size_t u = 0; u < units.size(); ++u) {
      std::sort(words.data() + units.starts[u], words.data() + units.starts[u + 1]);
      logs.assign(n_topics(), 0);
      for (size_t i = units.starts[u]; i < units.starts[u + 1]; ++i) {
        add_emission(words[i], logs);
        units.key = mix_bits(units.key + words[i] + 1);
      }
      const double best = *std::max_element(logs.begin(), logs.end());
      for (size_t k = 0; k < n_topics(); ++k) {
        units.likelihoods[u][k] = math::exp(std::max(logs[k] - best, kNegligible));
      }
    }
    return units;
  }

  // LDA's variational passes, with each unit as a word of its own.
  Table<float> settle(const Units& units) const {
    std::vector<uint32_t> numbers(units.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return settle_memberships(numbers, std::vector<float>(units.size(), 1), units.likelihoods[0],
                              padded_alpha_.data(), n_topics());
  }

  FrozenTopics topics_;
  double share_;
  FrozenTopics background_;
  size_t unit_;
  std::vector<double> alpha_;
  AlignedVector<float> padded_alpha_;
  Table<float> log_emissions_;
};

}  // namespace

std::unique_ptr<Predictor> make_sentence_lda_predictor(const Arrays& estimate) {
  return std::make_unique<SentenceLdaPredictor>(estimate);
}

}  // namespace galpi
