#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/limits.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// The largest value that a saved average of counts may hold.
constexpr double kMaxAverage = 1e12;

/// A running average of a matrix, without padding. `row(i)` gives the current values of row i.
class Average {
 public:
  Average(size_t n_rows, size_t n_columns)
      : n_rows_(n_rows),
        n_columns_(n_columns),
        values_(std::make_shared<std::vector<float>>(n_rows * n_columns)) {}

  template <class Row>
  void update(float weight, const Row& row, ThreadPool& pool) {
    update(std::vector<float>(n_columns_, weight), row, pool);
  }

  /// With a weight for each column.
  template <class Row>
  void update(const std::vector<float>& weights, const Row& row, ThreadPool& pool) {
    // Whoever was handed the values keeps them as they were.
    if (values_.use_count() > 1) values_ = std::make_shared<std::vector<float>>(*values_);
    const size_t chunk = std::max<size_t>(1, (size_t{1} << 16) / n_columns_);
    pool.for_ranges(n_rows_, chunk, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        float* mean = values_->data() + i * n_columns_;
        const auto current = row(i);
        for (size_t k = 0; k < n_columns_; ++k) {
          const float value =
              mean[k] * (1 - weights[k]) + static_cast<float>(current[k]) * weights[k];
          mean[k] = value < kNegligible ? 0 : value;
        }
      }
    });
  }

  /// The values as update would leave them.
  template <class Row>
  Arrays::Shared<float> with(float weight, const Row& row, ThreadPool& pool) const {
    Average copy = *this;
    if (weight > 0) copy.update(weight, row, pool);
    return copy.values_;
  }

  /// Keeps these columns, in this order, and adds zeros up to n_columns.
  void keep_columns(const std::vector<Topic>& kept, size_t n_columns) {
    auto values = std::make_shared<std::vector<float>>(n_rows_ * n_columns);
    for (size_t i = 0; i < n_rows_; ++i) {
      for (size_t k = 0; k < kept.size(); ++k) {
        (*values)[i * n_columns + k] = (*values_)[i * n_columns_ + kept[k]];
      }
    }
    values_ = std::move(values);
    n_columns_ = n_columns;
  }

  Arrays::Shared<float> values() const { return values_; }

  void restore(const Arrays& state, const std::string& name) {
    values_ = std::make_shared<std::vector<float>>(
        state.get<float>(name, n_rows_ * n_columns_, 0, kMaxAverage));
  }

 private:
  // Far below any prior. Dropping it avoids slow subnormal numbers, and saved files compress.
  static constexpr float kNegligible = 1e-7F;

  size_t n_rows_, n_columns_;
  std::shared_ptr<std::vector<float>> values_;
};

}  // namespace galpi
