#include "schedule/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

#include "galpi/limits.hpp"

namespace galpi {

// A job ends when its tasks do, not when every worker has seen it, so a worker that has lost its
// core holds nobody up unless it is in the middle of a task.
struct ThreadPool::Job {
  Job(size_t size, const std::function<void(size_t)>& work) : n_tasks(size), task(work) {}

  const size_t n_tasks;
  const std::function<void(size_t)>& task;
  std::atomic<size_t> n_taken{0}, n_done{0};
  std::atomic<bool> failed{false};
  std::exception_ptr error;
};

ThreadPool::ThreadPool(size_t n_threads) : n_threads_(n_threads) {
  require_between("the number of threads", n_threads, 1, kMaxThreads);
}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    job_ = nullptr;
    ++n_posted_;
  }
  posted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

// Waking a sleeping thread takes about as long as a small tile, so look for a moment first.
template <class Ready>
void ThreadPool::await(std::condition_variable& signal, const Ready& ready) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (std::chrono::steady_clock::now() < deadline) {
    if (ready()) return;
  }
  std::unique_lock lock(mutex_);
  signal.wait(lock, ready);
}

void ThreadPool::for_each(size_t n_tasks, const std::function<void(size_t)>& task) {
  if (n_threads_ == 1 || n_tasks <= 1) {
    for (size_t i = 0; i < n_tasks; ++i) task(i);
    return;
  }
  while (workers_.size() + 1 < std::min(n_threads_, n_tasks)) {
    workers_.emplace_back([this] { serve(); });
  }
  const auto job = std::make_shared<Job>(n_tasks, task);
  {
    const std::scoped_lock lock(mutex_);
    job_ = job;
    ++n_posted_;
  }
  posted_.notify_all();
  work_on(*job);
  await(finished_, [&] { return job->n_done == n_tasks; });
  if (job->failed) std::rethrow_exception(std::exchange(job->error, nullptr));
}

void ThreadPool::serve() {
  for (uint64_t n_seen = 0;;) {
    await(posted_, [&] { return n_posted_ != n_seen; });
    std::shared_ptr<Job> job;
    {
      const std::scoped_lock lock(mutex_);
      job = job_;
      n_seen = n_posted_;
    }
    if (!job) return;
    work_on(*job);
  }
}

void ThreadPool::work_on(Job& job) {
  for (size_t i = job.n_taken++; i < job.n_tasks; i = job.n_taken++) {
    try {
      if (!job.failed) job.task(i);
    } catch (...) {
      if (!job.failed.exchange(true)) job.error = std::current_exception();
    }
    if (++job.n_done == job.n_tasks) {
      const std::scoped_lock lock(mutex_);
      finished_.notify_one();
    }
  }
}

void ThreadPool::for_ranges(size_t n_items, size_t chunk,
                            const std::function<void(size_t, size_t)>& task) {
  for_each((n_items + chunk - 1) / chunk,
           [&](size_t i) { task(i * chunk, std::min(n_items, (i + 1) * chunk)); });
}

std::vector<double> ThreadPool::rows(size_t n_tasks, size_t size,
                                     const std::function<void(size_t, double*)>& task) {
  std::vector<double> rows(n_tasks * size);
  for_each(n_tasks, [&](size_t i) {
    // Apart from the others, or small rows would share cache lines.
    std::vector<double> own(size);
    task(i, own.data());
    std::copy(own.begin(), own.end(), rows.data() + i * size);
  });
  return rows;
}

std::vector<double> ThreadPool::sum(size_t n_tasks, size_t size,
                                    const std::function<void(size_t, double*)>& task) {
  return sum_rows(rows(n_tasks, size, task), size);
}

std::vector<double> sum_rows(const std::vector<double>& rows, size_t size) {
  std::vector<double> total(size);
  for (size_t first = 0; first < rows.size(); first += size) {
    for (size_t i = 0; i < size; ++i) total[i] += rows[first + i];
  }
  return total;
}

}  // namespace galpi
