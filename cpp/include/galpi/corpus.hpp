#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "galpi/span.hpp"

namespace galpi {

/// What stood between a token and the one before it.
enum Link : uint8_t {
  kBreak,  ///< a sentence start, a removed content word, or punctuation
  kGap,    ///< only function words
  kSpace,  ///< only white space
  kSolid,  ///< nothing: the two are parts of one written word
};

/// One document of a Corpus. It may be empty, and so may its sentences.
struct Document {
  Span<const uint32_t> words;
  Span<const uint8_t> links;
  Span<const int64_t> sentence_starts;  ///< n_sentences() + 1 offsets into the corpus's tokens

  size_t size() const { return words.size(); }
  size_t n_sentences() const { return sentence_starts.size() - 1; }
  /// The position in `words` where sentence s starts; size() for s = n_sentences().
  size_t sentence_start(size_t s) const { return sentence_starts[s] - sentence_starts[0]; }
};

/// Tokens in reading order, in sentences, in documents. Copies share the arrays.
class Corpus {
 public:
  struct View {
    size_t n_words = 0;
    Span<const uint32_t> words;           ///< per token, below n_words
    Span<const uint8_t> links;            ///< per token, a Link
    Span<const int64_t> sentence_starts;  ///< offsets into the tokens, and the end
    Span<const int64_t> document_starts;  ///< offsets into the sentences, and the end
  };

  /// Checks the arrays once and throws std::invalid_argument. They must outlive every copy of
  /// the corpus, which `owner` can ensure.
  explicit Corpus(const View& view, std::shared_ptr<const void> owner = nullptr);

  /// Copies the documents, each as one sentence.
  static Corpus from_documents(const std::vector<std::vector<uint32_t>>& documents, size_t n_words);

  size_t n_words() const { return view_.n_words; }
  size_t n_tokens() const { return view_.words.size(); }
  size_t n_sentences() const { return view_.sentence_starts.size() - 1; }
  size_t n_documents() const { return view_.document_starts.size() - 1; }

  Span<const uint32_t> words() const { return view_.words; }
  Span<const uint8_t> links() const { return view_.links; }

  /// Both accept d = n_documents(), for the end.
  size_t first_sentence(size_t d) const { return view_.document_starts[d]; }
  size_t first_token(size_t d) const { return view_.sentence_starts[first_sentence(d)]; }
  size_t length(size_t d) const { return first_token(d + 1) - first_token(d); }
  Document document(size_t d) const;

  /// Occurrences of each word. Throws if one is past kMaxWordOccurrences.
  std::vector<int64_t> word_counts() const;

 private:
  View view_;
  std::shared_ptr<const void> owner_;
};

}  // namespace galpi
