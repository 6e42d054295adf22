#include "wall/arrange.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "wall/presets.h"

namespace mullion {
namespace {

constexpr double kMillimetresPerInch = 25.4;

/// A start and a length, along one axis.
Pair extent_of(const Rect& rect, std::size_t axis) {
  return axis == 0 ? Pair{rect.left, rect.width} : Pair{rect.top, rect.height};
}

/// From one screen's end to another's start, wherever that is small enough to be a bezel or an
/// overlap. Zero is always among them.
std::vector<double> gaps_in(const Layout& layout) {
  std::vector<double> gaps{0};
  for (const Rect& a : layout.screens) {
    for (const Rect& b : layout.screens) {
      for (std::size_t axis = 0; axis < 2; ++axis) {
        const auto [start, length] = extent_of(a, axis);
        const double gap = rounded_length(extent_of(b, axis)[0] - start - length);
        if (std::abs(gap) < length / 2 && std::ranges::count(gaps, gap) == 0) gaps.push_back(gap);
      }
    }
  }
  return gaps;
}

}  // namespace

double rounded_length(double length) {
  return std::round(length * 1e4) / 1e4 + 0.0;
}

std::vector<Screen> screens_from(const WallTemplate& plan) {
  std::vector<Screen> screens = make_grid(plan.grid, plan.resolution).screens;
  // A pitch of few digits keeps every length short, and content 1:1 where overlaps are whole
  // pixels.
  const double pitch = rounded_length(plan.diagonal_inches * kMillimetresPerInch /
                                      std::hypot(plan.resolution.width, plan.resolution.height));
  Pair size{rounded_length(plan.resolution.width * pitch),
            rounded_length(plan.resolution.height * pitch)};
  if (plan.is_portrait) std::swap(size[0], size[1]);
  const auto step = [&](std::size_t axis) {
    return size[axis] + plan.bezel_mm - plan.overlap_pixels[axis] * pitch;
  };
  if (step(0) <= 0 || step(1) <= 0) throw Error("the overlap must be less than a whole picture");
  int index = 0;
  for (Screen& screen : screens) {
    const int row = index / plan.grid.width;
    screen.position = {rounded_length(index++ % plan.grid.width * step(0)),
                       rounded_length(row * step(1))};
    screen.size = size;
    screen.rotation = plan.is_portrait ? 90 : 0;
  }
  return screens;
}

Wall pinned_down(Wall wall) {
  const Layout layout = lay_out(wall);
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const Rect& place = layout.screens[index];
    Screen& screen = wall.screens[index];
    screen.position =
        screen.position.value_or(Pair{rounded_length(place.left), rounded_length(place.top)});
    screen.size = {place.width, place.height};
  }
  return wall;
}

Wall with_screen_added(Wall wall) {
  wall = pinned_down(std::move(wall));
  const Layout layout = lay_out(wall);
  const Screen& last = wall.screens.back();
  std::size_t number = wall.screens.size();
  while (std::ranges::count(wall.screens, default_screen_name(number), &Screen::name) > 0) ++number;
  // The wall's own bezel or overlap is its smallest: a larger gap is a screen not yet in place.
  std::vector<double> gaps = gaps_in(layout);
  std::ranges::sort(gaps, {}, [](double each) { return std::abs(each); });
  const double gap = gaps.size() > 1 ? gaps[1] : 0;
  wall.screens.push_back(
      {.name = default_screen_name(number),
       .resolution = last.resolution,
       .position = Pair{rounded_length(layout.bounds.right() + gap), layout.screens.back().top},
       .size = last.size,
       .rotation = last.rotation,
       .transfer = last.transfer});
  return wall;
}

Wall without_screens(Wall wall, ScreenSet removed) {
  wall = pinned_down(std::move(wall));
  std::size_t index = 0;
  std::erase_if(wall.screens, [&](const Screen&) { return removed[index++]; });
  if (wall.screens.empty()) throw Error("a wall needs at least one screen");
  prune_presets(wall);
  return wall;
}

Wall with_screen_turned(Wall wall, std::size_t screen, int rotation) {
  wall = pinned_down(std::move(wall));
  const auto [left, top, width, height] = lay_out(wall).screens[screen];
  Screen& turned = wall.screens[screen];
  if ((rotation - turned.rotation) % 180 != 0) {
    turned.position = {rounded_length(left + (width - height) / 2),
                       rounded_length(top + (height - width) / 2)};
    turned.size = {height, width};
  }
  turned.rotation = rotation;
  return wall;
}

Pair snapped_position(const Layout& layout, std::size_t moving, Pair wanted, double reach) {
  const std::vector<double> gaps = gaps_in(layout);
  Pair snapped = wanted;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double own = extent_of(layout.screens[moving], axis)[1];
    double nearest = reach;
    const auto consider = [&](double start) {
      if (std::abs(start - wanted[axis]) >= nearest) return;
      nearest = std::abs(start - wanted[axis]);
      snapped[axis] = start;
    };
    for (std::size_t index = 0; index < layout.screens.size(); ++index) {
      if (index == moving) continue;
      const auto [start, length] = extent_of(layout.screens[index], axis);
      for (const double share : {0.0, 0.5, 1.0}) consider(start + share * (length - own));
      for (const double gap : gaps) {
        consider(start + length + gap);
        consider(start - gap - own);
      }
    }
  }
  return {rounded_length(snapped[0]), rounded_length(snapped[1])};
}

}  // namespace mullion
