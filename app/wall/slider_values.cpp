#include "wall/slider_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace mullion {

int count_decimals(const Parameter& parameter) {
  return std::max(0, static_cast<int>(std::ceil(-std::log10(parameter.step) - 1e-9)));
}

double round_to_decimals(const Parameter& parameter, double value) {
  const double scale = std::pow(10, count_decimals(parameter));
  // Adding zero turns a negative zero into a plain one.
  return std::clamp(std::round(value * scale) / scale + 0.0, parameter.range.min,
                    parameter.range.max);
}

double get_group_value(const Parameter& parameter, Range value_range) {
  return value_range.min == value_range.max
             ? value_range.min
             : round_to_decimals(parameter, (value_range.min + value_range.max) / 2);
}

double move_with_group(const Parameter& parameter, double value, Range value_range,
                       double slider_value) {
  if (parameter.is_multiplier && value_range.min != value_range.max) {
    const double factor =
        std::min(std::max(slider_value, parameter.step) / ((value_range.min + value_range.max) / 2),
                 parameter.range.max / value_range.max);
    return parse_number(fmt::format("{:.6g}", value * factor)).value_or(value);
  }
  const double shift =
      std::clamp(slider_value - get_group_value(parameter, value_range),
                 parameter.range.min - value_range.min, parameter.range.max - value_range.max);
  return round_to_decimals(parameter, value + shift);
}

}  // namespace mullion
