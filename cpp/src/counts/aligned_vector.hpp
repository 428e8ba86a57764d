#pragma once

#include <cstddef>
#include <vector>

namespace galpi {

/// Aligned to a cache line. On Linux a large block asks for huge pages, since rows are visited at
/// random and finding their pages can take longer than reading them.
void* allocate_aligned(size_t n_bytes);
void free_aligned(void* block, size_t n_bytes);

template <class T>
struct CacheAligned {
  using value_type = T;

  CacheAligned() = default;
  template <class U>
  explicit CacheAligned(const CacheAligned<U>& /*other*/) {}

  T* allocate(size_t n) { return static_cast<T*>(allocate_aligned(n * sizeof(T))); }
  void deallocate(T* values, size_t n) { free_aligned(values, n * sizeof(T)); }
  bool operator==(const CacheAligned& /*other*/) const { return true; }
  bool operator!=(const CacheAligned& /*other*/) const { return false; }
};

template <class T>
using AlignedVector = std::vector<T, CacheAligned<T>>;

}  // namespace galpi
