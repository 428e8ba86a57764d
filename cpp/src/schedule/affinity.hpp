#pragma once

#include <cstddef>
#include <functional>

#include "schedule/thread_pool.hpp"

// Moving a cache line between two cores can take longer than fetching it from memory.
namespace galpi {

/// Like pool.for_each, but each thread starts on the share of the tasks that it had last time,
/// whose data is still in its cache. Then it helps with the others'.
void for_each_with_affinity(ThreadPool& pool, size_t n_threads, size_t n_tasks,
                            const std::function<void(size_t)>& task);

/// Asks for a cache line to write to. On x86, __builtin_prefetch would only ask for a copy to read.
inline void prefetch_to_write(const void* address) {
#ifdef __x86_64__
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace galpi
