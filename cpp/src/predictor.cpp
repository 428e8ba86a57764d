#include "galpi/predictor.hpp"

#include <algorithm>

#include "galpi/limits.hpp"
#include "math/random.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {
namespace {

constexpr size_t kMaxParticles = 100'000;

Random keyed_by_content(const Document& document, Purpose purpose) {
  uint64_t key = 0;
  for (const uint32_t word : document.words) key = mix_bits(key + word + 1);
  return {key, 0, purpose, 0};
}

template <class Work>
void for_each_document(const Predictor& model, const Corpus& corpus, size_t n_threads,
                       const Work& work) {
  require(corpus.n_words() == model.n_words(), "the corpus and the model differ in vocabulary");
  ThreadPool(n_threads).for_each(corpus.n_documents(), work);
}

}  // namespace

Inference infer(const Predictor& model, const Corpus& corpus, bool by_sentence, size_t n_threads) {
  const size_t n_topics = model.n_topics();
  const size_t n_sentences = by_sentence ? corpus.n_sentences() : 0;
  require_memory("The topic shares", 8.0 * n_topics * (corpus.n_documents() + n_sentences));
  Inference result{std::vector<double>(corpus.n_documents() * n_topics),
                   std::vector<double>(n_sentences * n_topics)};
  for_each_document(model, corpus, n_threads, [&](size_t d) {
    const Document document = corpus.document(d);
    Random random = keyed_by_content(document, Purpose::kInference);
    model.infer(
        document, random, &result.shares[d * n_topics],
        by_sentence ? result.by_sentence.data() + corpus.first_sentence(d) * n_topics : nullptr);
  });
  return result;
}

std::vector<double> log_probabilities(const Predictor& model, const Corpus& corpus,
                                      size_t n_particles, size_t n_threads) {
  require_between("n_particles", n_particles, 1, kMaxParticles);
  require_memory("The particles",
                 16.0 * n_particles * model.n_topics() * std::min(n_threads, corpus.n_documents()));
  std::vector<double> result(corpus.n_tokens());
  for_each_document(model, corpus, n_threads, [&](size_t d) {
    const Document document = corpus.document(d);
    if (document.size() == 0) return;
    Random random = keyed_by_content(document, Purpose::kPrediction);
    model.predict(document, n_particles, random, &result[corpus.first_token(d)]);
  });
  return result;
}

Generated generate(const Predictor& model, const Corpus& shape, uint64_t seed, size_t n_threads) {
  Generated result{std::vector<uint32_t>(shape.n_tokens()), std::vector<int32_t>(shape.n_tokens())};
  for_each_document(model, shape, n_threads, [&](size_t d) {
    if (shape.length(d) == 0) return;
    Random random(seed, 0, Purpose::kGeneration, d);
    const size_t first = shape.first_token(d);
    model.generate(shape.document(d), random, &result.words[first], &result.topics[first]);
  });
  return result;
}

}  // namespace galpi
