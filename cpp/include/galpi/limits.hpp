#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <utility>

namespace galpi {

using Topic = uint16_t;
using Count = int32_t;

constexpr size_t kMaxTopics = 10'000;
constexpr size_t kMaxWords = size_t{1} << 22;
constexpr size_t kMaxDocumentTokens = 10'000'000;
constexpr int64_t kMaxWordOccurrences = 2'000'000'000;
constexpr size_t kMaxThreads = 1024;

// Weights are products of priors in single precision; this range keeps them normal numbers.
constexpr double kMinPrior = 1e-6;
constexpr double kMaxPrior = 1e6;

class NotEnoughMemory : public std::bad_alloc {
 public:
  explicit NotEnoughMemory(std::string message) : message_(std::move(message)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

/// Each throws std::invalid_argument, naming the value and its range.
void require(bool condition, const char* message);
void require_between(const char* name, double value, double least, double most);
void require_prior(const char* name, double value);

/// Throws NotEnoughMemory if `what` needs more bytes than the machine has.
void require_memory(const char* what, double bytes);

}  // namespace galpi
