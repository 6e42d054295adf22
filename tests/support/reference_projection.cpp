#include "tests/support/reference_projection.h"

#include <algorithm>
#include <cmath>

#include "wall/warp.h"

namespace mullion::test {
namespace {

using Corners = std::array<Pair, 4>;

/// Two equations for each corner, solved by Gauss-Jordan elimination.
std::array<double, 8> homography(const Corners& from, const Corners& to) {
  std::array<std::array<double, 9>, 8> rows{};
  for (std::size_t i = 0; i < 4; ++i) {
    const auto [x, y] = from[i];
    const auto [u, v] = to[i];
    rows[2 * i] = {x, y, 1, 0, 0, 0, -u * x, -u * y, u};
    rows[2 * i + 1] = {0, 0, 0, x, y, 1, -v * x, -v * y, v};
  }
  for (std::size_t column = 0; column < 8; ++column) {
    std::swap(rows[column],
              *std::ranges::max_element(rows.begin() + column, rows.end(), {},
                                        [&](const auto& row) { return std::abs(row[column]); }));
    for (std::size_t row = 0; row < 8; ++row) {
      const double factor = row == column ? 0 : rows[row][column] / rows[column][column];
      for (std::size_t i = 0; i < 9; ++i) rows[row][i] -= factor * rows[column][i];
    }
  }
  std::array<double, 8> m{};
  for (std::size_t i = 0; i < 8; ++i) m[i] = rows[i][8] / rows[i][i];
  return m;
}

Pair mapped(const std::array<double, 8>& m, Pair p) {
  const double w = m[6] * p[0] + m[7] * p[1] + 1;
  return {(m[0] * p[0] + m[1] * p[1] + m[2]) / w, (m[3] * p[0] + m[4] * p[1] + m[5]) / w};
}

/// A cubic Hermite curve with central differences for slopes, and one-sided ones at the ends.
template <typename Value>
double spline(double share, int count, Value value) {
  const double position = std::clamp(share, 0.0, 1.0) * (count - 1);
  const int i = std::min(static_cast<int>(position), count - 2);
  const double t = position - i;
  const auto slope = [&](int at) {
    const int before = std::max(at - 1, 0);
    const int after = std::min(at + 1, count - 1);
    return (value(after) - value(before)) / (after - before);
  };
  return (1 + 2 * t) * (1 - t) * (1 - t) * value(i) + t * (1 - t) * (1 - t) * slope(i) +
         t * t * (3 - 2 * t) * value(i + 1) + t * t * (t - 1) * slope(i + 1);
}

}  // namespace

std::vector<Box> hang(const Wall& wall) {
  std::vector<Box> boxes;
  Pair next{0, 0};
  for (const Screen& screen : wall.screens) {
    const Pair upright{1.0 * screen.resolution.width, 1.0 * screen.resolution.height};
    const bool is_sideways = screen.rotation == 90 || screen.rotation == 270;
    const Pair size = screen.size.value_or(is_sideways ? Pair{upright[1], upright[0]} : upright);
    const Pair at = screen.position.value_or(next);
    boxes.push_back({at[0], at[1], size[0], size[1]});
    next = {at[0] + size[0], at[1]};
  }
  return boxes;
}

ReferenceProjection::ReferenceProjection(const Wall& wall, std::size_t index)
    : wall_(wall), index_(index), boxes_(hang(wall)) {
  const Screen& screen = wall.screens[index];
  warps_ = screen.corners != Screen{}.corners || !screen.mesh.empty();
  const auto [width, height] = screen.resolution;
  const Corners upright{{{0, 0}, {1.0 * width, 0}, {1.0 * width, 1.0 * height}, {0, 1.0 * height}}};
  Corners pinned = upright;
  for (std::size_t i = 0; i < 8; ++i) pinned[i / 2][i % 2] += screen.corners[i];
  pin_ = homography(upright, pinned);
  unpin_ = homography(pinned, upright);

  const Pair pixel{std::abs(on_wall({1, 1})[0] - on_wall({0, 0})[0]),
                   std::abs(on_wall({1, 1})[1] - on_wall({0, 0})[1])};
  for (const Screen& each : wall_.screens) lit_.push_back(lit_part(each));
  const Box own = kept_of(index_);
  for (std::size_t other = 0; other < boxes_.size(); ++other) {
    const Box box = kept_of(other);
    const bool overlaps =
        std::min(own.x + own.width, box.x + box.width) - std::max(own.x, box.x) > pixel[0] / 2 &&
        std::min(own.y + own.height, box.y + box.height) - std::max(own.y, box.y) > pixel[1] / 2;
    if (other != index_ && overlaps && screen.blend && wall_.screens[other].blend)
      neighbours_.push_back(box);
  }

  while (128 * cell_ < std::max(width, height)) cell_ *= 2;
  nodes_ = {divide_up(width, cell_) + 1, divide_up(height, cell_) + 1};
  for (int y = 0; y < nodes_.height && !screen.mesh.empty(); ++y) {
    for (int x = 0; x < nodes_.width; ++x) {
      const Pair centre{x * cell_ + 0.5, y * cell_ + 0.5};
      Pair at = mapped(unpin_, centre);
      for (int round = 0; round < 25; ++round) {
        const Pair offset = mesh_offset(at);
        at = mapped(unpin_, {centre[0] - offset[0], centre[1] - offset[1]});
      }
      corrections_.push_back(
          {at[0] - mapped(unpin_, centre)[0], at[1] - mapped(unpin_, centre)[1]});
    }
  }
}

Pair ReferenceProjection::mesh_offset(Pair in_picture) const {
  const Screen& screen = wall_.screens[index_];
  const auto along = [&](int axis) {
    return spline(
        in_picture[1] / screen.resolution.height, screen.mesh_points.height, [&](int row) {
          return spline(
              in_picture[0] / screen.resolution.width, screen.mesh_points.width, [&](int column) {
                return screen.mesh.begin()[2 * (row * screen.mesh_points.width + column) + axis];
              });
        });
  };
  return screen.mesh.empty() ? Pair{} : Pair{along(0), along(1)};
}

Pair ReferenceProjection::to_raster(Pair in_picture) const {
  const Pair offset = mesh_offset(in_picture);
  return {mapped(pin_, in_picture)[0] + offset[0], mapped(pin_, in_picture)[1] + offset[1]};
}

Pair ReferenceProjection::to_picture(int x, int y) const {
  if (!warps_) return {x + 0.5, y + 0.5};
  Pair at = mapped(unpin_, {x + 0.5, y + 0.5});
  const double u = std::clamp(1.0 * x / cell_, 0.0, nodes_.width - 1.0);
  const double v = std::clamp(1.0 * y / cell_, 0.0, nodes_.height - 1.0);
  const int column = std::min(static_cast<int>(u), nodes_.width - 2);
  const int row = std::min(static_cast<int>(v), nodes_.height - 2);
  for (std::size_t axis = 0; axis < 2 && !corrections_.empty(); ++axis) {
    const auto node = [&](int right, int down) {
      return corrections_.begin()[(row + down) * nodes_.width + column + right][axis];
    };
    at[axis] += std::lerp(std::lerp(node(0, 0), node(1, 0), u - column),
                          std::lerp(node(0, 1), node(1, 1), u - column), v - row);
  }
  return at;
}

Pair ReferenceProjection::on_wall(std::size_t index, Pair in_picture) const {
  const Screen& screen = wall_.screens[index];
  double s = in_picture[0] / screen.resolution.width;
  double t = in_picture[1] / screen.resolution.height;
  if (screen.flip == Flip::kHorizontal) s = 1 - s;
  if (screen.flip == Flip::kVertical) t = 1 - t;
  const std::array<Pair, 4> turned{{{s, t}, {1 - t, s}, {1 - s, 1 - t}, {t, 1 - s}}};
  const Pair share = turned.at(static_cast<std::size_t>(screen.rotation / 90));
  const Box& box = boxes_[index];
  return {box.x + share[0] * box.width, box.y + share[1] * box.height};
}

Box ReferenceProjection::kept_of(std::size_t index) const {
  const PixelRect& lit = lit_[index];
  const Pair a = on_wall(index, {1.0 * lit.left, 1.0 * lit.top});
  const Pair b = on_wall(index, {1.0 * lit.right, 1.0 * lit.bottom});
  return {std::min(a[0], b[0]), std::min(a[1], b[1]), std::abs(a[0] - b[0]), std::abs(a[1] - b[1])};
}

double ReferenceProjection::blend_share(Pair in_picture) const {
  const PixelRect& lit = lit_[index_];
  const Pair at = on_wall({std::clamp(in_picture[0], lit.left + 0.25, lit.right - 0.25),
                           std::clamp(in_picture[1], lit.top + 0.25, lit.bottom - 0.25)});
  const auto weight = [&](const Box& box) {
    const double across = std::max(0.0, (at[0] - box.x) * (box.x + box.width - at[0]));
    return std::pow(across * std::max(0.0, (at[1] - box.y) * (box.y + box.height - at[1])),
                    wall_.blend_curve);
  };
  const Box own = kept_of(index_);
  double sum = weight(own);
  for (const Box& box : neighbours_) sum += weight(box);
  return weight(own) / sum;
}

}  // namespace mullion::test
