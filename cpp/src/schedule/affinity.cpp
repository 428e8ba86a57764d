#include "schedule/affinity.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

namespace galpi {

void for_each_with_affinity(ThreadPool& pool, size_t n_threads, size_t n_tasks,
                            const std::function<void(size_t)>& task) {
  const size_t n_shares = std::min(n_threads, n_tasks);
  if (n_shares <= 1) return pool.for_each(n_tasks, task);
  struct alignas(64) Share {
    std::atomic<bool> claimed{false};
    std::atomic<size_t> n_taken{0};
  };
  std::vector<Share> shares(n_shares);
  pool.for_each(n_shares, [&](size_t /*turn*/) {
    thread_local size_t home = 0;
    size_t own = home % n_shares;
    while (shares[own].claimed.exchange(true)) own = (own + 1) % n_shares;
    for (size_t offset = 0; offset < n_shares; ++offset) {
      const size_t share = (own + offset) % n_shares;
      const size_t first = n_tasks * share / n_shares, last = n_tasks * (share + 1) / n_shares;
      for (size_t i = 0; (i = first + shares[share].n_taken++) < last;) {
        if (offset == 0) home = own;
        task(i);
      }
    }
  });
}

}  // namespace galpi
