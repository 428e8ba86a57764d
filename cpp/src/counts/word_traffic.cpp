#include "counts/word_traffic.hpp"

#include <algorithm>
#include <utility>

namespace galpi {
namespace {

using Message = std::vector<Count>;

// A row goes as the number of its topics, and a topic and a count for each.
void write_block(const Tiles& tiles, const TopicStore& store, size_t word_block, size_t n_topics,
                 Message& message) {
  NonzeroFinder nonzero;
  for (size_t row = tiles.first_row(word_block); row < tiles.first_row(word_block + 1); ++row) {
    const Count* counts = store.word_row(row);
    const Span<const uint32_t> topics = nonzero.of(counts, padded(n_topics));
    size_t at = message.size();
    message.resize(at + 1 + 2 * topics.size());
    message[at++] = topics.size();
    for (const uint32_t k : topics) {
      message[at++] = k;
      message[at++] = counts[k];
    }
  }
}

class Reader {
 public:
  explicit Reader(Message message) : message_(std::move(message)) {}

  Count next() {
    require(at_ < message_.size(), "a peer's message is too short");
    return message_[at_++];
  }

  void add_row(Count* counts, size_t n_topics) {
    for (Count left = next(); left > 0; --left) {
      const auto topic = static_cast<size_t>(next());
      require(topic < n_topics, "a peer's message has an unknown topic");
      counts[topic] += next();
    }
  }

 private:
  Message message_;
  size_t at_ = 0;
};

// Sets each row of the block to the sum of the readers' next rows.
void read_block(const Tiles& tiles, TopicStore& store, size_t word_block, size_t n_topics,
                Span<Reader> readers) {
  AlignedVector<Count> counts(padded(n_topics));
  for (size_t row = tiles.first_row(word_block); row < tiles.first_row(word_block + 1); ++row) {
    std::fill(counts.begin(), counts.end(), 0);
    for (Reader& reader : readers) reader.add_row(counts.data(), n_topics);
    store.set_word_row(row, counts.data());
  }
}

std::vector<Reader> exchange(const Team& team, std::vector<Message> messages) {
  std::vector<Reader> readers;
  for (Message& message : team.exchange(std::move(messages)))
    readers.emplace_back(std::move(message));
  return readers;
}

}  // namespace

void add_up_words(const Tiles& tiles, TopicStore& store, size_t n_topics) {
  const Team& team = tiles.team();
  for (size_t word_block = 0; word_block < tiles.n_blocks() && !team.alone(); ++word_block) {
    Message own;
    write_block(tiles, store, word_block, n_topics, own);
    std::vector<Reader> readers = exchange(team, std::vector<Message>(team.size(), own));
    read_block(tiles, store, word_block, n_topics, {readers.data(), readers.size()});
  }
}

void pass_words_on(const Tiles& tiles, TopicStore& store, size_t round,
                   std::vector<Count>& change) {
  const Team& team = tiles.team();
  if (team.alone()) return;
  const size_t n_topics = change.size(), n_blocks = tiles.n_blocks();
  const bool last = round + 1 == n_blocks;
  const auto hears = [&](size_t receiver, size_t sender) {
    return receiver != sender && (last || (receiver + 1) % team.size() == sender);
  };
  const auto for_each_sent_block = [&](size_t sender, const auto& visit) {
    const size_t first = tiles.first_block(sender);
    for (size_t b = first; b < (last ? tiles.first_block(sender + 1) : first + 1); ++b) {
      visit((b + round) % n_blocks);
    }
  };
  Message with_words = change;
  for_each_sent_block(team.rank(), [&](size_t word_block) {
    write_block(tiles, store, word_block, n_topics, with_words);
  });
  std::vector<Message> messages;
  messages.reserve(team.size());
  for (size_t peer = 0; peer < team.size(); ++peer) {
    messages.push_back(hears(peer, team.rank()) ? with_words : change);
  }
  std::vector<Reader> readers = exchange(team, std::move(messages));
  change.assign(n_topics, 0);
  for (size_t peer = 0; peer < team.size(); ++peer) {
    for (Count& gain : change) gain += readers[peer].next();
    if (!hears(team.rank(), peer)) continue;
    for_each_sent_block(peer, [&](size_t word_block) {
      read_block(tiles, store, word_block, n_topics, {&readers[peer], 1});
    });
  }
}

Corpus gather_corpus(const Corpus& own, const Team& team) {
  if (team.alone()) return own;
  std::vector<uint32_t> lengths(own.n_documents());
  for (size_t d = 0; d < own.n_documents(); ++d) lengths[d] = own.length(d);
  const auto words = team.gather(std::vector<uint32_t>(own.words().begin(), own.words().end()));
  std::vector<std::vector<uint32_t>> documents;
  auto word = words.begin();
  for (const uint32_t length : team.gather(std::move(lengths))) {
    documents.emplace_back(word, word + length);
    word += length;
  }
  return Corpus::from_documents(documents, own.n_words());
}

}  // namespace galpi
