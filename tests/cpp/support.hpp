#pragma once

#include <algorithm>
#include <memory>
#include <variant>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "math/random.hpp"

namespace galpi::test {

constexpr size_t kWords = 200;

/// Documents `first` to `last` of an endless corpus with four subjects, in sentences, with some
/// documents and sentences empty.
inline Corpus make_corpus(size_t first, size_t last) {
  struct Storage {
    std::vector<uint32_t> words;
    std::vector<uint8_t> links;
    std::vector<int64_t> sentences = {0}, documents = {0};
  };
  const auto stored = std::make_shared<Storage>();
  for (size_t d = first; d < last; ++d) {
    Random random(1, 0, Purpose::kGeneration, d);
    for (size_t left = random.below(9); left > 0; --left) {
      const uint32_t subject = (d + random.below(4) / 3) % 4;
      for (size_t i = 0, length = random.below(14); i < length; ++i) {
        stored->words.push_back(subject * kWords / 4 + random.below(1 + random.below(kWords / 4)));
        stored->links.push_back(i == 0 ? 0 : random.below(4));
      }
      stored->sentences.push_back(stored->words.size());
    }
    stored->documents.push_back(stored->sentences.size() - 1);
  }
  return Corpus({kWords, stored->words, stored->links, stored->sentences, stored->documents},
                stored);
}

inline bool same(const Arrays::Values& a, const Arrays::Values& b) {
  const auto equals = [&](const auto& values) {
    const auto* other = std::get_if<std::decay_t<decltype(values)>>(&b);
    return other && *values == **other;
  };
  return std::visit(equals, a);
}

inline bool same(const Arrays& a, const Arrays& b) {
  return std::equal(
      a.entries().begin(), a.entries().end(), b.entries().begin(), b.entries().end(),
      [](const auto& x, const auto& y) { return x.first == y.first && same(x.second, y.second); });
}

}  // namespace galpi::test
