#include "colour/common_gamut.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace mullion {
namespace {

/// Convex and anticlockwise, in u′v′.
using Polygon = std::vector<Pair>;

Polygon triangle_of(const Primaries& primaries) {
  return {uv_of(primaries[0]), uv_of(primaries[1]), uv_of(primaries[2])};
}

/// Twice the triangle's area, and negative where `point` is to the right of the line.
double side_of(Pair from, Pair to, Pair point) {
  return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

Pair between(Pair from, Pair to, double share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
}

template <typename Visit>
void for_each_edge(const Polygon& polygon, Visit visit) {
  for (std::size_t index = 0; index < polygon.size(); ++index)
    visit(polygon[index], polygon[(index + 1) % polygon.size()]);
}

/// Sutherland and Hodgman's.
Polygon intersection(Polygon polygon, const Polygon& window) {
  for_each_edge(window, [&polygon](Pair from, Pair to) {
    Polygon kept;
    for_each_edge(polygon, [&](Pair a, Pair b) {
      const Pair sides{side_of(from, to, a), side_of(from, to, b)};
      if (sides[0] >= 0) kept.push_back(a);
      if ((sides[0] < 0) != (sides[1] < 0))
        kept.push_back(between(a, b, sides[0] / (sides[0] - sides[1])));
    });
    polygon = kept;
  });
  return polygon;
}

bool contains(const Polygon& polygon, Pair point) {
  bool is_inside = !polygon.empty();
  for_each_edge(polygon, [&](Pair from, Pair to) { is_inside &= side_of(from, to, point) >= 0; });
  return is_inside;
}

Pair nearest_in(const Polygon& polygon, Pair point) {
  if (contains(polygon, point)) return point;
  Polygon candidates;
  for_each_edge(polygon, [&](Pair from, Pair to) {
    const Pair way{to[0] - from[0], to[1] - from[1]};
    const double share = (way[0] * (point[0] - from[0]) + way[1] * (point[1] - from[1])) /
                         std::max(way[0] * way[0] + way[1] * way[1], 1e-18);
    candidates.push_back(between(from, to, std::clamp(share, 0.0, 1.0)));
  });
  return std::ranges::min(candidates, {}, [point](Pair each) {
    return std::hypot(each[0] - point[0], each[1] - point[1]);
  });
}

double area_of(const Polygon& polygon) {
  double area = 0;
  for_each_edge(polygon, [&area](Pair from, Pair to) { area += side_of({}, from, to) / 2; });
  return area;
}

/// The last value on the way from `good` to `bad` that `is_good`, by bisection.
template <typename Test>
double limit_between(double good, double bad, Test is_good) {
  for (int step = 0; step < 24; ++step) {
    const double middle = (good + bad) / 2;
    (is_good(middle) ? good : bad) = middle;
  }
  return good;
}

/// The least with which all displays reach the cube's bright faces.
double least_compression(std::span<const DisplayResponse> displays, const CommonGamut& gamut) {
  constexpr int kSteps = 4;
  constexpr double kMost = 3;        // colours at a quarter of white's brightness
  constexpr double kUnseen = 1.005;  // a drive that clips by this little
  const Matrix3 to_xyz = gamut.to_xyz();
  const Triple black = all_three(std::ranges::min(gamut.black));
  double least = 0;
  for (int index = 0; index < 3 * (kSteps + 1) * kSteps; ++index) {
    const int row = index / 3 / kSteps;
    Triple colour{1, 1.0 * row / kSteps, 1.0 * (index / 3 % kSteps) / kSteps};
    std::ranges::rotate(colour, colour.begin() + index % 3);
    const auto is_reached = [&](double compression) {
      const double scale = (1 - black[0]) / (1 + compression * (1 - std::ranges::min(colour)));
      return std::ranges::all_of(displays, [&](const DisplayResponse& display) {
        return std::ranges::max(display.drive_for(to_xyz * (black + colour * scale))) <= kUnseen;
      });
    };
    if (!is_reached(least)) least = limit_between(kMost, least, is_reached);
  }
  return least;
}

}  // namespace

double brightest_white(const DisplayResponse& display, Pair xy) {
  if (!contains(triangle_of(display.primaries()), uv_of(xy))) return 0;
  return limit_between(0, 1.1 * display.white()[1], [&](double luminance) {
    return std::ranges::max(display.drive_for(xyz_of(xy, luminance))) <= 1;
  });
}

CommonGamut find_common_gamut(std::span<const DisplayResponse> displays, Pair xy,
                              double luminance) {
  Polygon shared = triangle_of(displays.front().primaries());
  for (const DisplayResponse& display : displays)
    shared = intersection(shared, triangle_of(display.primaries()));
  CommonGamut gamut{.white = xyz_of(xy, luminance)};
  if (contains(shared, uv_of(xy))) {
    const Matrix3 wanted = transposed(adaptation(xyz_of(kD65), xyz_of(xy)) * bt709_to_xyz());
    for (std::size_t c = 0; c < 3; ++c)
      gamut.primaries.at(c) = xy_of_uv(nearest_in(shared, uv_of(xy_of(wanted.at(c)))));
  }
  if (gamut.white[1] <= 0 || area_of(triangle_of(gamut.primaries)) <= 0 ||
      !contains(triangle_of(gamut.primaries), uv_of(xy)))
    throw Error("the screens cannot all show a white of x {:.4f}, y {:.4f}", xy[0], xy[1]);
  for (const DisplayResponse& display : displays) {
    std::ranges::transform(gamut.black, inverse(gamut.to_xyz()) * display.black(),
                           gamut.black.begin(), std::ranges::max);
  }
  if (std::ranges::max(gamut.black) > kMostBlack) {
    throw Error("a white of {:.3g} cd/m² is too near the black that all can reach, {:.3g} cd/m²",
                gamut.white[1], gamut.black_luminance());
  }
  gamut.compression = least_compression(displays, gamut);
  return gamut;
}

double share_of_bt709(const Primaries& primaries) {
  return area_of(intersection(triangle_of(primaries), triangle_of(kBt709))) /
         area_of(triangle_of(kBt709));
}

}  // namespace mullion
