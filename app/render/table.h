#pragma once

#include <memory>
#include <vector>

#include "colour/colorimetry.h"
#include "kernels/projection.h"

namespace mullion {

/// Immutable bytes that kernels point at. A back end on a device keeps a copy while it is in use.
struct Table {
  std::shared_ptr<const void> bytes;
  std::size_t size = 0;
};

struct BakedField {
  Field shape;
  Table table;  // empty where the screen has none
};

/// Empty for no values.
template <typename T>
[[nodiscard]] Table make_table(std::vector<T> values) {
  if (values.empty()) return {};
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {{owner, owner->data()}, owner->size() * sizeof(T)};
}

[[nodiscard]] inline BakedField make_field(const Field& shape, std::vector<float> planes) {
  planes.resize(planes.size() + kFieldPadding);
  return {shape, make_table(std::move(planes))};
}

[[nodiscard]] inline float narrow(double value) {
  return static_cast<float>(value);
}

[[nodiscard]] inline Rgb<float> narrow(const Triple& values) {
  return {narrow(values[0]), narrow(values[1]), narrow(values[2])};
}

/// Nodes at the middles of equal cells that cover the raster.
[[nodiscard]] inline Field stretched_over(Size raster, Size nodes) {
  const auto axis = [](int pixels, int count) {
    const float scale = static_cast<float>(count) / static_cast<float>(pixels);
    return AxisMap{scale, (scale - 1) / 2};
  };
  return {nodes, axis(raster.width, nodes.width), axis(raster.height, nodes.height)};
}

}  // namespace mullion
