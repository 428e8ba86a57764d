#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace galpi {

/// Keeps apart the streams that one sweep uses for one item.
enum class Purpose : uint8_t {
  kStart,
  kTokens,
  kDocuments,
  kWords,
  kPriors,
  kMoves,
  kInference,
  kPrediction,
  kGeneration,
};

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
constexpr uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// A counter-based stream: its numbers depend on its key alone, never on which thread asks. The
/// distributions are our own because those of the standard libraries differ from each other.
class Random {
 public:
  Random(uint64_t seed, uint64_t sweep, Purpose purpose, uint64_t item) : counter_(seed) {
    for (const uint64_t part : {sweep, static_cast<uint64_t>(purpose), item}) {
      counter_ = bits() + part;
    }
    counter_ = bits();
  }

  uint64_t bits() { return mix_bits(counter_ += 0x9e3779b97f4a7c15); }

  /// In (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  /// In [0, 1).
  float uniform_float() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }

  /// In [0, n), for n up to 2^32.
  uint32_t below(uint64_t n) { return static_cast<uint32_t>((bits() >> 32) * n >> 32); }

  double normal();

  /// The log of a Gamma(shape, 1) draw, which at small shapes would itself underflow.
  double log_of_gamma(double shape);
  double gamma(double shape, double rate = 1);
  double log_of_beta(double a, double b);

  /// A shape of 0 gives a share of 0.
  std::vector<double> dirichlet(const std::vector<double>& shapes);

  /// The tables that n customers open in a Chinese restaurant.
  int64_t tables(int64_t n_customers, double concentration) {
    int64_t n_tables = n_customers > 0;
    for (int64_t seated = 1; seated < n_customers; ++seated) {
      n_tables += uniform() * (concentration + static_cast<double>(seated)) < concentration;
    }
    return n_tables;
  }

  /// An index in proportion to its weight; `total` is their sum.
  template <class Weight>
  size_t pick(const Weight* weights, size_t size, double total) {
    double rest = uniform() * total;
    size_t chosen = 0;
    for (size_t i = 0; i < size && rest >= 0; ++i) {
      if (weights[i] > 0) chosen = i;
      rest -= weights[i];
    }
    return chosen;
  }

 private:
  uint64_t counter_;
};

}  // namespace galpi
