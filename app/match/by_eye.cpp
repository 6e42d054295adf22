#include "match/by_eye.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "colour/samples.h"
#include "render/bake.h"
#include "wall/parameters.h"

namespace mullion {
namespace {

constexpr int kGreyCode = 128;

/// What the sliders make of a grey, before it is clipped.
Triple trimmed_grey(const Trim& trim, int code) {
  const double light = kSrgbCurve.light(code / 255.0);
  const auto channel = [&](float Rgb<float>::* c) {
    return trim.gain.*c * std::pow(light, 1 + trim.exponent_less_one.*c) + trim.offset.*c;
  };
  return {channel(&Rgb<float>::r), channel(&Rgb<float>::g), channel(&Rgb<float>::b)};
}

}  // namespace

Triple gamma_keeping_grey(const Screen& before, const Triple& lift) {
  const Screen tone{.contrast = before.contrast, .gamma = before.gamma, .lift = before.lift};
  const Triple wanted = trimmed_grey(bake_trim(tone), kGreyCode);
  const Triple contrasted = trimmed_grey(bake_trim({.contrast = before.contrast}), kGreyCode);
  const Range range = find_parameter(Scope::kScreen, "gamma").range;
  Triple gamma{};
  for (std::size_t c = 0; c < 3; ++c) {
    const double unlifted = std::clamp((wanted[c] - lift[c]) / (1 - lift[c]), 1e-6, 1 - 1e-6);
    gamma[c] = std::clamp(std::log(contrasted[c]) / std::log(unlifted), range.min, range.max);
  }
  round_all(gamma, 1e5);
  return gamma;
}

std::string describe_clipping(const Screen& screen) {
  constexpr double kRounding = 1e-6;
  const Trim trim = bake_trim(screen);
  int top = 255;
  while (top > 0 && std::ranges::max(trimmed_grey(trim, top)) > 1 + kRounding) --top;
  int bottom = 0;
  while (bottom < 255 && std::ranges::min(trimmed_grey(trim, bottom + 1)) < -kRounding) ++bottom;
  if (top < 255)
    return fmt::format("White clips: codes above {} look the same. Turn it down.", top);
  if (bottom > 0)
    return fmt::format("Black clips: codes up to {} look the same. Raise the lift.", bottom);
  return "";
}

}  // namespace mullion
