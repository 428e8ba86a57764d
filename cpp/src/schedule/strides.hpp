#pragma once

#include <cstddef>
#include <vector>

#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

/// The schedule for models in which a token depends on its neighbours. Step s of a sweep takes the
/// tokens at positions s, s + S, s + 2S and so on. They are never neighbours, and seldom share a
/// document or a pair of words, so they are weighed together against the word tables as the step
/// found them. In the exact sweep S is the number of tokens.
///
/// Tokens are stored step by step, so a step's tokens lie side by side, and so do their neighbours.
class Strides {
 public:
  struct Lanes {
    size_t first, size;
  };

  Strides(const Corpus& corpus, const SamplerOptions& options);

  bool exact() const { return exact_; }
  size_t n_steps() const { return n_steps_; }

  /// Runs of whole documents, which threads take in any order. They depend on the corpus alone.
  size_t n_blocks() const { return block_starts_.size() - 1; }
  Lanes lanes(size_t step, size_t block) const;

  /// Some slots hold no token, among them those before the first token and after the last.
  size_t n_slots() const { return 1 + n_steps_ * pitch_; }
  size_t slot(size_t step, size_t lane) const { return 1 + step * pitch_ + lane; }
  size_t slot_of(size_t position) const { return slot(position % n_steps_, position / n_steps_); }
  size_t slot_before(size_t step, size_t lane) const {
    return step > 0 ? slot(step - 1, lane) : slot(n_steps_ - 1, lane) - 1;
  }
  size_t slot_after(size_t step, size_t lane) const {
    return step + 1 < n_steps_ ? slot(step + 1, lane) : slot(0, lane + 1);
  }

 private:
  bool exact_;
  size_t n_steps_, pitch_;
  std::vector<size_t> block_starts_;
};

}  // namespace galpi
