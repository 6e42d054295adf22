// Functions that are kept as values at even steps.
#pragma once

#include <span>
#include <vector>

#include "colour/colorimetry.h"

namespace mullion {

/// `values` are at even steps from 0 to 1, and there are at least two.
[[nodiscard]] double interpolate(std::span<const double> values, double at);
/// The first place at which rising `values` reach `value`.
[[nodiscard]] double invert(std::span<const double> values, double value);
/// To whole multiples of 1 / `steps`, so that a file shows few digits.
void round_all(std::span<double> values, double steps);
/// The codes at the nodes of an even lattice, red fastest.
[[nodiscard]] std::vector<Triple> lattice_codes(int side);

}  // namespace mullion
