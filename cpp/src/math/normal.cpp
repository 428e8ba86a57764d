#include "math/normal.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "galpi/limits.hpp"

namespace galpi {
namespace {

using Matrix = std::vector<double>;

double dot(const double* a, const double* b, size_t size) {
  return std::inner_product(a, a + size, b, 0.0);
}

// The lower L with L Lᵀ = matrix.
Matrix cholesky(const Matrix& matrix, size_t n) {
  Matrix lower(n * n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const double rest = matrix[i * n + j] - dot(&lower[i * n], &lower[j * n], j);
      require(i != j || rest > 0, "the covariance must be positive definite");
      lower[i * n + j] = i == j ? std::sqrt(rest) : rest / lower[j * n + j];
    }
  }
  return lower;
}

// rows L⁻ᵀ, by forward substitution.
Matrix divide(Matrix rows, const Matrix& lower, size_t n) {
  for (double* row = rows.data(); row != rows.data() + rows.size(); row += n) {
    for (size_t j = 0; j < n; ++j)
      row[j] = (row[j] - dot(&lower[j * n], row, j)) / lower[j * n + j];
  }
  return rows;
}

// rows rowsᵀ.
Matrix square(const Matrix& rows, size_t n) {
  Matrix result(n * n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      result[i * n + j] = result[j * n + i] = dot(&rows[i * n], &rows[j * n], n);
    }
  }
  return result;
}

// mean + scale factor ε, for standard normal ε.
std::vector<double> scatter(std::vector<double> mean, const Matrix& factor, double scale,
                            Random& random) {
  const size_t n = mean.size();
  std::vector<double> noise(n);
  for (double& value : noise) value = random.normal();
  for (size_t i = 0; i < n; ++i) mean[i] += scale * dot(&factor[i * n], noise.data(), n);
  return mean;
}

}  // namespace

Normal::Normal(std::vector<double> mean, std::vector<double> covariance)
    : mean_(std::move(mean)), covariance_(std::move(covariance)) {
  const size_t n = size();
  require(covariance_.size() == n * n, "the covariance needs a row and a column for each topic");
  for (size_t i = 0; i < n; ++i) {
    require_between("a mean", mean_[i], -1e6, 1e6);
    require_between("a variance", covariance_[i * n + i], 1e-12, 1e12);
    for (size_t j = 0; j < i; ++j) {
      const double gap = std::abs(covariance_[i * n + j] - covariance_[j * n + i]);
      require(gap <= 1e-6 * covariance_[i * n + i], "the covariance must be symmetric");
    }
  }
  factor_ = cholesky(covariance_, n);
}

std::vector<double> Normal::precision() const {
  Matrix identity(size() * size());
  for (size_t i = 0; i < size(); ++i) identity[i * size() + i] = 1;
  return square(divide(std::move(identity), factor_, size()), size());
}

std::vector<double> Normal::draw(Random& random) const {
  return scatter(mean_, factor_, 1, random);
}

Normal draw_posterior(const Normal& prior, double strength, const Moments& moments,
                      Random& random) {
  const size_t n = prior.size();
  const double n_points = moments.n + 1, freedom = n + 1 + strength + moments.n;
  std::vector<double> offset(n), centre(n);  // of the prior mean and of all points, from the origin
  for (size_t i = 0; i < n; ++i) {
    offset[i] = prior.mean()[i] - moments.origin[i];
    centre[i] = (moments.sums[i] + offset[i]) / n_points;
  }
  Matrix scale(n * n), bartlett(n * n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      scale[i * n + j] = strength * prior.covariance()[i * n + j] + moments.products[i * n + j] +
                         offset[i] * offset[j] - n_points * centre[i] * centre[j];
      bartlett[i * n + j] =
          i == j ? std::sqrt(random.gamma((freedom - i) / 2, 0.5)) : random.normal();
    }
  }
  const Matrix factor = divide(cholesky(scale, n), bartlett, n);
  for (size_t i = 0; i < n; ++i) centre[i] += moments.origin[i];
  return {scatter(centre, factor, 1 / std::sqrt(n_points), random), square(factor, n)};
}

}  // namespace galpi
