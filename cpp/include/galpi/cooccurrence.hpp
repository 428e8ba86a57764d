#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "galpi/corpus.hpp"
#include "galpi/span.hpp"

namespace galpi {

/// Lists of words, all of one size, such as each topic's top words.
struct WordLists {
  Span<const uint32_t> words;  ///< list after list
  size_t size = 0;             ///< of each list
};

struct Cooccurrence {
  int64_t n_windows = 0;
  /// lists x size x size: the windows that hold both words. The diagonal counts one word's.
  std::vector<int64_t> counts;
};

/// Slides a window of `window` tokens through each of `documents`, a token at a time. A shorter
/// document is one window, and an empty one is none. Only pairs within a list are counted, and the
/// time does not grow with the window. Throws std::invalid_argument on a number out of range.
Cooccurrence count_cooccurrence(const Corpus& corpus, Span<const int64_t> documents,
                                const WordLists& lists, size_t window, size_t n_threads = 1);

}  // namespace galpi
