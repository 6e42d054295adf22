#include "render/colour_probe.h"

#include "colour/samples.h"
#include "kernels/cpu/cpu_kernel.h"
#include "kernels/cpu/prepare.h"
#include "render/bake.h"
#include "support/signature.h"

namespace mullion {
namespace {

constexpr std::size_t kProbeWidth = 1024;

ContentBuffer as_content(std::span<const Triple> codes, Size size) {
  ContentBuffer content;
  content.reshape({.format = Format::kLinear, .size = size}, std::pmr::get_default_resource());
  std::vector<float> light(kProbeWidth);
  for (int plane = 0; plane < 3; ++plane) {
    std::size_t index = 0;
    for (int y = 0; y < size.height; ++y) {
      for (float& each : light) {
        const Triple& code = codes[std::min(index++, codes.size() - 1)];
        each = narrow(kSrgbCurve.light(code.at(static_cast<std::size_t>(plane))));
      }
      cpu::store_halves(light.data(), size.width, content.row(plane, y));
    }
  }
  return content;
}

/// Upright, at 1:1, and the same all over.
Screen flattened(const Screen& screen, Size resolution) {
  Wall wall{.screens = {screen}};
  for (const Parameter& parameter : parameters()) {
    const Group group = parameter.group;
    if (parameter.member.scope == Scope::kScreen &&
        (group == Group::kWarp || group == Group::kBlend || group == Group::kDetail))
      parameter.member.set(wall, 0, parameter.default_value().value_or(false));
  }
  Screen& flat = wall.screens.front();
  flat.resolution = resolution;
  flat.size.reset();
  flat.rotation = 0;
  flat.flip = Flip::kNone;
  flat.range = SignalRange::kFull;
  flat.uniformity.clear();
  return flat;
}

}  // namespace

std::vector<Triple> signals_for(Wall wall, std::size_t screen, std::span<const Triple> codes) {
  const Size size{kProbeWidth, divide_up(static_cast<int>(codes.size()), kProbeWidth)};
  const bool is_limited = wall.screens[screen].range == SignalRange::kLimited;
  wall.screens = {flattened(wall.screens[screen], size)};
  wall.dither = false;
  wall.dimmer = 1;
  const BakedWall baked(wall, {.has_10_bits = true});
  RenderPlan plan;
  baked.place(size, {}, plan);
  const ContentBuffer content = as_content(codes, size);
  Image packed(size);
  cpu::render({&content.view(), 1}, plan.screens, {&packed, 1});

  std::vector<Triple> signals;
  for (const Rgba8 pixel : packed.pixels().first(codes.size())) {
    const auto channel = [&](unsigned shift) {
      const double signal = (pixel >> shift & 1023U) / 1023.0;
      return is_limited ? (16 + 219 * signal) / 255 : signal;
    };
    signals.push_back({channel(0), channel(10), channel(20)});
  }
  return signals;
}

std::string export_cube(const Wall& wall, std::size_t screen, int side) {
  CubeTable lattice{.size = side};
  for (const auto& [r, g, b] : signals_for(wall, screen, lattice_codes(side)))
    lattice.rows.push_back({narrow(r), narrow(g), narrow(b)});
  return sign_text(format_cube(lattice, kExportTitlePrefix + wall.screens[screen].name));
}

}  // namespace mullion
