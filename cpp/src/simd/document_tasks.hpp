#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

// Kernels for the document-batch schedule. They only read the shared word table, keep a document's
// own changes to it in scratch space, and report the tokens that moved.
namespace galpi::simd {

struct Move {
  uint32_t word;
  uint16_t from, to;  ///< columns
};

/// A table of counts with a row per word, as of a batch's start.
struct SharedWords {
  const int32_t* rows;
  size_t stride;
  const int64_t* totals;  ///< per column, the padding too
  double eta, eta_sum;
};

constexpr uint32_t kOpensSentence = uint32_t{1} << 31;

/// Sentence-LDA on one document: every sentence's topic, then every token's switch. Column n_topics
/// of the word table is the background. Returns the number of moves.
struct SentenceTask {
  SharedWords words;
  size_t n_topics;
  const float* alpha;  ///< 0 in the padding
  double switch_prior;
  int64_t n_foreground;  ///< the sum of the topics' totals
  bool live_totals;      ///< or else the switches see each other in the words' counts alone

  size_t n_distinct, n_tokens, n_sentences;
  const uint32_t* distinct;  ///< the document's words, as they first occur
  /// Places in `distinct`. A sentence has its repeats together, and kOpensSentence on its first.
  const uint32_t* tokens;
  uint16_t* columns;  ///< per token
  uint16_t* topics;   ///< per sentence
  int32_t* counts;    ///< the document's sentences by topic
  uint64_t key;       ///< of the random numbers

  int32_t* int_scratch;  ///< n_distinct + 2 rows, two numbers a token and two a sentence
  float* float_scratch;  ///< 3 rows, a number a token, two a sentence, and kLanes
  Move* moves;           ///< room for every token

  template <SimdLevel>
  size_t run() const;
};

/// A token of MG-LDA. It lies in window `sentence + offset`.
struct WindowToken {
  uint32_t word, sentence;
  uint16_t column, offset;
};

/// What the windows of one document hold.
struct WindowCounts {
  int32_t* topics;     ///< a row of local topics per window
  int32_t* kinds[2];   ///< the global tokens of each window, and the local ones
  int32_t* sentences;  ///< per sentence, its tokens at each offset
};

constexpr size_t kMaxWindow = kLanes;
constexpr size_t kAbreast = 8;

/// MG-LDA on up to kAbreast documents, a token of each in turn, so that their draws overlap in the
/// CPU. Rows hold the global topics, padded to whole vectors, and then the local ones, padded.
/// Returns the number of moves.
struct WindowTask {
  struct Document {
    WindowToken* tokens;  ///< those of one word are together
    size_t size;
    int32_t* counts;       ///< its tokens by column
    WindowCounts windows;  ///< `kinds` and `sentences` must be readable kLanes past their ends
    uint64_t key;          ///< of the random numbers
  };

  /// What a cell of a row of weights stands for.
  struct Outcome {
    uint16_t column, offset;
  };

  SharedWords words;
  size_t first_local, window;
  const float* alpha;  ///< per column, 0 in the padding
  float alpha_sums[2], kind_prior[2], window_prior;
  /// A row of weights has the global topics, then each vector of local topics at every offset.
  const Outcome* outcomes;

  const Document* documents;  ///< the longest first
  size_t n_documents;

  int32_t* int_scratch;  ///< kAbreast rows of the word table
  float* float_scratch;  ///< kAbreast rows of the word table, and kLanes of weights
  Move* moves;           ///< room for every token

  template <SimdLevel>
  size_t run() const;
};

}  // namespace galpi::simd
