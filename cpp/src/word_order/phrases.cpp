#include "word_order/phrases.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "eval/frozen_topics.hpp"
#include "math/special.hpp"

namespace galpi {
namespace {

constexpr size_t kLeastDocuments = 3;
constexpr double kLeastLift = 3;
// A longer run that recurs is a sentence that articles share, and a model keeps no article's text.
constexpr size_t kMostWords = 10;
// A run with a smaller share of its rarest pair's tokens is a fragment or an accident. A topic with
// a smaller share of what the run's main topic has is a stray.
constexpr double kLeastShare = 0.1;

struct PhraseList {
  std::vector<uint32_t> words, counts;
  std::vector<uint8_t> links;
  std::vector<Topic> topics;
};

struct Occurrences {
  struct InTopic {
    uint32_t count = 0;
    std::set<uint32_t> documents;  // no more than are needed
  };
  std::map<Topic, InTopic> topics;
  std::map<std::vector<uint8_t>, uint32_t> spellings;
  uint32_t count = 0, rarest_pair = 0;
};

// A row per word: the topics of the tokens that come after it.
Table<float> count_followers(const PairCounts& counts) {
  const PairIndex& index = counts.index();
  const Corpus& corpus = counts.corpus();
  Table<float> followers(corpus.n_words(), counts.n_topics());
  index.for_each_word(counts.pool(), [&](size_t word) {
    std::vector<Count> row(counts.n_topics());
    for (size_t place = index.places(word).first; place < index.places(word).last; ++place) {
      const size_t next = index.position(place) + 1;
      if (next < corpus.n_tokens() && corpus.links()[next] != kBreak) {
        ++row[topic_of(counts.state_at(next))];
      }
    }
    std::copy(row.begin(), row.end(), followers[word]);
  });
  return followers;
}

// Chernoff's bound on a Poisson tail, against as many tests as there are tokens.
bool beats_chance(double found, double expected, size_t n_tokens) {
  return found >= kLeastLift * expected &&
         found * math::log(found / expected) - found + expected >= math::log(n_tokens);
}

// For each token that is bound to the one before it, how often their pair is; 0 for the others.
std::vector<uint32_t> find_bonds(const PairCounts& counts, const FrozenTopics& afresh) {
  const PairIndex& index = counts.index();
  const Corpus& corpus = counts.corpus();
  const Table<float> followers = count_followers(counts);
  std::vector<uint32_t> bonds(corpus.n_tokens() + 1);
  index.for_each_word(counts.pool(), [&](uint32_t word) {
    std::vector<size_t> bound;
    index.for_each_pair(word, [&](uint32_t context, PairIndex::Range places) {
      if (places.size() < kLeastDocuments) return;
      bound.clear();
      for (size_t place = places.first; place < places.last; ++place) {
        const size_t i = index.position(place);
        if (continues(counts.states_by_pair()[place]) && corpus.links()[i] != kGap)
          bound.push_back(i);
      }
      if (bound.size() < kLeastDocuments) return;
      double expected = 0;
      for (size_t k = 0; k < counts.n_topics(); ++k)
        expected += followers[context][k] * afresh[word][k];
      if (!beats_chance(bound.size(), expected, corpus.n_tokens())) return;
      for (const size_t i : bound) bonds[i] = bound.size();
    });
  });
  return bonds;
}

void list_phrases_from(size_t word, const PairCounts& counts, const std::vector<uint32_t>& bonds,
                       PhraseList& list) {
  const PairIndex& index = counts.index();
  const uint32_t* words = counts.corpus().words().data();
  const uint8_t* links = counts.corpus().links().data();
  std::map<std::vector<uint32_t>, Occurrences> runs;
  for (size_t place = index.places(word).first; place < index.places(word).last; ++place) {
    const size_t first = index.position(place);
    size_t last = first + 1;
    while (bonds[first] == 0 && bonds[last] > 0) ++last;
    if (last == first + 1 || last > first + kMostWords) continue;
    Occurrences& run = runs[{words + first, words + last}];
    ++run.count;
    run.rarest_pair = *std::min_element(&bonds[first + 1], &bonds[last]);
    ++run.spellings[{links + first + 1, links + last}];
    auto& [count, documents] = run.topics[topic_of(counts.state_at(last - 1))];
    ++count;
    if (documents.size() < kLeastDocuments) documents.insert(counts.document_at(first));
  }
  for (const auto& [phrase, run] : runs) {
    if (run.count < kLeastShare * run.rarest_pair) continue;
    const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
    const auto& spelling =
        std::max_element(run.spellings.begin(), run.spellings.end(), rarer)->first;
    uint32_t most = 0;
    for (const auto& [topic, found] : run.topics) most = std::max(most, found.count);
    for (const auto& [topic, found] : run.topics) {
      if (found.documents.size() < kLeastDocuments || found.count < kLeastShare * most) continue;
      list.words.insert(list.words.end(), phrase.begin(), phrase.end());
      list.links.push_back(kBreak);
      list.links.insert(list.links.end(), spelling.begin(), spelling.end());
      list.topics.push_back(topic);
      list.counts.push_back(found.count);
    }
  }
}

template <class T>
std::vector<T> joined(const std::vector<PhraseList>& lists, std::vector<T> PhraseList::* member) {
  std::vector<T> all;
  for (const PhraseList& list : lists)
    all.insert(all.end(), (list.*member).begin(), (list.*member).end());
  return all;
}

}  // namespace

void add_phrases(const PairCounts& counts, Arrays& estimate) {
  const std::vector<uint32_t> bonds = find_bonds(counts, FrozenTopics(estimate, "base"));
  std::vector<PhraseList> lists(counts.corpus().n_words());
  counts.index().for_each_word(
      counts.pool(), [&](size_t word) { list_phrases_from(word, counts, bonds, lists[word]); });
  estimate.put("phrase_words", joined(lists, &PhraseList::words));
  estimate.put("phrase_links", joined(lists, &PhraseList::links));
  estimate.put("phrase_topics", joined(lists, &PhraseList::topics));
  estimate.put("phrase_counts", joined(lists, &PhraseList::counts));
}

void check_phrases(const Arrays& estimate, size_t n_words, size_t n_topics) {
  const size_t size = estimate.get<uint32_t>("phrase_words").size();
  estimate.get<uint32_t>("phrase_words", size, 0, n_words - 1);
  const auto& links = estimate.get<uint8_t>("phrase_links", size, kBreak, kSolid);
  size_t n_phrases = 0;
  for (size_t first = 0, last = 1; first < size; first = last++, ++n_phrases) {
    while (last < size && links[last] >= kSpace) ++last;
    require(links[first] == kBreak && last > first + 1 && last <= first + kMostWords,
            "a saved phrase is not a short run of words");
  }
  estimate.get<Topic>("phrase_topics", n_phrases, 0, n_topics - 1);
  estimate.get<uint32_t>("phrase_counts", n_phrases, 1, UINT32_MAX);
}

}  // namespace galpi
