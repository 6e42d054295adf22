#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/arguments.h"
#include "display/display.h"
#include "render/backend_pair.h"
#include "speed/gpu_timer.h"
#include "speed/whole_frame.h"
#include "support/error.h"
#include "support/log.h"
#include "support/page.h"
#include "wall/arrange.h"

namespace mullion::cli {
namespace {

using namespace speed;

std::string in_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 0.01 ? 4 : value < 1 ? 3 : value < 10 ? 2 : 1);
}

void print_table(std::string_view title, const TextTable& table) {
  fmt::print("\n{}\n\n{}", title, to_text(table));
  std::fflush(stdout);
}

/// The same wall with about so many pixels in all, or as many as its longest side allows.
Wall scaled_to(Wall wall, double wanted_pixels) {
  double factor = std::sqrt(wanted_pixels / static_cast<double>(pixels_of(wall)));
  for (const Screen& screen : wall.screens)
    factor = std::min(factor,
                      1.0 * kMaxSide / std::max(screen.resolution.width, screen.resolution.height));
  wall = pinned_down(std::move(wall));
  for (Screen& screen : wall.screens) {
    const auto pixels = [factor](int count) {
      return std::clamp(static_cast<int>(std::ceil(count * factor - 1e-6)), 1, kMaxSide);
    };
    screen.resolution = {pixels(screen.resolution.width), pixels(screen.resolution.height)};
    for (const std::span<double> lengths :
         {std::span<double>(screen.corners), std::span<double>(screen.mesh),
          std::span<double>(screen.crop)}) {
      for (double& length : lengths) length = std::trunc(length * factor);
    }
  }
  return wall;
}

void time_kernels(const Wall& wall, BackendPair& backends) {
  const Size size = best_content_size(wall);
  const auto rgba = make_frame(size, Format::kRgba8, Pixels::kPicture);
  std::vector<std::pair<std::string, Workload>> cases{{"The wall as it is", {wall, rgba}}};
  for (const int radius : {8, 32})
    cases.emplace_back(fmt::format("Blur of radius {}", radius),
                       Workload(applied(wall, {blur_of_radius(radius)}), rgba));
  cases.emplace_back("Video (NV12)",
                     Workload(wall, make_frame(size, Format::kYuv8, Pixels::kPicture)));
  const Size half{divide_up(size.width, 2), divide_up(size.height, 2)};
  cases.emplace_back("Video, enlarged twice",
                     Workload(wall, make_frame(half, Format::kYuv8, Pixels::kPicture)));

  TextTable table{{fmt::format("{}x{} content", size.width, size.height), "CPU, ms"}};
  for (const auto& [label, workload] : cases)
    table.push_back({label, in_digits(milliseconds_on(backends.cpu(), workload))});
  const std::size_t pixels = pixels_of(wall);
#ifdef MULLION_HAS_CUDA
  if (backends.cuda() != nullptr) {
    const double copy = gpu_copy_milliseconds(pixels);
    table.front().insert(table.front().end(),
                         {"CUDA, ms", "Copies", "Unfused, ms", "Fusion gains"});
    for (std::size_t index = 0; index < cases.size(); ++index) {
      const double fused = gpu_milliseconds(cases[index].second, Launches::kFused);
      auto& row = table[index + 1];
      row.insert(row.end(), {in_digits(fused), in_digits(fused / copy)});
      try {
        const double stepwise = gpu_milliseconds(cases[index].second, Launches::kStepwise);
        row.insert(row.end(), {in_digits(stepwise), fmt::format("{:.1f}×", stepwise / fused)});
      } catch (const std::runtime_error& error) {  // it needs nine times the memory
        log::warning("the unfused steps cannot run: {}", error.what());
      }
    }
    print_table(fmt::format("Pixel work alone. A copy of the wall's pixels on the card takes {} "
                            "ms. \"Unfused\" is the same\n"
                            "formulas as one plain launch per step per screen, without shared "
                            "tiles or tensor cores.",
                            in_digits(copy)),
                table);
    return;
  }
#endif
  const std::vector<Rgba8> from(pixels, kOpaque);
  std::vector<Rgba8> to(pixels);
  const double copy = milliseconds_for([&] { std::ranges::copy(from, to.begin()); });
  print_table(fmt::format("Pixel work alone. A copy of the wall's pixels on one core takes {} ms.",
                          in_digits(copy)),
              table);
}

void time_sizes(const Wall& wall, BackendPair& backends, bool has_textures) {
  const auto time_on = has_textures ? milliseconds_into_textures : milliseconds_on;
  TextTable table{{"Content", "Megapixels out"}};
  for (const char* cpu : {"CPU, ms", "Radius 8: CPU, ms"}) {
    table.front().emplace_back(cpu);
    if (backends.cuda() != nullptr)
      table.front().insert(table.front().end(), {"CUDA, ms", "Faster"});
  }
  Wall last;
  for (const int width : {64, 160, 320, 640, 1280, 1920, 3840, 7680}) {
    const Wall scaled = scaled_to(wall, width * (width * 9.0 / 16));
    if (std::exchange(last, scaled) == scaled) continue;
    const Size size = best_content_size(scaled);
    const auto frame = make_frame(size, Format::kRgba8, Pixels::kPicture);
    auto& row = table.emplace_back(1, fmt::format("{}x{}", size.width, size.height));
    row.push_back(in_digits(static_cast<double>(pixels_of(scaled)) / 1e6));
    for (const Workload& workload :
         {Workload(scaled, frame), Workload(applied(scaled, {blur_of_radius(8)}), frame)}) {
      const double cpu = time_on(backends.cpu(), workload);
      row.push_back(in_digits(cpu));
      if (backends.cuda() == nullptr) continue;
      const double cuda = time_on(*backends.cuda(), workload);
      row.insert(row.end(), {in_digits(cuda), fmt::format("{} {:.1f}×", cuda < cpu ? "CUDA" : "CPU",
                                                          std::max(cpu / cuda, cuda / cpu))});
    }
  }
  print_table(
      fmt::format("The wall at other sizes, until its pictures are in {}, so with transfers.",
                  has_textures ? "OpenGL textures" : "main memory"),
      table);
}

void time_frames(const Wall& wall, Display& display, Backend& backend) {
  TextTable table{{"Content", "Frames a second", "Median, ms", "99%, ms"}};
  for (const auto& [label, format] :
       {std::pair("RGBA", Format::kRgba8), std::pair("NV12", Format::kYuv8)}) {
    const Statistics times = time_whole_frames(
        display, backend, {wall, make_frame(best_content_size(wall), format, Pixels::kPicture)});
    table.push_back(
        {label, in_digits(times.average_fps), in_digits(times.median_ms), in_digits(times.p99_ms)});
  }
  print_table(fmt::format("Whole frames, each one new and drawn off screen ({}; {}).",
                          backend.info().device, backend.info().route),
              table);
}

}  // namespace

int bench(const WallArguments& arguments) {
  const Document document = open_wall(arguments, standard_wall());
  std::optional<Display> display;
  std::optional<CurrentContext> context;
  try {
    context.emplace(display.emplace().output_context());
  } catch (const Error& error) {
    log::detail("whole frames are not timed, since there is {}", error.what());
  }
  BackendPair::Factory make_cuda;
  if (arguments.backend != BackendChoice::kCpu)
    make_cuda = [&context] {
      return make_cuda_backend(context ? TextureRoute::kInterop : TextureRoute::kNone);
    };
  BackendPair backends(arguments.backend, make_cuda);
  fmt::print("CPU: {}\nCUDA: {}\n", backends.cpu().info().device,
             backends.cuda() != nullptr ? backends.cuda()->info().device : "not used");
  time_kernels(document.wall(), backends);
  time_sizes(document.wall(), backends, context.has_value());
  if (display) time_frames(document.wall(), *display, backends.nearest_to(BackendKind::kCuda));
  return kSuccess;
}

}  // namespace mullion::cli
