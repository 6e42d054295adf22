#include "render/bake_projection.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "render/light_image.h"

#include "support/error.h"

namespace mullion {
namespace {

/// Part of one picture, as it lies in the picture of `viewer`, in the kernel's coordinates.
Edges edges_of(const PixelRect& kept, const Hanging& hanging, const Hanging& viewer) {
  const Pair a = viewer.to_picture(hanging.to_wall({1.0 * kept.left, 1.0 * kept.top}));
  const Pair b = viewer.to_picture(hanging.to_wall({1.0 * kept.right, 1.0 * kept.bottom}));
  const auto edge = [](double at) { return static_cast<float>(at - 0.5); };
  return {edge(std::min(a[0], b[0])), edge(std::min(a[1], b[1])), edge(std::max(a[0], b[0])),
          edge(std::max(a[1], b[1]))};
}

/// Less than this is the rounding of screens that are meant to touch.
bool overlap(const Edges& a, const Edges& b) {
  constexpr float kLeastPixels = 0.5F;
  return std::min(a.right, b.right) - std::max(a.left, b.left) > kLeastPixels &&
         std::min(a.bottom, b.bottom) - std::max(a.top, b.top) > kLeastPixels;
}

void find_neighbours(const Wall& wall, const Layout& layout, std::span<const PixelRect> lit,
                     std::size_t index, Projection& projection) {
  const Hanging own(wall.screens[index], layout.screens[index]);
  projection.own = edges_of(lit[index], own, own);
  for (std::size_t other = 0; other < wall.screens.size(); ++other) {
    const Screen& screen = wall.screens[other];
    if (other == index || !screen.blend || !wall.screens[index].blend) continue;
    const Edges edges = edges_of(lit[other], {screen, layout.screens[other]}, own);
    if (overlap(edges, projection.own))
      projection.neighbours.at(static_cast<std::size_t>(projection.neighbour_count++)) = edges;
  }
}

/// The picture less its crop, with a side cut off for each neighbour.
Edges unblended_part(const Projection& projection) {
  const auto area = [](const Edges& e) {
    return std::max(e.right - e.left, 0.0F) * std::max(e.bottom - e.top, 0.0F);
  };
  Edges part = projection.own;
  for (const Edges& other : std::span(projection.neighbours)
                                .first(static_cast<std::size_t>(projection.neighbour_count))) {
    const auto [left, top, right, bottom] = part;
    part = std::ranges::max({Edges{std::max(left, other.right), top, right, bottom},
                             Edges{left, std::max(top, other.bottom), right, bottom},
                             Edges{left, top, std::min(right, other.left), bottom},
                             Edges{left, top, right, std::min(bottom, other.top)}},
                            {}, area);
  }
  return part;
}

/// A rectangle of the raster that lies well within a `part` of the picture.
PixelRect raster_within(const Edges& part, const Screen& screen) {
  constexpr int kPoints = 64;
  constexpr double kMargin = 3;
  const Warp warp(screen);
  const auto [width, height] = screen.resolution;
  std::array<double, 4> inner{0, 0, 1.0 * width, 1.0 * height};
  for (int point = 0; point <= kPoints; ++point) {
    const double x = std::lerp(double{part.left}, double{part.right}, 1.0 * point / kPoints);
    const double y = std::lerp(double{part.top}, double{part.bottom}, 1.0 * point / kPoints);
    inner = {std::max(inner[0], warp.to_raster({part.left, y})[0] + kMargin),
             std::max(inner[1], warp.to_raster({x, part.top})[1] + kMargin),
             std::min(inner[2], warp.to_raster({part.right, y})[0] - kMargin),
             std::min(inner[3], warp.to_raster({x, part.bottom})[1] - kMargin)};
  }
  const auto pixel = [](double at) {
    return static_cast<int>(std::clamp(at, 0.0, 1.0 * kMaxSide));
  };
  return {pixel(inner[0]), pixel(inner[1]), pixel(inner[2]), pixel(inner[3])};
}

/// The same homography, between coordinates that are whole at pixel centres.
std::array<float, 9> between_centres(Homography m) {
  for (std::size_t row = 0; row < 9; row += 3) m.at(row + 2) += (m.at(row) + m.at(row + 1)) / 2;
  std::array<float, 9> shifted{};
  for (std::size_t index = 0; index < 9; ++index) {
    shifted.at(index) = static_cast<float>(m.at(index) - (index < 6 ? m.at(6 + index % 3) / 2 : 0));
  }
  return shifted;
}

/// What the mesh adds to the corner pin's inverse, on at most 128 cells a side.
BakedField bake_mesh(const Screen& screen) {
  if (!has_mesh(screen)) return {};
  const auto [width, height] = screen.resolution;
  const auto cell = static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(divide_up(std::max(width, height), 128))));
  const AxisMap to_nodes{1 / static_cast<float>(cell), 0};
  const Field shape{{divide_up(width, cell) + 1, divide_up(height, cell) + 1}, to_nodes, to_nodes};
  const Warp warp(screen);
  std::vector<float> planes(2 * shape.nodes.area());
  std::size_t node = 0;
  for (int y = 0; y < shape.nodes.height; ++y) {
    for (int x = 0; x < shape.nodes.width; ++x, ++node) {
      const Pair centre{x * cell + 0.5, y * cell + 0.5};
      const Pair with_mesh = warp.to_picture(centre);
      const Pair without = warp.unpinned(centre);
      planes[node] = static_cast<float>(with_mesh[0] - without[0]);
      planes[shape.nodes.area() + node] = static_cast<float>(with_mesh[1] - without[1]);
    }
  }
  return make_field(shape, std::move(planes));
}

BakedField read_mask(const Screen& screen) try {
  LightImage image = read_light_image(screen.mask, screen.resolution);
  return make_field(stretched_over(screen.resolution, image.size), std::move(image.planes));
} catch (const Error& error) {
  throw Error("the mask of screen {}, {}: {}", screen.name, screen.mask, error.what());
}

BakedField bake_mask(const Screen& screen, FileCache& files) {
  if (screen.mask.empty()) return {};
  const std::string purpose =
      fmt::format("mask {} {}", screen.resolution.width, screen.resolution.height);
  return *files.get(screen.mask, purpose, [&screen] { return read_mask(screen); });
}

bool has_same_warp(const Screen& a, const Screen& b) {
  return a.resolution == b.resolution && a.corners == b.corners && a.mesh_points == b.mesh_points &&
         a.mesh == b.mesh;
}

bool has_same_raster(const Screen& a, const Screen& b) {
  return has_same_warp(a, b) && a.rotation == b.rotation && a.flip == b.flip;
}

}  // namespace

std::vector<BakedProjection> bake_projections(const Wall& wall, const Wall& earlier,
                                              std::span<const BakedProjection> before,
                                              FileCache& files) {
  const Layout layout = lay_out(wall);
  const std::vector<std::optional<Black>> blacks = blacks_of(wall, has_blends(wall));
  std::vector<BakedUplift> uplifts(before.size());
  std::ranges::transform(before, uplifts.begin(), &BakedProjection::uplift);
  if (!std::ranges::equal(wall.screens, earlier.screens, has_same_raster) ||
      !std::ranges::equal(blacks, uplifts, {}, {}, &BakedUplift::own) || layout != lay_out(earlier))
    uplifts = bake_uplift(wall, layout, blacks, uplifts);
  std::vector<PixelRect> lit(wall.screens.size());
  std::ranges::transform(wall.screens, lit.begin(), lit_part);
  std::vector<BakedProjection> all;
  for (const Screen& screen : wall.screens) {
    const std::size_t index = all.size();
    const Screen* was = index < before.size() ? &earlier.screens[index] : nullptr;
    BakedProjection& baked = all.emplace_back();
    baked.mesh =
        was != nullptr && has_same_warp(*was, screen) ? before[index].mesh : bake_mesh(screen);
    baked.mask = bake_mask(screen, files);
    baked.uniformity = bake_uniformity(screen, files);

    baked.uplift = uplifts[index];

    const auto exponent = [&screen](std::size_t channel) {
      return static_cast<float>(1 / screen.blend_gamma.at(channel));
    };
    Projection projection{.to_picture = between_centres(Warp(screen).unpinning()),
                          .mesh = baked.mesh.shape,
                          .mask = baked.mask.shape,
                          .uniformity = baked.uniformity.gains.shape,
                          .uplift = baked.uplift.field.shape,
                          .room_above_uplift = narrow(baked.uplift.room),
                          .blend_curve = static_cast<float>(wall.blend_curve),
                          .bends_blend = screen.blend_gamma != Screen{}.blend_gamma,
                          .blend_exponent = {exponent(0), exponent(1), exponent(2)}};
    find_neighbours(wall, layout, lit, index, projection);
    if (is_warped(screen) || projection.neighbour_count > 0)
      baked.clear = raster_within(unblended_part(projection), screen);
    if (is_warped(screen) || projection.neighbour_count > 0 || baked.mask.table.bytes ||
        baked.uniformity.gains.table.bytes || baked.uplift.own) {
      baked.projection = make_table(std::vector{projection});
    }
  }
  return all;
}

bool has_blends(const Wall& wall) {
  const Layout layout = lay_out(wall);
  std::vector<PixelRect> kept(wall.screens.size());
  std::ranges::transform(wall.screens, kept.begin(), uncropped);
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    Projection projection;
    find_neighbours(wall, layout, kept, index, projection);
    if (projection.neighbour_count > 0) return true;
  }
  return false;
}

}  // namespace mullion
