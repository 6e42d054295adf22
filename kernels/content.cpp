#include "kernels/content.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mullion {
namespace {

/// Mitchell and Netravali (1988), with B = C = 1/3.
double mitchell(double distance) {
  const double x = std::abs(distance);
  if (x < 1) return ((21 * x - 36) * x * x + 16) / 18;
  return x < 2 ? (((-7 * x + 36) * x - 60) * x + 32) / 18 : 0;
}

}  // namespace

void ContentBuffer::reshape(const ContentShape& shape, std::pmr::memory_resource* memory) {
  if (bytes_ && shape == view_.shape && memory == bytes_.get_deleter().memory) return;
  bytes_.reset();  // first, so that two large pictures are never held at once
  view_ = {};
  ContentView view{.shape = shape};
  std::array<std::size_t, 4> starts{};
  for (std::size_t plane = 0; plane < 3; ++plane) {
    const int stored = std::min(static_cast<int>(plane), shape.plane_count() - 1);
    view.pitches.at(plane) = round_up(shape.row_bytes(stored), 64);
    const Size bytes{view.pitches.at(plane), shape.size_of(stored).height};
    starts.at(plane + 1) = starts.at(plane) + (std::cmp_equal(stored, plane) ? bytes.area() : 0);
  }
  bytes_ = allocate(starts.back(), memory);
  for (std::size_t plane = 0; plane < 3; ++plane)
    view.planes.at(plane) = bytes_.get() + starts.at(plane);
  view_ = view;
}

std::byte* ContentBuffer::row(int plane, int y) {
  const auto index = static_cast<std::size_t>(plane);
  return bytes_.get() + (view_.planes[index] - bytes_.get()) +
         std::ptrdiff_t{y} * view_.pitches[index];
}

ShrinkTaps::ShrinkTaps(int from, int to) {
  const double ratio = 1.0 * from / to;
  count = from == to ? 1 : std::min(from, static_cast<int>(std::ceil(4 * ratio)));
  for (int output = 0; output < to; ++output) {
    const double centre = (output + 0.5) * ratio - 0.5;
    const int start = from == to ? output : static_cast<int>(std::floor(centre - 2 * ratio)) + 1;
    const int texel = first.emplace_back(std::clamp(start, 0, from - count));
    const auto weight = [&](int tap) { return mitchell((texel + tap - centre) / ratio); };
    double sum = 0;
    for (int tap = 0; tap < count; ++tap) sum += weight(tap);
    for (int tap = 0; tap < count; ++tap) weights.push_back(static_cast<float>(weight(tap) / sum));
  }
}

}  // namespace mullion
