#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "counts/aligned_vector.hpp"
#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/limits.hpp"
#include "galpi/span.hpp"
#include "simd/row_tasks.hpp"

namespace galpi {

/// Rounds up to whole logical vectors.
constexpr size_t padded(size_t size) {
  return (size + simd::kLanes - 1) / simd::kLanes * simd::kLanes;
}

/// Throws unless a table per document and per word fits in memory four times over: the counts,
/// their averages, the estimate and its normalised form.
inline void require_model_memory(const Corpus& corpus, size_t n_topics, double bytes_per_token) {
  constexpr double kBytesPerCell = 20;
  const double n_rows = corpus.n_documents() + corpus.n_words();
  require_memory("The model",
                 kBytesPerCell * n_rows * padded(n_topics) + bytes_per_token * corpus.n_tokens());
}

/// Aligned rows, padded with zeros to whole vectors.
template <class T>
class Table {
 public:
  Table() = default;
  Table(size_t n_rows, size_t n_columns)
      : n_rows_(n_rows), n_columns_(n_columns), stride_(padded(n_columns)) {
    require_memory("A table of counts", static_cast<double>(n_rows) * stride_ * sizeof(T));
    cells_.resize(n_rows * stride_);
  }

  size_t n_rows() const { return n_rows_; }
  size_t n_columns() const { return n_columns_; }
  size_t stride() const { return stride_; }

  T* operator[](size_t row) { return cells_.data() + row * stride_; }
  const T* operator[](size_t row) const { return cells_.data() + row * stride_; }

  void clear() { std::fill(cells_.begin(), cells_.end(), T{}); }

 private:
  size_t n_rows_ = 0, n_columns_ = 0, stride_ = 0;
  AlignedVector<T> cells_;
};

/// The rows end to end, as a state keeps them.
template <class T>
std::vector<T> without_padding(const Table<T>& table) {
  std::vector<T> cells(table.n_rows() * table.n_columns());
  for (size_t row = 0; row < table.n_rows(); ++row) {
    std::copy_n(table[row], table.n_columns(), &cells[row * table.n_columns()]);
  }
  return cells;
}

/// The reverse. Throws unless the array fits the table and lies in [least, most].
template <class T>
void restore_table(const Arrays& state, const char* name, double least, double most,
                   Table<T>& table) {
  const auto& cells = state.get<T>(name, table.n_rows() * table.n_columns(), least, most);
  for (size_t row = 0; row < table.n_rows(); ++row) {
    std::copy_n(&cells[row * table.n_columns()], table.n_columns(), table[row]);
  }
}

/// Lists the columns in which a row of counts is not zero. Most cells are.
class NonzeroFinder {
 public:
  /// The result is valid until the next call.
  Span<const uint32_t> of(const Count* row, size_t stride) {
    columns_.resize(stride);
    return {columns_.data(), simd::run(simd::NonzeroTask{row, stride, columns_.data()})};
  }

 private:
  std::vector<uint32_t> columns_;
};

/// The same, for the rows of one table.
class NonzeroColumns {
 public:
  explicit NonzeroColumns(const Table<Count>& table) : table_(table) {}
  Span<const uint32_t> of(size_t row) { return finder_.of(table_[row], table_.stride()); }

 private:
  const Table<Count>& table_;
  NonzeroFinder finder_;
};

}  // namespace galpi
