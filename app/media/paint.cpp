#include "media/paint.h"

#include <algorithm>
#include <cmath>

namespace mullion {
namespace {

int nearest_within(double coordinate, int limit) {
  return static_cast<int>(std::clamp(std::round(coordinate), 0.0, 1.0 * limit));
}

}  // namespace

Rgba8 mix(Rgba8 from, Rgba8 to, double share) {
  const auto weight = static_cast<Rgba8>(std::clamp(share, 0.0, 1.0) * 256);
  const auto blend = [&](Rgba8 channels) {
    return ((from & channels) * (256 - weight) + (to & channels) * weight +
            (channels & 0x808080U)) >>
               8U &
           channels;
  };
  return blend(0xff00ffU) | blend(0x00ff00U) | kOpaque;
}

void fill_rect(Image& image, const Rect& rect, Rgba8 colour) {
  const auto [width, height] = image.size();
  const int left = nearest_within(rect.left, width);
  const int right = nearest_within(rect.right(), width);
  const int bottom = nearest_within(rect.bottom(), height);
  for (int y = nearest_within(rect.top, height); y < bottom; ++y) {
    std::fill_n(image.row(y) + left, right - left, colour);
  }
}

void stroke_rect(Image& image, const Rect& rect, double thickness, Rgba8 colour) {
  fill_rect(image, {rect.left, rect.top, rect.width, thickness}, colour);
  fill_rect(image, {rect.left, rect.bottom() - thickness, rect.width, thickness}, colour);
  fill_rect(image, {rect.left, rect.top, thickness, rect.height}, colour);
  fill_rect(image, {rect.right() - thickness, rect.top, thickness, rect.height}, colour);
}

void stroke_circle(Image& image, Pair centre, double radius, double thickness, Rgba8 colour) {
  const auto [width, height] = image.size();
  const double reach = thickness / 2 + 0.5;
  const int bottom = nearest_within(centre[1] + radius + reach, height);
  for (int y = nearest_within(centre[1] - radius - reach, height); y < bottom; ++y) {
    const double dy = y + 0.5 - centre[1];
    const auto half_chord = [dy](double r) { return std::sqrt(std::max(r * r - dy * dy, 0.0)); };
    const auto paint = [&](double from, double to) {
      for (int x = nearest_within(from, width); x < nearest_within(to, width); ++x) {
        const double off_ring = std::abs(std::hypot(x + 0.5 - centre[0], dy) - radius);
        image.row(y)[x] = mix(image.row(y)[x], colour, reach - off_ring);
      }
    };
    const double outer = half_chord(radius + reach);
    const double inner = half_chord(std::max(radius - reach, 0.0));
    paint(centre[0] - outer, centre[0] - inner);
    paint(centre[0] + inner, centre[0] + outer);
  }
}

void draw_number(Image& image, unsigned number, Pair centre, double height, Rgba8 colour) {
  // On a grid of 5 × 9: top, upper right, lower right, bottom, lower left, upper left, middle.
  constexpr std::array<Rect, 7> kSegments{{{0, 0, 5, 1},
                                           {4, 0, 1, 5},
                                           {4, 4, 1, 5},
                                           {0, 8, 5, 1},
                                           {0, 4, 1, 5},
                                           {0, 0, 1, 5},
                                           {0, 4, 5, 1}}};
  constexpr std::array kLitSegments{0x3fU, 0x06U, 0x5bU, 0x4fU, 0x66U,
                                    0x6dU, 0x7dU, 0x07U, 0x7fU, 0x6fU};
  constexpr double kAdvance = 7;
  const std::string digits = std::to_string(number);
  const double unit = height / 9;
  double left = centre[0] - (kAdvance * static_cast<double>(digits.size()) - 2) * unit / 2;
  for (const char digit : digits) {
    const double start = digit == '1' ? left - 2 * unit : left;  // centres its lone stroke
    if (digit == '1') {  // a flag and a foot show which way up it is
      fill_rect(image, {left + unit, centre[1] - height / 2, 2 * unit, unit}, colour);
      fill_rect(image, {left + unit, centre[1] + height / 2 - unit, 3 * unit, unit}, colour);
    }
    unsigned lit = kLitSegments.at(static_cast<std::size_t>(digit - '0'));
    for (const Rect& segment : kSegments) {
      if ((lit & 1U) != 0) {
        fill_rect(image,
                  {start + segment.left * unit, centre[1] - height / 2 + segment.top * unit,
                   segment.width * unit, segment.height * unit},
                  colour);
      }
      lit >>= 1U;
    }
    left += kAdvance * unit;
  }
}

}  // namespace mullion
