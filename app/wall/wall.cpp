#include "wall/wall.h"

#include <set>

#include "support/error.h"
#include "support/text.h"
#include "wall/warp.h"

namespace mullion {
namespace {

std::optional<Conflict> conflict_within(const Screen& screen, std::size_t index) {
  const auto conflict = [&](std::string_view key, const std::string& cause) {
    return Conflict{index, key, fmt::format("the {} of screen \"{}\" {}", key, screen.name, cause)};
  };
  if (!is_convex(pinned_corners(screen)))
    return conflict("corners", "cross over, or make a hollow shape");
  if (uncropped(screen).width() < 1 || uncropped(screen).height() < 1)
    return conflict("crop", "leaves nothing of its picture");
  if (!screen.mesh.empty() && screen.mesh.size() != 2 * screen.mesh_points.area()) {
    return conflict("mesh", fmt::format("has {} numbers, and its mesh_points need {}",
                                        screen.mesh.size(), 2 * screen.mesh_points.area()));
  }
  return std::nullopt;
}

}  // namespace

bool is_name(const std::string& name) {
  constexpr std::size_t kMaxBytes = 200;  // it has to fit in a file's name
  return !name.empty() && name.size() <= kMaxBytes && name != "all" && name != "wall" &&
         name.find_first_of("/.") == std::string::npos && name == printable(name) && is_utf8(name);
}

std::string default_screen_name(std::size_t index) {
  return std::to_string(index + 1);
}

Wall make_grid(Size grid, Size resolution, double bezel) {
  if (grid.area() > kMaxScreens) {
    throw Error("a wall has at most {} screens, and a {}x{} grid has {}", kMaxScreens, grid.width,
                grid.height, grid.area());
  }
  if (resolution.width > kMaxSide || resolution.height > kMaxSide) {
    throw Error("a screen has at most {} pixels a side, not {}x{}", kMaxSide, resolution.width,
                resolution.height);
  }
  Wall wall;
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      const Pair position{column * (resolution.width + bezel), row * (resolution.height + bezel)};
      wall.screens.push_back({.name = default_screen_name(wall.screens.size()),
                              .resolution = resolution,
                              .position = position});
    }
  }
  if (const auto conflict = find_conflict(wall)) throw Error("{}", conflict->message);
  return wall;
}

std::optional<Conflict> find_conflict(const Wall& wall) {
  std::set<std::string_view> names;
  std::size_t pixels = 0;
  if (wall.screens.size() > kMaxScreens)
    return Conflict{kMaxScreens, "", fmt::format("a wall has at most {} screens", kMaxScreens)};
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const Screen& screen = wall.screens[index];
    if (!names.insert(screen.name).second) {
      return Conflict{index, "name", fmt::format("two screens are named \"{}\"", screen.name)};
    }
    if (screen.size.has_value() != wall.screens.front().size.has_value()) {
      const Screen& without = screen.size ? wall.screens.front() : screen;
      return Conflict{index, "size",
                      fmt::format("size must be given for all screens or none, and screen \"{}\" "
                                  "has none",
                                  without.name)};
    }
    if (auto conflict = conflict_within(screen, index)) return conflict;
    pixels += screen.resolution.area();
    if (pixels > kMaxWallPixels) {
      return Conflict{index, "resolution",
                      fmt::format("a wall has at most {} pixels in all", kMaxWallPixels)};
    }
  }
  return std::nullopt;
}

}  // namespace mullion
