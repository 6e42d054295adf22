#include "media/stills/raster.h"

#include <algorithm>
#include <vector>

#include "kernels/cpu/prepare.h"
#include "media/stills/linearizer.h"
#include "support/error.h"
#include "wall/wall.h"

namespace mullion {
namespace {

constexpr std::size_t kMaxFramePixels = std::size_t{1} << 27U;
/// The blur's half floats have room for four times white.
constexpr float kMaxLight = 3.9F;

/// Alpha scales the codes, as in the programs that people make such pictures with.
template <typename Sample>
Rgb<std::uint16_t> over_black(const Sample* rgba) {
  constexpr unsigned kTop = std::numeric_limits<Sample>::max();
  const auto scaled = [alpha = unsigned{rgba[3]}](unsigned code) {
    return static_cast<std::uint16_t>((code * alpha + kTop / 2) / kTop);
  };
  return {scaled(rgba[0]), scaled(rgba[1]), scaled(rgba[2])};
}

Size reduced(Size size, int factor) {
  return {divide_up(size.width, factor), divide_up(size.height, factor)};
}

int reduction_for(Size size) {
  int factor = divide_up(std::max(size.width, size.height), kMaxSide);
  while (reduced(size, factor).area() > kMaxFramePixels) ++factor;
  return factor;
}

void store_codes(const Raster& raster, Frame& frame) {
  const auto* rgba = static_cast<const std::uint8_t*>(raster.samples.get());
  for (Rgba8& pixel : frame.canvas(raster.size).pixels()) {
    const auto [red, green, blue] = over_black(rgba);
    pixel = rgba8(red, green, blue);
    rgba += 4;
  }
}

/// Each texel is the mean light of a square of `factor` pixels a side.
template <typename Sample>
void store_light(const Raster& raster, const Linearizer& linearizer, int factor, Frame& frame) {
  const Size size = reduced(raster.size, factor);
  ContentBuffer& buffer = frame.planes({.format = Format::kLinear, .size = size});
  std::vector<Rgb<std::uint16_t>> codes(static_cast<std::size_t>(raster.size.width));
  std::vector<Rgb<float>> light(codes.size());
  std::vector<float> plane(static_cast<std::size_t>(round_up(size.width, 32)));
  std::vector<Rgb<float>> sums(static_cast<std::size_t>(size.width));
  const auto* rgba = static_cast<const Sample*>(raster.samples.get());
  for (int y = 0; y < size.height; ++y) {
    const int rows = std::min(factor, raster.size.height - y * factor);
    std::ranges::fill(sums, Rgb<float>{});
    for (int row = 0; row < rows; ++row) {
      for (auto& code : codes) code = over_black(std::exchange(rgba, rgba + 4));
      linearizer.convert(codes, light);
      auto pixel = light.begin();
      for (Rgb<float>& sum : sums) {
        const auto end = pixel + std::min<std::ptrdiff_t>(factor, light.end() - pixel);
        const float share = 1 / static_cast<float>(rows * (end - pixel));
        for (; pixel != end; ++pixel)
          sum = {sum.r + share * pixel->r, sum.g + share * pixel->g, sum.b + share * pixel->b};
      }
    }
    int channel = 0;
    for (const auto member : {&Rgb<float>::r, &Rgb<float>::g, &Rgb<float>::b}) {
      std::ranges::transform(sums, plane.begin(), [member](const auto& sum) {
        return std::clamp(sum.*member, -kMaxLight, kMaxLight);
      });
      cpu::store_halves(plane.data(), size.width, buffer.row(channel++, y));
    }
  }
}

}  // namespace

void check_image_size(Size size, bool has_16_bits) {
  const std::size_t megapixels = has_16_bits ? 130 : 260;
  if (size.area() > megapixels * 1'000'000 || size.area() == 0) {
    throw Error("it is {}x{}, and an image of its depth has up to {} megapixels", size.width,
                size.height, megapixels);
  }
}

void store_as_video(const Raster& raster, VideoColour colour, Frame& frame) {
  // Y is green, and U and V are half of what blue and red differ from it by.
  constexpr float kCode = 1.0F / 65535;
  constexpr int kMiddle = 32768;
  colour.luma = kCode;
  colour.from_u = {0, 0, 2 * kCode};
  colour.from_v = {2 * kCode, 0, 0};
  colour.offset = {-2 * kCode * kMiddle, 0, -2 * kCode * kMiddle};
  colour.chroma_x = colour.chroma_y = {};
  ContentBuffer& buffer = frame.planes({Format::kYuv16, raster.size, raster.size});
  buffer.colour() = colour;
  const auto* rgba = static_cast<const std::uint16_t*>(raster.samples.get());
  for (int y = 0; y < raster.size.height; ++y) {
    const auto row = [&](int plane) {
      return reinterpret_cast<std::uint16_t*>(buffer.row(plane, y));
    };
    const std::array planes{row(0), row(1), row(2)};
    for (int x = 0; x < raster.size.width; ++x, rgba += 4) {
      const auto [red, green, blue] = over_black(rgba);
      planes[0][x] = green;
      planes[1][x] = static_cast<std::uint16_t>(kMiddle + (blue - green) / 2);
      planes[2][x] = static_cast<std::uint16_t>(kMiddle + (red - green) / 2);
    }
  }
}

void store_raster(const Raster& raster, const ColourTags& tags, Frame& frame) {
  const int factor = reduction_for(raster.size);
  if (raster.has_16_bits && tags.empty()) {
    static const Linearizer srgb({}, 65535);  // kept, since video comes this way for every frame
    store_light<std::uint16_t>(raster, srgb, factor, frame);
  } else if (raster.has_16_bits) {
    store_light<std::uint16_t>(raster, {tags, 65535}, factor, frame);
  } else if (factor == 1 && (tags.empty() || Linearizer(tags, 255).acts_as_srgb())) {
    store_codes(raster, frame);
  } else {
    store_light<std::uint8_t>(raster, {tags, 255}, factor, frame);
  }
}

}  // namespace mullion
