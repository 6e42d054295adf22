#pragma once

#include <span>
#include <vector>

namespace mullion {

/// Weighted linear least squares with sparse rows, for several outputs at once.
class LeastSquares {
 public:
  LeastSquares(std::size_t unknowns, std::size_t outputs);

  /// Asks that the sum of `factors` times those `unknowns` be `wanted`, or zero for the outputs
  /// that it leaves out.
  void add_row(std::span<const std::size_t> unknowns, std::span<const double> factors,
               std::span<const double> wanted, double weight);
  /// Asks that the second difference of three unknowns, `step` apart, be `wanted`.
  void add_bend(std::size_t middle, std::size_t step, double wanted, double weight);

  /// Each unknown's outputs in turn. All are drawn towards zero with the weight `ridge`.
  [[nodiscard]] std::vector<double> solve(double ridge) const;

 private:
  std::size_t unknowns_;
  std::size_t outputs_;
  std::vector<double> normal_;
  std::vector<double> right_;
};

}  // namespace mullion
