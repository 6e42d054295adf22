#include "render/bake_uplift.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "wall/matched.h"
#include "wall/warp.h"

namespace mullion {
namespace {

constexpr int kMostCells = 640;     // on a side; a raster's edge is never sharper than that
constexpr int kOutlinePoints = 32;  // on a side

using Outline = std::vector<Pair>;

/// The edge of a screen's whole raster, on the wall.
Outline outline_on_wall(const Screen& screen, const Rect& place) {
  const Hanging hanging(screen, place);
  const Warp warp(screen);
  const std::array<Pair, 4> corners = pinned_corners({.resolution = screen.resolution});
  Outline outline;
  for (std::size_t side = 0; side < 4; ++side) {
    const Pair& from = corners.at(side);
    const Pair& to = corners.at((side + 1) % 4);
    for (int point = 0; point < kOutlinePoints; ++point) {
      const double share = 1.0 * point / kOutlinePoints;
      outline.push_back(hanging.to_wall(
          warp.to_picture({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)})));
    }
  }
  return outline;
}

/// Where a row of cells enters or leaves another screen's raster.
struct Crossing {
  int row;
  int column;
  std::size_t screen;

  auto operator<=>(const Crossing&) const = default;
};

/// A cell is inside where its middle is. `outline` is in cells.
void add_crossings(const Outline& outline, Size cells, std::size_t screen,
                   std::vector<Crossing>& crossings) {
  const auto first_from = [](double at, int count) {
    return static_cast<int>(std::clamp(std::ceil(at - 0.5), 0.0, 1.0 * count));
  };
  Pair from = outline.back();
  for (const Pair& to : outline) {
    const auto [top, bottom] = std::minmax(from[1], to[1]);
    for (int row = first_from(top, cells.height); row < first_from(bottom, cells.height); ++row) {
      const double x = std::lerp(from[0], to[0], (row + 0.5 - from[1]) / (to[1] - from[1]));
      crossings.push_back({row, first_from(x, cells.width), screen});
    }
    from = to;
  }
}

std::vector<Crossing> crossings_on(const Screen& screen, const Rect& place, Size cells,
                                   std::span<const Outline> outlines, std::size_t index) {
  const auto [width, height] = screen.resolution;
  const Hanging hanging(screen, place);
  const Warp warp(screen);
  std::vector<Crossing> crossings;
  Outline in_cells;
  for (std::size_t other = 0; other < outlines.size(); ++other) {
    if (other == index || outlines[other].empty()) continue;
    in_cells.clear();
    for (const Pair& on_wall : outlines[other]) {
      // Far outside the picture a corner pin folds over, and only the near part matters.
      const Pair at = hanging.to_picture(on_wall);
      const Pair in_raster = warp.to_raster({std::clamp(at[0], -0.5 * width, 1.5 * width),
                                             std::clamp(at[1], -0.5 * height, 1.5 * height)});
      in_cells.push_back(
          {in_raster[0] * cells.width / width, in_raster[1] * cells.height / height});
    }
    const auto [leftmost, rightmost] =
        std::ranges::minmax(in_cells, {}, [](const Pair& at) { return at[0]; });
    if (rightmost[0] > 0 && leftmost[0] < cells.width)
      add_crossings(in_cells, cells, other, crossings);
  }
  std::ranges::sort(crossings);
  return crossings;
}

Glow glow_on(const Wall& wall, const Layout& layout, std::span<const Outline> outlines,
             std::span<const std::optional<Black>> blacks, std::size_t index) {
  const auto [width, height] = wall.screens[index].resolution;
  const int cell = divide_up(std::max(width, height), kMostCells);
  Glow glow{{divide_up(width, cell), divide_up(height, cell)}};
  ScreenSet lighting = ScreenSet().set(index);
  int done = 0;
  const auto run_until = [&](int end) {
    if (end == done) return;
    Triple black{};
    for (std::size_t screen = 0; screen < blacks.size(); ++screen) {
      if (lighting[screen]) black = black + blacks[screen].value_or(Black{}).level;
    }
    glow.runs.push_back(
        {end - std::exchange(done, end), static_cast<int>(lighting.count()), black});
  };
  for (const Crossing& crossing :
       crossings_on(wall.screens[index], layout.screens[index], glow.cells, outlines, index)) {
    run_until(crossing.row * glow.cells.width + crossing.column);
    lighting.flip(crossing.screen);
  }
  run_until(glow.cells.width * glow.cells.height);
  return glow;
}

BakedField field_for(const Glow& glow, const Triple& wall_black, const Black& own,
                     Size resolution) {
  std::vector<float> planes;
  planes.reserve(3 * glow.cells.area() + kFieldPadding);
  for (std::size_t c = 0; c < 3; ++c) {
    for (const Glow::Run& run : glow.runs)
      planes.insert(planes.end(), static_cast<std::size_t>(run.length),
                    narrow((wall_black[c] - run.black[c]) / run.projectors / own.range[c]));
  }
  return make_field(stretched_over(resolution, glow.cells), std::move(planes));
}

}  // namespace

std::vector<std::optional<Black>> blacks_of(const Wall& wall, bool has_blends) {
  std::vector<std::optional<Black>> blacks;
  for (const Screen& screen : wall.screens) {
    std::optional<Black>& black = blacks.emplace_back();
    if (screen.black_level != Triple{}) {
      black = {screen.black_level,
               all_three(1) - (is_matched(screen) ? Triple{} : screen.black_level)};
    } else if (is_matched(screen) && screen.blend && has_blends) {
      const Triple measured = DisplayResponse(model_of(screen)).black();
      black = {inverse(gamut_of(wall).to_xyz()) * measured, all_three(1)};
    }
  }
  return blacks;
}

std::vector<BakedUplift> bake_uplift(const Wall& wall, const Layout& layout,
                                     std::span<const std::optional<Black>> blacks,
                                     std::span<const BakedUplift> before) {
  const auto for_each_projector = [&blacks](auto visit) {
    tbb::parallel_for(std::size_t{0}, blacks.size(), [&](std::size_t index) {
      if (const std::optional<Black>& black = blacks[index]) visit(index, *black);
    });
  };
  std::vector<Outline> outlines(blacks.size());
  for_each_projector([&](std::size_t index, const Black&) {
    outlines[index] = outline_on_wall(wall.screens[index], layout.screens[index]);
  });
  std::vector<Glow> glows(blacks.size());
  for_each_projector([&](std::size_t index, const Black&) {
    glows[index] = glow_on(wall, layout, outlines, blacks, index);
  });
  Triple brightest{};
  for (const Glow& glow : glows) {
    for (const Glow::Run& run : glow.runs)
      std::ranges::transform(brightest, run.black, brightest.begin(), std::ranges::max);
  }

  std::vector<BakedUplift> uplifts(blacks.size());
  for_each_projector([&](std::size_t index, const Black& own) {
    const Screen& screen = wall.screens[index];
    BakedUplift& uplift = uplifts[index];
    uplift = {.wall_black = brightest,
              .own = own,
              .glow = std::make_shared<const Glow>(std::move(glows[index]))};
    for (std::size_t c = 0; c < 3; ++c) {
      // A matched screen has taken black's tint off its picture already.
      const double lost = is_matched(screen) ? std::ranges::min(brightest) : brightest[c];
      uplift.room[c] = std::max(0.0, 1 - lost) / own.range[c];
    }
    if (index < before.size() && before[index].own == own &&
        before[index].wall_black == brightest && *before[index].glow == *uplift.glow) {
      uplift.field = {stretched_over(screen.resolution, uplift.glow->cells),
                      before[index].field.table};
    } else {
      uplift.field = field_for(*uplift.glow, brightest, own, screen.resolution);
    }
  });
  return uplifts;
}

}  // namespace mullion
