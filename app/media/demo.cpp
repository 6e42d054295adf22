// Balloons over a lake at dusk. Whatever is costly is drawn once, so that a frame is little more
// than copying and leaves the cores to the CPU back end. Lengths are in picture heights.
#include "media/demo.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "media/paint.h"

namespace mullion {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr double kHorizon = 0.68;
constexpr Rgba8 kHaze = rgba8(255, 170, 120);

struct Ridge {
  double peak;   // how far it rises above the horizon
  double speed;  // heights a second
  Rgba8 colour;
  double haze;  // at its foot
};

constexpr std::array kRidges{
    Ridge{0.30, 0.006, rgba8(150, 84, 138), 0.75}, Ridge{0.22, 0.012, rgba8(96, 56, 122), 0.5},
    Ridge{0.14, 0.022, rgba8(52, 38, 92), 0.3}, Ridge{0.07, 0.040, rgba8(18, 20, 48), 0.1}};

struct Balloon {
  double start;  // share of the way across
  double altitude;
  double radius;
  std::array<Rgba8, 2> stripes;
};

constexpr std::array kBalloons{
    Balloon{0.86, 0.22, 0.022, {rgba8(250, 235, 215), rgba8(60, 170, 110)}},
    Balloon{0.10, 0.36, 0.034, {rgba8(255, 205, 70), rgba8(40, 100, 200)}},
    Balloon{0.62, 0.17, 0.052, {rgba8(250, 240, 225), rgba8(20, 170, 190)}},
    Balloon{0.28, 0.26, 0.095, {rgba8(255, 200, 60), rgba8(225, 50, 55)}}};

/// From 0 to 1, and the same for the same seed.
double noise(std::int64_t seed) {
  auto bits = static_cast<std::uint64_t>(seed + 1) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ bits >> 31U) * 0xd6e8feb86659fd93ULL;
  return static_cast<double>((bits ^ bits >> 29U) >> 11U) * 0x1p-53;
}

/// A mountain profile from 0 to 1: straight slopes between random points, at six scales.
double profile(double x, std::int64_t seed) {
  double height = 0;
  double share = 0.55;
  for (int octave = 0; octave < 6; ++octave, x *= 2.13, share *= 0.46) {
    const auto point = static_cast<std::int64_t>(x);
    const std::int64_t key = point * 64 + seed * 8 + octave;
    height += share * std::lerp(noise(key), noise(key + 64), x - static_cast<double>(point));
  }
  return height;
}

Image paint_sky(Size size, int rows) {
  constexpr std::array kStops{rgba8(14, 22, 66),    rgba8(44, 52, 122),   rgba8(130, 76, 150),
                              rgba8(240, 116, 118), rgba8(255, 186, 110), rgba8(255, 214, 140)};
  constexpr double kSunRadius = 0.075;
  const double unit = size.height;
  Image sky({size.width, rows});
  for (int y = 0; y < rows; ++y) {
    const double along = (kStops.size() - 1.0) * y / rows;
    const auto stop = static_cast<std::size_t>(along);
    for (int x = 0; x < size.width; ++x) {
      const double grain = noise(std::int64_t{y} * size.width + x);  // hides banding, places stars
      const double dx = (x - 0.66 * size.width) / unit;
      const double dy = y / unit - 0.385;
      const double off_sun = std::sqrt(dx * dx + dy * dy) - kSunRadius;
      Rgba8 colour = mix(kStops.at(stop), kStops.at(stop + 1),
                         along - static_cast<double>(stop) + (grain - 0.5) / 50);
      if (grain > 0.9994) colour = mix(colour, grey(255), (grain - 0.9994) * 900 * (1.8 - along));
      colour = mix(colour, rgba8(255, 206, 140), 0.8 * std::exp(-7 * off_sun) + grain / 200);
      sky.row(y)[x] = mix(colour, rgba8(255, 246, 214), 0.5 - off_sun * unit);
    }
  }
  return sky;
}

/// A balloon's picture, with its coverage as alpha. It is 2 radii wide and 3 tall, plus a border.
Image paint_balloon(const Balloon& balloon, double radius) {
  Image sprite({static_cast<int>(2 * radius) + 4, static_cast<int>(3 * radius) + 4});
  for (int y = 0; y < sprite.size().height; ++y) {
    const double v = (y - 1.5) / radius - 1;  // -1 at the crown, 1.4 at the mouth
    const double half_width =
        v < 0.5 ? std::sqrt(std::max(1 - v * v, 1e-9)) : std::lerp(0.866, 0.2, (v - 0.5) / 0.9);
    for (int x = 0; x < sprite.size().width; ++x) {
      const double u = (x - 1.5) / radius - 1;
      const double inside = v < 0.5 ? 1 - std::hypot(u, v) : half_width - std::abs(u);
      const double envelope = std::min(inside, 1.4 - v);
      const double basket = std::min(0.13 - std::abs(u), 0.09 - std::abs(v - 1.72));
      const double ropes = std::min(0.008 - std::abs(std::abs(u) - 0.19 + 0.3 * (v - 1.4)),
                                    0.13 - std::abs(v - 1.52));
      const double longitude = std::asin(std::clamp(u / half_width, -1.0, 1.0));
      const double stripe = 0.5 + std::cos(longitude * 8) * radius * half_width / 10;
      Rgba8 colour = mix(balloon.stripes[0], balloon.stripes[1], stripe);
      colour = mix(colour, rgba8(36, 24, 72), 0.22 - 0.3 * u + 0.14 * v);
      if (v > 1.4) colour = rgba8(52, 32, 36);
      const double coverage =
          std::clamp(std::max({envelope, basket, ropes}) * radius + 0.5, 0.0, 1.0);
      sprite.row(y)[x] = (colour & ~kOpaque) | static_cast<Rgba8>(coverage * 255) << 24U;
    }
  }
  return sprite;
}

class Demo final : public Animation {
 public:
  Demo(Size size, double frames_per_second)
      : Animation(frames_per_second),
        size_(size),
        horizon_(static_cast<int>(kHorizon * size.height)) {}

 private:
  void draw(Frame& frame) override {
    if (sprites_.empty()) prepare();
    const double seconds = frame.time;
    Image& image = frame.canvas(size_);
    std::ranges::copy(sky_.pixels(), image.row(0));
    for (std::size_t index = 0; index < kRidges.size(); ++index) draw_ridge(image, index, seconds);
    for (std::size_t index = 0; index < kBalloons.size(); ++index)
      draw_balloon(image, index, seconds);
    draw_lake(image, seconds);
  }

  void prepare() {
    sky_ = paint_sky(size_, horizon_);
    crest_.resize(static_cast<std::size_t>(size_.width));
    for (const Balloon& balloon : kBalloons) {
      sprites_.push_back(paint_balloon(balloon, balloon.radius * size_.height));
    }
  }

  void draw_ridge(Image& image, std::size_t index, double seconds) {
    const Ridge& ridge = kRidges.at(index);
    const double unit = size_.height;
    const auto colour_at = [&](double y) {
      return mix(ridge.colour, kHaze, ridge.haze * (1 - (horizon_ - y) / (ridge.peak * unit)));
    };
    int highest = horizon_;
    for (int x = 0; x < size_.width; ++x) {
      const double along = (x / unit + ridge.speed * seconds) * 1.1 / std::sqrt(ridge.peak);
      const double top = horizon_ - 1 - ridge.peak * unit * profile(along, static_cast<int>(index));
      const int y = std::max(0, static_cast<int>(top));
      image.row(y)[x] = mix(image.row(y)[x], colour_at(y), y + 1 - top);
      crest_[static_cast<std::size_t>(x)] = y;
      highest = std::min(highest, y);
    }
    const std::span<const int> crest = crest_;
    for (int y = highest; y < horizon_; ++y) {
      const Rgba8 colour = colour_at(y);
      Rgba8* row = image.row(y);
      for (std::size_t x = 0; x < crest.size(); ++x) row[x] = y > crest[x] ? colour : row[x];
    }
  }

  /// At a fraction of a pixel, so that slow drift does not step.
  void draw_balloon(Image& image, std::size_t index, double seconds) const {
    const Balloon& balloon = kBalloons.at(index);
    const Image& sprite = sprites_[index];
    const auto [width, height] = sprite.size();
    const double route = size_.width + width;
    const double flown = 0.6 * balloon.radius * size_.height * seconds;
    const double bob = 0.3 * balloon.radius * std::sin(kTurn * (seconds / 11 + balloon.start));
    const double exact_left = std::fmod(balloon.start * route + flown, route) - width;
    const double exact_top = (balloon.altitude + bob - balloon.radius) * size_.height;
    const int left = static_cast<int>(std::floor(exact_left));
    const int top = static_cast<int>(std::floor(exact_top));
    for (int y = std::max(1, -top); y < std::min(height, horizon_ - top); ++y) {
      for (int x = std::max(1, -left); x < std::min(width, size_.width - left); ++x) {
        Rgba8& pixel = image.row(top + y)[left + x];
        const auto over = [pixel](Rgba8 texel) {
          return mix(pixel, texel, (texel >> 24U) / 255.0);
        };
        const auto along = [&](const Rgba8* row) {
          return mix(over(row[x]), over(row[x - 1]), exact_left - left);
        };
        if ((sprite.row(y)[x] | sprite.row(y - 1)[x - 1]) >> 24U == 0) continue;
        pixel = mix(along(sprite.row(y)), along(sprite.row(y - 1)), exact_top - top);
      }
    }
  }

  /// The picture above, mirrored, rippled and darkened.
  void draw_lake(Image& image, double seconds) const {
    const int width = size_.width;
    const int rows = size_.height - horizon_;
    for (int row = 0; row < rows; ++row) {
      const double near = 1.0 * row / rows;
      const double phase = 46 / (near + 0.3) + 1.7 * seconds;
      const double ripple = near * size_.height * (std::sin(phase) + 0.5 * std::sin(2.3 * phase));
      const int shift = std::clamp(static_cast<int>(0.008 * ripple), -width, width);
      const int mirrored = horizon_ - 1 - static_cast<int>(1.55 * row + 0.003 * ripple);
      const Rgba8* above = image.row(std::clamp(mirrored, 0, horizon_ - 1));
      Rgba8* water = image.row(horizon_ + row);
      const auto darken = [](Rgba8 colour) {
        return colour - (colour >> 3U & 0x1f1f1fU) - (colour >> 4U & 0x0f0f07U) + 0x060200U;
      };
      const int first = std::max(-shift, 0);
      const int end = std::min(width - shift, width);
      std::fill(water, water + first, darken(above[0]));
      std::transform(above + first + shift, above + end + shift, water + first, darken);
      std::fill(water + end, water + width, darken(above[width - 1]));
    }
  }

  Size size_;
  int horizon_;
  Image sky_;
  std::vector<Image> sprites_;
  std::vector<int> crest_;  // for each column, the row where the ridge being drawn starts
};

}  // namespace

std::unique_ptr<Clip> make_demo(const Layout& layout, double frames_per_second) {
  const double aspect = std::clamp(layout.bounds.width / layout.bounds.height, 0.1, 30.0);
  // At the wall's own size where that is small, so that nothing has to be scaled.
  const double height =
      std::clamp(layout.bounds.height * layout.density, 64.0, std::sqrt(2.2e6 / aspect));
  const Size size{static_cast<int>(std::lround(height * aspect)),
                  static_cast<int>(std::lround(height))};
  return std::make_unique<Demo>(size, frames_per_second);
}

}  // namespace mullion
