#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "galpi/span.hpp"

namespace galpi {

/// The processes that share one chain of LDA, HDP or CTM. Each holds the documents that
/// share_documents gives it, and all make the same calls on their samplers in the same order.
/// The result has the bits of one process. A shared chain must be stopped between sweeps only.
class Peers {
 public:
  virtual ~Peers() = default;

  virtual size_t rank() const = 0;
  virtual size_t size() const = 0;

  /// Sends messages[i] to peer i, and returns what each peer sent to this one, its own included.
  virtual std::vector<std::string> exchange(std::vector<std::string> messages) = 0;
};

/// From all documents' lengths, where each peer's documents start, and the end. It may name fewer
/// than `most_peers`: a small corpus has few blocks to give out.
std::vector<size_t> share_documents(Span<const int64_t> lengths, size_t most_peers);

}  // namespace galpi
