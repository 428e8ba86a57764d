// Times a model's sampler through the C++ API.
//
//     galpi_bench FILE [model=lda] [topics=48] [sweeps=100] [threads=1] [seed=0] [learn=0]
//
// FILE has a document per line, with words separated by spaces and sentences by tabs.
#include <chrono>
#include <cstdio>
#include <exception>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "galpi/bigram.hpp"
#include "galpi/ctm.hpp"
#include "galpi/hdp.hpp"
#include "galpi/lda.hpp"
#include "galpi/mglda.hpp"
#include "galpi/sentence_lda.hpp"
#include "galpi/simd.hpp"
#include "galpi/topical_ngram.hpp"
#include "galpi/train.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Maker = std::function<std::unique_ptr<galpi::Sampler>(
    const galpi::Corpus&, const galpi::SamplerOptions&, size_t n_topics)>;

template <class Options>
Maker maker(std::unique_ptr<galpi::Sampler> (*make)(const galpi::Corpus&, const Options&),
            size_t Options::* topics = &Options::n_topics) {
  return [=](const galpi::Corpus& corpus, const galpi::SamplerOptions& common, size_t n_topics) {
    Options options;
    static_cast<galpi::SamplerOptions&>(options) = common;
    options.*topics = n_topics;
    return make(corpus, options);
  };
}

Maker maker_named(const std::string& name) {
  const std::map<std::string, Maker> makers = {
      {"lda", maker(galpi::make_lda_sampler)},
      {"bigram", maker(galpi::make_bigram_sampler)},
      {"tng", maker(galpi::make_topical_ngram_sampler)},
      {"hdp", maker(galpi::make_hdp_sampler, &galpi::HdpOptions::initial_topics)},
      {"ctm", maker(galpi::make_ctm_sampler)},
      {"mglda", maker(galpi::make_mglda_sampler)},
      {"slda", maker(galpi::make_sentence_lda_sampler)},
  };
  if (makers.count(name) == 0) throw std::invalid_argument("there is no model named " + name);
  return makers.at(name);
}

galpi::Corpus read_corpus(const std::string& path) {
  struct Storage {
    std::vector<uint32_t> words;
    std::vector<uint8_t> links;
    std::vector<int64_t> sentences = {0}, documents = {0};
  };
  std::ifstream file(path);
  if (!file) throw std::invalid_argument("cannot open " + path);
  const auto stored = std::make_shared<Storage>();
  std::unordered_map<std::string, uint32_t> ids;
  for (std::string line, sentence, word; std::getline(file, line);) {
    for (std::istringstream document(line); std::getline(document, sentence, '\t');) {
      galpi::Link link = galpi::kBreak;
      for (std::istringstream words(sentence); words >> word; link = galpi::kSpace) {
        stored->words.push_back(ids.try_emplace(word, ids.size()).first->second);
        stored->links.push_back(link);
      }
      stored->sentences.push_back(static_cast<int64_t>(stored->words.size()));
    }
    stored->documents.push_back(static_cast<int64_t>(stored->sentences.size() - 1));
  }
  return galpi::Corpus(
      {ids.size(), stored->words, stored->links, stored->sentences, stored->documents}, stored);
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void run(const std::vector<std::string>& arguments) {
  std::map<std::string, std::string> settings = {{"model", "lda"},  {"topics", "48"},
                                                 {"sweeps", "100"}, {"threads", "1"},
                                                 {"seed", "0"},     {"learn", "0"}};
  if (arguments.empty()) throw std::invalid_argument("usage: galpi_bench FILE [name=value]...");
  for (size_t i = 1; i < arguments.size(); ++i) {
    const size_t equals = arguments[i].find('=');
    const auto setting = settings.find(arguments[i].substr(0, equals));
    if (setting == settings.end()) throw std::invalid_argument("unknown setting " + arguments[i]);
    setting->second = arguments[i].substr(equals + 1);
  }
  const auto number = [&](const char* name) { return std::stoul(settings[name]); };
  const Maker make = maker_named(settings["model"]);
  const galpi::Corpus corpus = read_corpus(arguments[0]);

  const auto start = Clock::now();
  galpi::Chain chain(
      make(corpus, {number("seed"), number("threads"), number("learn") != 0}, number("topics")));
  const double setup = seconds_since(start);
  chain.train(number("sweeps"));
  const double sampling = seconds_since(start) - setup;
  std::printf("%s %s: set-up %.2f s, sweeps %.2f s, %.1f M tokens/s, %zu topics, log p(w,z) %.9f\n",
              settings["model"].c_str(), galpi::simd_level_name(), setup, sampling,
              corpus.n_tokens() / sampling * chain.n_sweeps() / 1e6,
              chain.estimate().get<double>("alpha").size(), chain.log_likelihood());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
