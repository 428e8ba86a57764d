#pragma once

#include <cstddef>
#include <vector>

#include "galpi/span.hpp"

namespace galpi {

/// A list that takes or drops an item without a branch.
template <class T>
class Appender {
 public:
  void add_if(bool wanted, const T& item) {
    if (size_ == items_.size()) items_.resize(2 * size_ + 1);
    items_[size_] = item;
    size_ += wanted;
  }

  Span<const T> items() const { return {items_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  std::vector<T> items_;
  size_t size_ = 0;
};

}  // namespace galpi
