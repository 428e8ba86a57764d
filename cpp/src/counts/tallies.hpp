#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "math/concentration.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// Fills `size` tallies from the rows of a table, by add(first row, last row, tallies) in parallel.
template <class Add>
std::vector<CountTally> tally_rows(size_t n_rows, size_t size, ThreadPool& pool, const Add& add) {
  const size_t n_parts = std::clamp<size_t>(n_rows / 1024, 1, 16);
  std::vector<std::vector<CountTally>> parts(n_parts);
  pool.for_each(n_parts, [&](size_t part) {
    parts[part].resize(size);
    add(n_rows * part / n_parts, n_rows * (part + 1) / n_parts, parts[part]);
  });
  pool.for_each(n_parts > 1 ? size : 0, [&](size_t i) {
    for (size_t part = 1; part < n_parts; ++part) parts[0][i].add(parts[part][i]);
  });
  return std::move(parts[0]);
}

}  // namespace galpi
