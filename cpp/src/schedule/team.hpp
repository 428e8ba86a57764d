#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "galpi/limits.hpp"
#include "galpi/peers.hpp"

namespace galpi {

/// Typed messages between Peers. Without any, it is a team of one.
class Team {
 public:
  explicit Team(std::shared_ptr<Peers> peers) : peers_(std::move(peers)) {}

  size_t rank() const { return peers_ ? peers_->rank() : 0; }
  size_t size() const { return peers_ ? peers_->size() : 1; }
  bool alone() const { return size() == 1; }

  /// As Peers::exchange.
  template <class T>
  std::vector<std::vector<T>> exchange(std::vector<std::vector<T>> values) const {
    if (alone()) return values;
    std::vector<std::string> messages;
    messages.reserve(size());
    for (const auto& own : values) {
      messages.emplace_back(reinterpret_cast<const char*>(own.data()), own.size() * sizeof(T));
    }
    messages = peers_->exchange(std::move(messages));
    require(messages.size() == size(), "a peer's message is missing");
    for (size_t peer = 0; peer < size(); ++peer) {
      values[peer].resize(messages[peer].size() / sizeof(T));
      if (values[peer].empty()) continue;
      std::memcpy(values[peer].data(), messages[peer].data(), values[peer].size() * sizeof(T));
    }
    return values;
  }

  /// Everyone's values, end to end in the order of ranks.
  template <class T>
  std::vector<T> gather(std::vector<T> own) const {
    if (alone()) return own;
    std::vector<T> all;
    for (const auto& part : exchange(std::vector<std::vector<T>>(size(), own))) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }

  /// Everyone's integers, added up.
  std::vector<int64_t> sum(std::vector<int64_t> own) const {
    const std::vector<int64_t> all = gather(own);
    require(all.size() == own.size() * size(), "the peers differ in vocabulary or topics");
    own.assign(own.size(), 0);
    for (size_t i = 0; i < all.size(); ++i) own[i % own.size()] += all[i];
    return own;
  }

 private:
  std::shared_ptr<Peers> peers_;
};

}  // namespace galpi
