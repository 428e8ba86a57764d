#pragma once

#include <cstddef>
#include <vector>

#include "counts/topic_store.hpp"
#include "galpi/corpus.hpp"
#include "schedule/tiles.hpp"

// What travels between the peers of a team. For a team of one, nothing does.
namespace galpi {

/// Turns each peer's counts of its own tokens into the team's.
void add_up_words(const Tiles& tiles, TopicStore& store, size_t n_topics);

/// After a round: hands the peer before this one the word block that it needs next, and turns
/// `change` to the totals into the team's. After a sweep's last round, everyone gets every block.
void pass_words_on(const Tiles& tiles, TopicStore& store, size_t round, std::vector<Count>& change);

/// The whole team's documents, for the moves that only small corpora get.
Corpus gather_corpus(const Corpus& own, const Team& team);

}  // namespace galpi
