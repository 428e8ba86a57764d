#include "galpi/corpus.hpp"

#include <algorithm>
#include <utility>

#include "galpi/limits.hpp"

namespace galpi {
namespace {

bool partitions(Span<const int64_t> starts, size_t size) {
  return !starts.empty() && starts[0] == 0 && std::is_sorted(starts.begin(), starts.end()) &&
         static_cast<size_t>(starts[starts.size() - 1]) == size;
}

template <class T>
T largest(Span<const T> values) {
  T most = 0;
  for (const T value : values) most = std::max(most, value);
  return most;
}

}  // namespace

Corpus::Corpus(const View& view, std::shared_ptr<const void> owner)
    : view_(view), owner_(std::move(owner)) {
  require_between("the number of distinct words", n_words(), 0, kMaxWords);
  require(view.words.empty() || largest(view.words) < n_words(),
          "a word id is outside the vocabulary");
  require(view.links.size() == n_tokens() && largest(view.links) <= kSolid,
          "every token needs a valid link");
  require(partitions(view.sentence_starts, n_tokens()),
          "sentence starts must rise from 0 to the number of tokens");
  require(partitions(view.document_starts, n_sentences()),
          "document starts must rise from 0 to the number of sentences");
  for (size_t d = 0; d < n_documents(); ++d) {
    require_between("a document's tokens", length(d), 0, kMaxDocumentTokens);
  }
  for (const int64_t start : view.sentence_starts) {
    require(static_cast<size_t>(start) == n_tokens() || view.links[start] == kBreak,
            "a sentence's first token cannot be linked to the one before");
  }
}

Corpus Corpus::from_documents(const std::vector<std::vector<uint32_t>>& documents, size_t n_words) {
  struct Storage {
    std::vector<uint32_t> words;
    std::vector<uint8_t> links;
    std::vector<int64_t> sentence_starts = {0}, document_starts = {0};
  };
  const auto stored = std::make_shared<Storage>();
  for (const auto& document : documents) {
    for (size_t i = 0; i < document.size(); ++i) stored->links.push_back(i == 0 ? kBreak : kSpace);
    stored->words.insert(stored->words.end(), document.begin(), document.end());
    stored->sentence_starts.push_back(static_cast<int64_t>(stored->words.size()));
    stored->document_starts.push_back(stored->document_starts.back() + 1);
  }
  return Corpus(
      {n_words, stored->words, stored->links, stored->sentence_starts, stored->document_starts},
      stored);
}

Document Corpus::document(size_t d) const {
  const size_t first = first_token(d), last = first_token(d + 1);
  return {view_.words.slice(first, last), view_.links.slice(first, last),
          view_.sentence_starts.slice(first_sentence(d), first_sentence(d + 1) + 1)};
}

std::vector<int64_t> Corpus::word_counts() const {
  std::vector<int64_t> counts(n_words());
  for (const uint32_t word : view_.words) ++counts[word];
  require_between("a word's occurrences", largest<int64_t>(counts), 0, kMaxWordOccurrences);
  return counts;
}

}  // namespace galpi
