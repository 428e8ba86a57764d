#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace galpi {

/// Threads that take tasks from a queue. They start when there is first work to share.
class ThreadPool {
 public:
  explicit ThreadPool(size_t n_threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Calls task(0) to task(n_tasks - 1) in any order, on the caller's thread too, and returns when
  /// all are done. A task's exception is rethrown here. Not reentrant.
  void for_each(size_t n_tasks, const std::function<void(size_t)>& task);

  /// Calls task(first, last) for consecutive ranges of `chunk` items.
  void for_ranges(size_t n_items, size_t chunk, const std::function<void(size_t, size_t)>& task);

  /// Each task adds to its own `size` zeros. Returns them, end to end.
  std::vector<double> rows(size_t n_tasks, size_t size,
                           const std::function<void(size_t, double*)>& task);

  /// The same, added up in task order.
  std::vector<double> sum(size_t n_tasks, size_t size,
                          const std::function<void(size_t, double*)>& task);

 private:
  struct Job;
  void serve();
  void work_on(Job& job);
  template <class Ready>
  void await(std::condition_variable& signal, const Ready& ready);

  size_t n_threads_;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable posted_, finished_;
  std::shared_ptr<Job> job_;  // null tells the workers to leave
  std::atomic<uint64_t> n_posted_{0};
};

/// The sum of consecutive rows of `size` numbers, in order.
std::vector<double> sum_rows(const std::vector<double>& rows, size_t size);

}  // namespace galpi
