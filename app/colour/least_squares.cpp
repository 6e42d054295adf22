#include "colour/least_squares.h"

#include <Eigen/Cholesky>
#include <array>

namespace mullion {

LeastSquares::LeastSquares(std::size_t unknowns, std::size_t outputs)
    : unknowns_(unknowns),
      outputs_(outputs),
      normal_(unknowns * unknowns),
      right_(unknowns * outputs) {}

void LeastSquares::add_row(std::span<const std::size_t> unknowns, std::span<const double> factors,
                           std::span<const double> wanted, double weight) {
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    const double weighted = weight * factors[i];
    for (std::size_t j = 0; j < unknowns.size(); ++j)
      normal_[unknowns[i] * unknowns_ + unknowns[j]] += weighted * factors[j];
    for (std::size_t output = 0; output < wanted.size(); ++output)
      right_[unknowns[i] * outputs_ + output] += weighted * wanted[output];
  }
}

void LeastSquares::add_bend(std::size_t middle, std::size_t step, double wanted, double weight) {
  add_row(std::array{middle - step, middle, middle + step}, std::array{1.0, -2.0, 1.0},
          std::array{wanted}, weight);
}

std::vector<double> LeastSquares::solve(double ridge) const {
  const auto size = static_cast<Eigen::Index>(unknowns_);
  Eigen::MatrixXd normal = Eigen::MatrixXd::Map(normal_.data(), size, size);
  normal.diagonal().array() += ridge;
  const auto right = Eigen::MatrixXd::Map(right_.data(), static_cast<Eigen::Index>(outputs_), size);
  const Eigen::MatrixXd answer = normal.llt().solve(right.transpose()).transpose();
  return {answer.data(), answer.data() + answer.size()};
}

}  // namespace mullion
