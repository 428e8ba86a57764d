#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "galpi/span.hpp"
#include "schedule/affinity.hpp"

namespace galpi {

/// A list that one thread fills and another reads. It takes or drops an item without a branch.
template <class T>
class Appender {
 public:
  void add_if(bool wanted, const T& item) {
    if (size_ == items_.size()) items_.resize(2 * size_ + 1);
    items_[size_] = item;
    size_ += wanted;
  }

  Span<const T> items() const { return {items_.data(), size_}; }

  /// For the thread that will read the items.
  __attribute__((always_inline)) void prefetch() const {
    for (size_t i = 0; i < size_; i += kPerLine) __builtin_prefetch(&items_[i]);
  }

  /// Empties the list, and takes its memory back from the reader's cache.
  void reopen() {
    for (size_t i = 0; i < std::min(items_.size(), size_ + size_ / 4); i += kPerLine)
      prefetch_to_write(&items_[i]);
    size_ = 0;
  }

 private:
  static constexpr size_t kPerLine = 64 / sizeof(T);

  std::vector<T> items_;
  size_t size_ = 0;
};

}  // namespace galpi
