#include "media/patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "media/demo.h"
#include "media/paint.h"
#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

constexpr Rgba8 kBlack = grey(0);
constexpr Rgba8 kWhite = grey(255);

/// The wall's bounds at its sharpest screen's density, or as near as the limits allow.
Size canvas_size(const Layout& layout) {
  constexpr double kMostPixels = 0x1p27;
  const auto [left, top, width, height] = layout.bounds;
  const double density = std::min({layout.density, kMaxSide / std::max(width, height),
                                   std::sqrt(kMostPixels / (width * height))});
  const auto pixels = [&](double length) {
    return std::max(1, static_cast<int>(std::lround(length * density)));
  };
  return {pixels(width), pixels(height)};
}

/// `layout` is in the image's pixels.
using Painter = void (*)(Image& image, const Layout& layout);

std::unique_ptr<Clip> paint_once(Size size, const Layout& layout, Painter paint) {
  return make_still([=](Frame& frame) {
    frame.geometry.fills_wall = true;
    std::ranges::fill(frame.canvas(size).pixels(), kBlack);
    paint(frame.image, layout.mapped_to({0, 0, 1.0 * size.width, 1.0 * size.height}));
  });
}

/// One row of pixels is enough, since the wall stretches it.
class MovingBar final : public Animation {
 public:
  MovingBar(int width, double frames_per_second) : Animation(frames_per_second), width_(width) {}

 private:
  void draw(Frame& frame) override {
    constexpr double kSecondsPerCrossing = 4;
    // Whole pixels a frame, so that any unevenness on show is the wall's own.
    const auto step = std::max(1L, std::lround(width_ / (kSecondsPerCrossing * rate())));
    const std::span<Rgba8> row = frame.canvas({width_, 1}).pixels();
    std::ranges::fill(row, kBlack);
    for (int x = 0; x <= width_ / 64; ++x) {
      row[static_cast<std::size_t>((frame.index * step + x) % width_)] = kWhite;
    }
  }

  int width_;
};

template <Painter Paint>
std::unique_ptr<Clip> still(const Layout& layout, double /*frames_per_second*/) {
  return paint_once(canvas_size(layout), layout, Paint);
}

template <Rgba8 Colour>
std::unique_ptr<Clip> field(const Layout& layout, double /*frames_per_second*/) {
  return paint_once({1, 1}, layout, [](Image& image, const Layout&) { *image.row(0) = Colour; });
}

Pair centre_of(const Rect& rect) {
  return {rect.left + rect.width / 2, rect.top + rect.height / 2};
}

/// Calls `paint(column, index)` for `count` equal columns on every screen.
template <typename Paint>
void for_each_column(const Layout& layout, unsigned count, Paint paint) {
  for (const Rect& screen : layout.screens) {
    const double width = screen.width / count;
    for (unsigned index = 0; index < count; ++index) {
      paint(Rect{screen.left + index * width, screen.top, width, screen.height}, index);
    }
  }
}

void paint_ramp(Image& image, const Layout& layout) {
  for_each_column(layout, 256,
                  [&](const Rect& column, unsigned code) { fill_rect(image, column, grey(code)); });
}

/// Each step is labelled with its code, faintly enough not to dazzle.
template <unsigned First, unsigned Step, unsigned Count>
void paint_steps(Image& image, const Layout& layout) {
  for_each_column(layout, Count, [&](const Rect& column, unsigned index) {
    const unsigned code = First + index * Step;
    fill_rect(image, column, grey(code));
    draw_number(image, code, {centre_of(column)[0], column.top + 0.92 * column.height},
                column.width / 4, grey(code < 128 ? code + 90 : code - 90));
  });
}

void paint_bars(Image& image, const Layout& layout) {
  for_each_column(layout, 8, [&](const Rect& column, unsigned index) {
    // White, yellow, cyan, green, magenta, red, blue, black.
    const auto bar = [index](unsigned on) {
      return rgba8((index & 2U) == 0 ? on : 0, index < 4 ? on : 0, (index & 1U) == 0 ? on : 0);
    };
    fill_rect(image, column, bar(255));
    fill_rect(image, {column.left, column.top, column.width, column.height * 2 / 3}, bar(191));
  });
}

/// Lines and circles across the whole wall. Returns the width of a line.
double paint_lines(Image& image, const Layout& layout, Rgba8 colour) {
  const Rect& wall = layout.bounds;
  const Pair middle = centre_of(wall);
  const double shorter = std::min(wall.width, wall.height);
  const double line = std::max(1.0, std::round(shorter / 1080));
  const double cell = std::max(4.0, std::round(shorter / 18));
  const int cells = static_cast<int>(std::max(wall.width, wall.height) / cell / 2) + 1;
  for (int index = -cells; index <= cells; ++index) {
    const double offset = index * cell - line / 2;
    fill_rect(image, {middle[0] + offset, 0, line, wall.height}, colour);
    fill_rect(image, {0, middle[1] + offset, wall.width, line}, colour);
  }
  for (const double share : {0.48, 0.24})
    stroke_circle(image, middle, share * shorter, 3 * line, kWhite);
  return line;
}

void paint_alignment(Image& image, const Layout& layout) {
  paint_lines(image, layout, kWhite);
}

void paint_grid(Image& image, const Layout& layout) {
  const double line = paint_lines(image, layout, grey(150));
  for (const Rect& screen : layout.screens) {
    const double radius = 0.35 * std::min(screen.width, screen.height);
    stroke_circle(image, centre_of(screen), radius, 2 * line, rgba8(80, 190, 255));
    stroke_rect(image, screen, line, rgba8(255, 200, 60));
  }
}

void paint_numbers(Image& image, const Layout& layout) {
  constexpr std::array kGrounds{rgba8(28, 76, 140), rgba8(140, 56, 40), rgba8(32, 108, 72),
                                rgba8(104, 56, 132), rgba8(132, 100, 24)};
  unsigned number = 0;
  for (const Rect& screen : layout.screens) {
    const double shorter = std::min(screen.width, screen.height);
    fill_rect(image, screen, kGrounds.at(number % kGrounds.size()));
    stroke_rect(image, screen, std::max(1.0, shorter / 100), kWhite);
    draw_number(image, ++number, centre_of(screen), shorter / 2, kWhite);
  }
}

std::unique_ptr<Clip> moving_bar(const Layout& layout, double frames_per_second) {
  return std::make_unique<MovingBar>(canvas_size(layout).width, frames_per_second);
}

// clang-format off
constexpr auto kPatterns = std::to_array<Pattern>({
  {"demo", "Demo", "Balloons over a lake at dusk.", make_demo},
  {"white", "White", "Match white first: brightness, temperature, tint and gain.", field<kWhite>},
  {"grey", "Grey", "Code 128. Match it second, with gamma.", field<grey(128)>},
  {"black", "Black", "Match it last, with lift.", field<kBlack>},
  {"red", "Red", "A flat field of full red.", field<rgba8(255, 0, 0)>},
  {"green", "Green", "A flat field of full green.", field<rgba8(0, 255, 0)>},
  {"blue", "Blue", "A flat field of full blue.", field<rgba8(0, 0, 255)>},
  {"ramp", "Grey ramp", "Every code, on each screen. Look for bands and colour casts.", still<paint_ramp>},
  {"steps", "Grey steps", "Sixteen even steps from black to white, on each screen.", still<paint_steps<0, 17, 16>>},
  {"near-black", "Near black", "Codes 0 to 22. Steps that merge are crushed.", still<paint_steps<0, 2, 12>>},
  {"near-white", "Near white", "Codes 233 to 255. Steps that merge are clipped.", still<paint_steps<233, 2, 12>>},
  {"bars", "Colour bars", "75% bars above 100% bars, on each screen.", still<paint_bars>},
  {"grid", "Grid and circles", "Lines should run straight across bezels, and circles stay round.", still<paint_grid>},
  {"alignment", "Alignment grid", "Each screen in its own colour, unblended. Warp until the lines in overlaps coincide.", still<paint_alignment>, true},
  {"numbers", "Screen numbers", "Each screen's place in the wall file, from 1.", still<paint_numbers>},
  {"moving-bar", "Moving bar", "Shows tearing, stutter and screens out of step.", moving_bar},
});
// clang-format on

}  // namespace

std::span<const Pattern> patterns() {
  return kPatterns;
}

const Pattern& find_pattern(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Pattern& pattern : kPatterns) {
    if (pattern.name == ascii_lower(name)) return pattern;
    names.push_back(pattern.name);
  }
  throw Error("no pattern is named \"{}\"; there are {}", name, fmt::join(names, ", "));
}

}  // namespace mullion
