#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "galpi/word_order.hpp"
#include "word_order/base_measures.hpp"
#include "word_order/pair_averages.hpp"
#include "word_order/pair_counts.hpp"

namespace galpi {

struct PairForm {
  Base base;
  bool has_switches;
};

/// The chain of a model of word order: a sweep over the tokens, then a draw of all else.
/// It needs start or restore first.
class PairSampler final : public Sampler {
 public:
  /// `options` must have been checked, and hold an alpha for each topic.
  PairSampler(const Corpus& corpus, const WordOrderOptions& options, PairForm form);

  /// Throws if the model would be too large.
  static void check_size(const Corpus& corpus, size_t n_topics, PairForm form);

  /// Takes over a topic for each token, in reading order, and settles the rest around them.
  void start(const std::vector<Topic>& topics);

  size_t n_rounds(uint32_t /*sweep*/) const override { return counts_.n_rounds(); }
  void sample_round(uint32_t sweep, size_t round) override;
  void finish_sweep(uint32_t sweep) override;
  double log_likelihood() const override;
  void update_averages(float weight) override { averages_.update(weight); }
  Arrays estimate(float weight) const override;
  Arrays state() const override;
  void restore(const Arrays& state) override;

 private:
  std::vector<uint8_t> first_switches() const;
  void draw_parameters(uint64_t turn, bool concentrations, bool eta);
  void put_priors(Arrays& arrays) const;

  WordOrderOptions options_;  // with the priors as learned so far
  PairForm form_;
  std::array<double, 2> gamma_;
  ThreadPool pool_;
  PairCounts counts_;
  BaseMeasures bases_;
  PairAverages averages_;
};

}  // namespace galpi
