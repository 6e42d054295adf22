#include "render/bake_uniformity.h"

#include <algorithm>

#include "colour/uniformity.h"

#include "media/playlist.h"
#include "render/light_image.h"
#include "support/error.h"
#include "wall/warp.h"

namespace mullion {
namespace {

constexpr int kPhotographCells = 24;  // on a side; more would follow moiré and noise
constexpr int kFieldCells = 64;

Uniformity read_photograph(const std::string& path) try {
  const auto [cells, planes] = read_light_image(path, {kPhotographCells, kPhotographCells});
  std::vector<Triple> light;
  for (std::size_t cell = 0; cell < cells.area(); ++cell)
    light.push_back({planes[cell], planes[cells.area() + cell], planes[2 * cells.area() + cell]});
  return {cells, std::move(light)};
} catch (const Error& error) {
  throw Error("{}: {}", path, error.what());
}

BakedUniformity bake(const Screen& screen) {
  const Uniformity uniformity = is_still(screen.uniformity)
                                    ? read_photograph(screen.uniformity)
                                    : Uniformity::read_table(screen.uniformity);
  const Hanging hanging(screen, {0, 0, 1, 1});
  const auto [width, height] = screen.resolution;
  constexpr Size kNodes{kFieldCells + 1, kFieldCells + 1};
  std::vector<float> planes(3 * kNodes.area());
  std::size_t node = 0;
  for (int y = 0; y < kNodes.height; ++y) {
    for (int x = 0; x < kNodes.width; ++x, ++node) {
      const Triple gain = uniformity.gain_at(
          hanging.to_wall({1.0 * x * width / kFieldCells, 1.0 * y * height / kFieldCells}));
      for (std::size_t c = 0; c < 3; ++c) planes[c * kNodes.area() + node] = narrow(gain[c]);
    }
  }
  const auto axis = [](int pixels) {
    return AxisMap{narrow(1.0 * kFieldCells / pixels), narrow(0.5 * kFieldCells / pixels)};
  };
  return {make_field({kNodes, axis(width), axis(height)}, std::move(planes)),
          uniformity.middle_gain()};
}

}  // namespace

BakedUniformity bake_uniformity(const Screen& screen, FileCache& files) {
  if (screen.uniformity.empty()) return {};
  const std::string purpose =
      fmt::format("uniformity {} {} {} {}", screen.resolution.width, screen.resolution.height,
                  screen.rotation, static_cast<int>(screen.flip));
  return *files.get(screen.uniformity, purpose, [&screen] { return bake(screen); });
}

}  // namespace mullion
