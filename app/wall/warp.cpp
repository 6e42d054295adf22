#include "wall/warp.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mullion {
namespace {

/// Beyond the horizon, far away, as in the kernel.
Pair apply(const Homography& m, Pair p) {
  const double w = std::max(m[6] * p[0] + m[7] * p[1] + m[8], 1e-6);
  return {(m[0] * p[0] + m[1] * p[1] + m[2]) / w, (m[3] * p[0] + m[4] * p[1] + m[5]) / w};
}

/// From a rectangle at the origin to a quadrilateral (Heckbert, 1989).
Homography pin_to(const std::array<Pair, 4>& corners, Size size) {
  const auto [a, b, c, d] = corners;
  const Pair skew{a[0] - b[0] + c[0] - d[0], a[1] - b[1] + c[1] - d[1]};
  const Pair first{b[0] - c[0], b[1] - c[1]};
  const Pair second{d[0] - c[0], d[1] - c[1]};
  const auto cross = [](Pair u, Pair v) { return u[0] * v[1] - u[1] * v[0]; };
  const double g = cross(skew, second) / cross(first, second);
  const double h = cross(first, skew) / cross(first, second);
  return {(b[0] * (1 + g) - a[0]) / size.width,
          (d[0] * (1 + h) - a[0]) / size.height,
          a[0],
          (b[1] * (1 + g) - a[1]) / size.width,
          (d[1] * (1 + h) - a[1]) / size.height,
          a[1],
          g / size.width,
          h / size.height,
          1};
}

Homography inverse_of(const Homography& m) {
  Homography inverse{};
  const auto at = [&m](std::size_t row, std::size_t column) {
    return m.at(row % 3 * 3 + column % 3);
  };
  for (std::size_t index = 0; index < 9; ++index) {
    const std::size_t r = index % 3;
    const std::size_t c = index / 3;
    inverse.at(index) = at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  }
  const double determinant = m[0] * inverse[0] + m[1] * inverse[3] + m[2] * inverse[6];
  for (double& entry : inverse) entry /= determinant;
  return inverse;
}

/// Catmull-Rom weights on the four points from `first`. At each end the curve runs on straight,
/// so that an even slope stays even.
struct SplineTaps {
  SplineTaps(double share, int points) {
    const double position = std::clamp(share, 0.0, 1.0) * (points - 1);
    const int cell = std::min(static_cast<int>(position), points - 2);
    const double t = position - cell;
    first = cell - 1;
    auto& [before, start, end, after] = weights;
    before = cell == 0 ? 0 : -t * (1 - t) * (1 - t) / 2;
    after = cell == points - 2 ? 0 : -t * t * (1 - t) / 2;
    start = 1 - t - 2 * before + after;
    end = t - 2 * after + before;
  }

  int first;
  std::array<double, 4> weights{};
};

}  // namespace

Hanging::Hanging(const Screen& screen, const Rect& place)
    : place_(place), resolution_(screen.resolution), is_sideways_(screen.is_turned_sideways()) {
  // Turned clockwise by 90°, a panel's rows run down the wall and follow each other leftwards.
  reversals_ = {
      (screen.rotation >= 180) != (screen.flip == Flip::kHorizontal),
      (screen.rotation == 90 || screen.rotation == 180) != (screen.flip == Flip::kVertical)};
}

Pair Hanging::to_wall(Pair in_picture) const {
  Pair share{in_picture[0] / resolution_.width, in_picture[1] / resolution_.height};
  for (std::size_t axis = 0; axis < 2; ++axis)
    share[axis] = reversals_[axis] ? 1 - share[axis] : share[axis];
  if (is_sideways_) std::swap(share[0], share[1]);
  return {place_.left + share[0] * place_.width, place_.top + share[1] * place_.height};
}

Pair Hanging::to_picture(Pair on_wall) const {
  Pair share{(on_wall[0] - place_.left) / place_.width, (on_wall[1] - place_.top) / place_.height};
  if (is_sideways_) std::swap(share[0], share[1]);
  for (std::size_t axis = 0; axis < 2; ++axis)
    share[axis] = reversals_[axis] ? 1 - share[axis] : share[axis];
  return {share[0] * resolution_.width, share[1] * resolution_.height};
}

Warp::Warp(const Screen& screen)
    : resolution_(screen.resolution),
      points_(screen.mesh_points),
      mesh_(has_mesh(screen) ? screen.mesh : std::vector<double>()),
      pin_(pin_to(pinned_corners(screen), screen.resolution)),
      unpin_(inverse_of(pin_)) {}

Pair Warp::mesh_offset(Pair in_picture) const {
  Pair offset{};
  if (mesh_.empty()) return offset;
  const SplineTaps across(in_picture[0] / resolution_.width, points_.width);
  const SplineTaps down(in_picture[1] / resolution_.height, points_.height);
  int row = down.first;
  for (const double row_weight : down.weights) {
    int point = row++ * points_.width + across.first;
    for (const double weight : across.weights) {
      const auto at = 2 * static_cast<std::size_t>(point++);
      if (weight * row_weight == 0) continue;  // as it is for every point beyond the mesh
      offset = {offset[0] + weight * row_weight * mesh_[at],
                offset[1] + weight * row_weight * mesh_[at + 1]};
    }
  }
  return offset;
}

Pair Warp::to_raster(Pair in_picture) const {
  const Pair pinned = apply(pin_, in_picture);
  const Pair offset = mesh_offset(in_picture);
  return {pinned[0] + offset[0], pinned[1] + offset[1]};
}

Pair Warp::unpinned(Pair in_raster) const {
  return apply(unpin_, in_raster);
}

Pair Warp::to_picture(Pair in_raster) const {
  constexpr int kMostRounds = 60;
  constexpr int kFullSteps = 8;  // after them, half steps also settle a mesh that stretches a lot
  Pair offset{};
  Pair in_picture = unpinned(in_raster);
  for (int round = 0; round < kMostRounds; ++round) {
    const Pair found = mesh_offset(in_picture);
    if (std::abs(found[0] - offset[0]) + std::abs(found[1] - offset[1]) < 1e-4) break;
    const double step = round < kFullSteps ? 1 : 0.5;
    offset = {std::lerp(offset[0], found[0], step), std::lerp(offset[1], found[1], step)};
    in_picture = unpinned({in_raster[0] - offset[0], in_raster[1] - offset[1]});
  }
  return in_picture;
}

std::array<Pair, 4> pinned_corners(const Screen& screen) {
  const auto [width, height] = screen.resolution;
  const std::array<double, 8>& by = screen.corners;
  return {{{by[0], by[1]},
           {width + by[2], by[3]},
           {width + by[4], height + by[5]},
           {by[6], height + by[7]}}};
}

bool is_convex(const std::array<Pair, 4>& corners) {
  for (std::size_t index = 0; index < 4; ++index) {
    const Pair& a = corners.at(index);
    const Pair& b = corners.at((index + 1) % 4);
    const Pair& c = corners.at((index + 2) % 4);
    if ((b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) < 0.01) return false;
  }
  return true;
}

bool has_mesh(const Screen& screen) {
  return std::ranges::any_of(screen.mesh, [](double offset) { return offset != 0; });
}

bool is_warped(const Screen& screen) {
  return screen.corners != Screen{}.corners || has_mesh(screen);
}

Pair mesh_point(const Screen& screen, int index) {
  const auto [columns, rows] = screen.mesh_points;
  const int row = index / columns;
  return {1.0 * screen.resolution.width * (index % columns) / (columns - 1),
          1.0 * screen.resolution.height * row / (rows - 1)};
}

std::vector<double> resampled_mesh(const Screen& screen, Size points) {
  Screen flat = screen;
  flat.mesh.clear();
  flat.mesh_points = points;
  const Warp with_mesh(screen);
  const Warp without(flat);
  std::vector<double> mesh;
  for (int index = 0; std::cmp_less(index, points.area()); ++index) {
    const Pair point = mesh_point(flat, index);
    for (std::size_t axis = 0; axis < 2; ++axis) {
      mesh.push_back(
          std::round((with_mesh.to_raster(point)[axis] - without.to_raster(point)[axis]) * 100) /
              100 +
          0.0);
    }
  }
  return mesh;
}

PixelRect uncropped(const Screen& screen) {
  const auto whole = [&screen](std::size_t side) { return static_cast<int>(screen.crop.at(side)); };
  return {whole(0), whole(1), screen.resolution.width - whole(2),
          screen.resolution.height - whole(3)};
}

PixelRect lit_part(const Screen& screen) {
  constexpr int kPieces = 32;
  const PixelRect kept = uncropped(screen);
  if (!is_warped(screen)) return kept;
  const Warp warp(screen);
  const auto [width, height] = screen.resolution;
  PixelRect lit = kept;
  const auto if_in_picture = [&](double x, double y) -> std::optional<Pair> {
    const Pair at = warp.to_picture({x, y});
    const bool is_inside = at[0] > kept.left + 0.01 && at[0] < kept.right - 0.01 &&
                           at[1] > kept.top + 0.01 && at[1] < kept.bottom - 0.01;
    return is_inside ? std::optional(at) : std::nullopt;
  };
  for (int piece = 1; piece < kPieces; ++piece) {
    const double x = 1.0 * width * piece / kPieces;
    const double y = 1.0 * height * piece / kPieces;

    if (const auto at = if_in_picture(0, y))
      lit.left = std::max(lit.left, static_cast<int>((*at)[0]) + 1);
    if (const auto at = if_in_picture(x, 0))
      lit.top = std::max(lit.top, static_cast<int>((*at)[1]) + 1);
    if (const auto at = if_in_picture(width, y))
      lit.right = std::min(lit.right, static_cast<int>((*at)[0]));
    if (const auto at = if_in_picture(x, height))
      lit.bottom = std::min(lit.bottom, static_cast<int>((*at)[1]));
  }
  return lit.width() > 0 && lit.height() > 0 ? lit : kept;
}

}  // namespace mullion
