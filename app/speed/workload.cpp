#include "speed/workload.h"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <random>

#include "support/clock.h"

namespace mullion::speed {
namespace {

/// Fills rows of `channels` interleaved samples, with values from 0 to 255 times `unit`.
template <typename Sample>
void fill(std::byte* first_row, int pitch, Size size, int channels, Pixels pixels, unsigned unit) {
  tbb::parallel_for(0, size.height, [=](int y) {
    std::minstd_rand random(static_cast<std::uint_fast32_t>(y + channels) * 2654435761U);
    auto* row = reinterpret_cast<Sample*>(first_row + std::ptrdiff_t{y} * pitch);
    for (int index = 0; index < size.width * channels; ++index) {
      const int channel = index % channels + channels;
      const int slope =
          index / channels * 100 * channel / size.width + y * 900 / channel / size.height;
      const auto wave = static_cast<unsigned>(48 + std::abs(slope % 320 - 160));
      const auto bits = static_cast<unsigned>(random() >> 8U);
      row[index] =
          static_cast<Sample>((pixels == Pixels::kNoise ? bits % 256 : wave + bits % 5) * unit);
    }
  });
}

/// BT.709 at full range, sited as in MPEG-2.
VideoColour video_colour(float code) {
  return {.luma = code,
          .from_u = {0, -0.187F * code, 1.856F * code},
          .from_v = {1.575F * code, -0.468F * code, 0},
          .offset = {-0.79F, 0.33F, -0.93F},
          .chroma_x = {0.5, 0},
          .chroma_y = {0.5, -0.25}};
}

}  // namespace

std::shared_ptr<Frame> make_frame(Size size, Format format, Pixels pixels) {
  static std::atomic<std::uint64_t> frames = 0;
  auto frame = std::make_shared<Frame>(upload_memory());
  frame->id = ++frames;
  if (format == Format::kRgba8) {
    fill<std::uint8_t>(reinterpret_cast<std::byte*>(frame->canvas(size).row(0)), 4 * size.width,
                       size, 4, pixels, 1);
    return frame;
  }
  ContentBuffer& planes =
      frame->planes({format, size, {divide_up(size.width, 2), divide_up(size.height, 2)}, true});
  const bool is_deep = format == Format::kYuv16;
  planes.colour() = video_colour(is_deep ? 1.0F / 65535 : 1.0F / 255);
  for (const int plane : {0, 1}) {
    (is_deep ? fill<std::uint16_t>
             : fill<std::uint8_t>)(planes.row(plane, 0),
                                   planes.view().pitches.at(static_cast<std::size_t>(plane)),
                                   planes.view().shape.size_of(plane), plane + 1, pixels,
                                   is_deep ? 257 : 1);
  }
  return frame;
}

Wall standard_wall(Size grid, Size screen, double bezel) {
  Wall wall = make_grid(grid, screen, bezel);
  wall.fit = Fit::kCover;
  double step = 0;
  for (Screen& each : wall.screens) {
    each.brightness = 0.95 - 0.01 * step;
    each.temperature = 6000 + 60 * step;
    each.gain = {1, 0.98 - 0.002 * step, 0.97};
    ++step;
  }
  return wall;
}

std::size_t pixels_of(const Wall& wall) {
  std::size_t pixels = 0;
  for (const Screen& screen : wall.screens) pixels += screen.resolution.area();
  return pixels;
}

Size best_content_size(const Wall& wall) {
  const Layout layout = lay_out(wall);
  const auto [left, top, width, height] = layout.bounds;
  const double density =
      std::min({layout.density, kMaxSide / std::max(width, height),
                std::sqrt(2 * static_cast<double>(pixels_of(wall)) / (width * height))});
  const auto pixels = [density](double length) {
    return std::max(1, static_cast<int>(std::lround(length * density)));
  };
  return {pixels(layout.bounds.width), pixels(layout.bounds.height)};
}

Assignment blur_of_radius(int radius) {
  return {"all", "blur", radius / 3.0 * 0.999};
}

Workload::Workload(const Wall& wall, std::shared_ptr<const Frame> content)
    : frame(std::move(content)), baked(std::make_shared<BakedWall>(wall)) {
  baked->place(frame->view().shape.size, {}, plan);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double milliseconds_for(const std::function<void()>& work) {
  work();
  std::vector<double> times;
  for (const Instant first = Clock::now(); times.size() < 5 || milliseconds_since(first) < 200;) {
    const Instant start = Clock::now();
    work();
    times.push_back(milliseconds_since(start));
  }
  return median(times);
}

double milliseconds_on(Backend& backend, const Workload& workload) {
  return milliseconds_for([&] {
    backend.render(workload.job());
    backend.pictures();
  });
}

}  // namespace mullion::speed
