#include "colour/samples.h"

#include <algorithm>
#include <cmath>

namespace mullion {

std::vector<Triple> lattice_codes(int side) {
  const double last = side - 1;
  std::vector<Triple> codes;
  for (int blue = 0; blue < side; ++blue) {
    for (int green = 0; green < side; ++green) {
      for (int red = 0; red < side; ++red) codes.push_back({red / last, green / last, blue / last});
    }
  }
  return codes;
}

void round_all(std::span<double> values, double steps) {
  for (double& value : values) value = std::round(value * steps) / steps + 0.0;  // never -0
}

double invert(std::span<const double> values, double value) {
  const auto above = std::ranges::lower_bound(values, value);
  if (above == values.begin()) return 0;
  if (above == values.end()) return 1;
  const double back = (*above - value) / (*above - above[-1]);
  return (static_cast<double>(above - values.begin()) - back) /
         static_cast<double>(values.size() - 1);
}

double interpolate(std::span<const double> values, double at) {
  const double place = std::clamp(at, 0.0, 1.0) * static_cast<double>(values.size() - 1);
  const auto first = std::min(static_cast<std::size_t>(place), values.size() - 2);
  return values[first] + (values[first + 1] - values[first]) * (place - static_cast<double>(first));
}

}  // namespace mullion
