#include "counts/aligned_vector.hpp"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace galpi {
namespace {

constexpr size_t kCacheLine = 64, kHugePage = size_t{2} << 20;

std::align_val_t alignment_for(size_t n_bytes) {
  return std::align_val_t{n_bytes < kHugePage ? kCacheLine : kHugePage};
}

}  // namespace

void* allocate_aligned(size_t n_bytes) {
  void* block = ::operator new(n_bytes, alignment_for(n_bytes));
#ifdef __linux__
  if (n_bytes >= kHugePage) madvise(block, n_bytes, MADV_HUGEPAGE);  // a hint, which may be refused
#endif
  return block;
}

void free_aligned(void* block, size_t n_bytes) { ::operator delete(block, alignment_for(n_bytes)); }

}  // namespace galpi
