#include "kernels/cpu/cpu_kernel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>

#include "kernels/cpu/render_tile.h"

namespace mullion::cpu {
namespace {

/// Short enough to give every thread several tiles, but tall against the rows of halo that each
/// tile has to sample and blur again.
int tile_height(const ScreenConstants& screen, std::size_t wall_pixels) {
  constexpr std::size_t kTilesPerThread = 8;
  const std::size_t tiles = kTilesPerThread * static_cast<std::size_t>(thread_count());
  const auto balanced = static_cast<int>(wall_pixels / kTileWidth / tiles);
  const int wanted = std::max({balanced, 8 * screen.filter.radius, 16});
  return divide_up(screen.size.height, divide_up(screen.size.height, wanted));
}

void render_screen(const ContentView& content, const ScreenConstants& screen, Image& output,
                   std::size_t wall_pixels) {
  const int height = tile_height(screen, wall_pixels);
  const int across = divide_up(screen.size.width, kTileWidth);
  const int down = divide_up(screen.size.height, height);
  tbb::parallel_for(0, across * down, [&](int index) {
    const int left = index % across * kTileWidth;
    const int top = index / across * height;
    const PixelRect area{left, top, std::min(left + kTileWidth, screen.size.width),
                         std::min(top + height, screen.size.height)};
    render_tile({&content, &screen, &output, area}, scratch_of_this_thread());
  });
}

}  // namespace

Scratch& scratch_of_this_thread() {
  thread_local const auto scratch = std::make_unique<Scratch>();
  return *scratch;
}

void render(std::span<const ContentView> sources, std::span<const ScreenConstants> screens,
            std::span<Image> outputs) {
  std::size_t wall_pixels = 0;
  for (const ScreenConstants& screen : screens) wall_pixels += screen.size.area();
  tbb::parallel_for(std::size_t{0}, screens.size(), [&](std::size_t index) {
    render_screen(sources[screens[index].placement.source], screens[index], outputs[index],
                  wall_pixels);
  });
}

int thread_count() {
  return tbb::this_task_arena::max_concurrency();
}

}  // namespace mullion::cpu
