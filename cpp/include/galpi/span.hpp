#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace galpi {

/// A view of contiguous values that someone else owns.
template <class T>
class Span {
 public:
  Span() = default;
  Span(T* data, size_t size) : data_(data), size_(size) {}
  Span(const std::vector<std::remove_const_t<T>>& values) : Span(values.data(), values.size()) {}

  T* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t i) const { return data_[i]; }
  Span slice(size_t first, size_t last) const { return {data_ + first, last - first}; }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace galpi
