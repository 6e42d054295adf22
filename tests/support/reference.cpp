#include "tests/support/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tests/support/reference_projection.h"

namespace mullion::test {
namespace {

constexpr double kPositionSlack = 1.0 / 256;
constexpr double kSubtractionSlack = 0.002;
constexpr Triple kLuminance{0.2126, 0.7152, 0.0722};

double encode(double light, const Transfer& transfer) {
  light = std::clamp(light, 0.0, 1.0);
  if (const auto* gamma = std::get_if<double>(&transfer)) return 255 * std::pow(light, 1 / *gamma);
  if (std::get<Curve>(transfer) == Curve::kBt1886) return 255 * std::pow(light, 1 / 2.4);
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
}

double signed_power(double x, double exponent) {
  return std::copysign(std::pow(std::abs(x), exponent), x);
}

Box fit_content(const std::vector<Box>& boxes, const ReferenceContent& stored, Fit fit) {
  struct {
    double width, height;
  } content{stored.size().width * stored.geometry.pixel_aspect, 1.0 * stored.size().height};
  if (stored.geometry.orientation.transposes) std::swap(content.width, content.height);
  Bounds x{boxes[0].x, boxes[0].x};
  Bounds y{boxes[0].y, boxes[0].y};
  for (const Box& box : boxes) {
    x = {std::min(x.low, box.x), std::max(x.high, box.x + box.width)};
    y = {std::min(y.low, box.y), std::max(y.high, box.y + box.height)};
  }
  double across = (x.high - x.low) / content.width;
  double down = (y.high - y.low) / content.height;
  if (fit == Fit::kContain) across = down = std::min(across, down);
  if (fit == Fit::kCover) across = down = std::max(across, down);
  const Pair size{across * content.width, down * content.height};
  return {(x.low + x.high - size[0]) / 2, (y.low + y.high - size[1]) / 2, size[0], size[1]};
}

class ScreenReference {
 public:
  ScreenReference(const ReferenceContent& content, const Wall& wall, std::size_t index)
      : content_(content),
        screen_(wall.screens[index]),
        projection_(wall, index),
        picture_(fit_content(hang(wall), content, wall.fit)),
        scaling_(wall.scaler),
        dimmer_(wall.dimmer),
        balance_(white_balance(screen_.temperature, screen_.tint)),
        sharpen_(screen_.blur == 0 ? screen_.sharpen : 0) {
    shrink_to_fit();
    const double sigma = sharpen_ > 0 ? 1 : screen_.blur;
    radius_ = sigma < 0.16 ? 0 : static_cast<int>(std::ceil(3 * sigma));
    double sum = 0;
    for (int d = -radius_; d <= radius_; ++d) {
      sum += weights_.emplace_back(d == 0 ? 1 : std::exp(-d * d / (2 * sigma * sigma)));
    }
    for (double& weight : weights_) weight /= sum;
    const Pair first = place({0.5, 0.5});
    const Pair next = place({1.5, 1.5});
    is_one_to_one_ =
        !projection_.warps() &&
        std::hypot(std::remainder(first[0] - 0.5, 1), std::remainder(first[1] - 0.5, 1)) +
                std::hypot(next[0] - first[0] - 1, next[1] - first[1] - 1) <
            1e-9;
    blur_sideways();

    const bool is_projected = projection_.warps() || projection_.blends();
    const Screen untouched;
    const auto settings = [](const Screen& s) {
      return std::tie(s.transfer, s.range, s.brightness, s.contrast, s.saturation, s.gain, s.gamma,
                      s.lift, s.temperature, s.tint);
    };
    dithers_ = wall.dither && (settings(screen_) != settings(untouched) || radius_ > 0 ||
                               is_projected || dimmer_ != 1);
  }

  /// Within one code of the unrounded value, or a right rounding of light within the slack.
  [[nodiscard]] Light allowed_codes(int x, int y) const {
    const Light tight = trimmed(x, y, 0);
    const Light loose = trimmed(x, y, kSubtractionSlack * (1 + sharpen_));
    const Bounds lit = coverage(x, y);
    const Bounds blend = share(x, y);
    const bool is_limited = screen_.range == SignalRange::kLimited;
    const double black = is_limited ? 16 : 0;
    Light allowed;
    for (std::size_t c = 0; c < 3; ++c) {
      const auto code = [&](double light, double covered, double shared) {
        light = std::clamp(light, 0.0, 1.0) * dimmer_ * covered *
                std::pow(shared, 1 / screen_.blend_gamma[c]);
        return black + encode(light, screen_.transfer) * (is_limited ? 219.0 / 255 : 1) +
               dither(x, y);
      };
      allowed[c] = {std::min(code(tight[c].low, lit.low, blend.low) - 1,
                             code(loose[c].low, lit.low, blend.low) - 0.5),
                    std::max(code(tight[c].high, lit.high, blend.high) + 1,
                             code(loose[c].high, lit.high, blend.high) + 0.5)};
      if (lit.high == 0) allowed[c] = {black, black};
    }
    return allowed;
  }

 private:
  /// Step 1, to content coordinates in which texel centres are at +0.5.
  [[nodiscard]] Pair place(Pair in_picture) const {
    const Pair on_wall = projection_.on_wall(in_picture);
    Pair share{(on_wall[0] - picture_.x) / picture_.width,
               (on_wall[1] - picture_.y) / picture_.height};
    const Orientation& turn = content_.geometry.orientation;
    if (turn.flips_x) share[0] = 1 - share[0];
    if (turn.flips_y) share[1] = 1 - share[1];
    if (turn.transposes) std::swap(share[0], share[1]);
    return {share[0] * content_.size().width, share[1] * content_.size().height};
  }

  /// Prepare: until a step of one pixel is no more than one texel.
  void shrink_to_fit() {
    const auto fitted = [this](std::size_t axis, int texels) {
      // A corner pin counts too, as far as it shrinks the mean of two opposite edges beyond 0.8.
      const bool is_along_rows = (axis == 0) != rows_run_along_y();
      const double length = is_along_rows ? screen_.resolution.width : screen_.resolution.height;
      const auto edge = [&](std::size_t from, std::size_t to) {
        const Pair moved{screen_.corners[2 * to] - screen_.corners[2 * from],
                         screen_.corners[2 * to + 1] - screen_.corners[2 * from + 1]};
        return is_along_rows ? std::hypot(length + moved[0], moved[1])
                             : std::hypot(moved[0], length + moved[1]);
      };
      const double squeeze =
          std::min(1.0, (is_along_rows ? edge(0, 1) + edge(3, 2) : edge(0, 3) + edge(1, 2)) / 2 /
                            length / 0.8);
      const double step = std::abs(place({1.5, 1.5})[axis] - place({0.5, 0.5})[axis]);
      return static_cast<int>(std::clamp(squeeze * texels / step + 1.0 / 1024, 1.0, 1.0 * texels));
    };
    const Size size{fitted(0, content_.size().width), fitted(1, content_.size().height)};
    content_subtracts_ = content_.yuv || size != content_.size();
    if (size != content_.size()) content_ = content_.shrunk_to(size);
  }

  /// Step 2.
  [[nodiscard]] Light sample(int x, int y) const {
    Pair at = place(projection_.to_picture(x, y));
    if (is_one_to_one_) at = {std::floor(at[0]) + 0.5, std::floor(at[1]) + 0.5};
    return content_.sample(at, is_one_to_one_ ? 0 : kPositionSlack, scaling_, rows_run_along_y());
  }

  [[nodiscard]] bool rows_run_along_y() const {
    return (screen_.rotation % 180 != 0) != content_.geometry.orientation.transposes;
  }

  /// The weighted sum of `weights_.size()` values from `first`, `stride` apart.
  [[nodiscard]] Light weigh(const Light* first, std::size_t stride) const {
    Light sum{};
    for (std::size_t tap = 0; tap < weights_.size(); ++tap) {
      for (std::size_t c = 0; c < 3; ++c) sum[c] = sum[c] + first[tap * stride][c] * weights_[tap];
    }
    return sum;
  }

  void blur_sideways() {
    const auto [width, height] = screen_.resolution;
    for (int y = -radius_; y < height + radius_; ++y) {
      std::vector<Light> row;
      for (int x = -radius_; x < width + radius_; ++x) row.push_back(sample(x, y));
      for (int x = 0; x < width; ++x) sideways_.push_back(weigh(row.data() + x, 1));
    }
  }

  /// Steps 3 and 4. Each step that subtracts may be off by `slack`.
  [[nodiscard]] Light trimmed(int x, int y, double slack) const {
    const int width = screen_.resolution.width;
    Light light =
        weigh(sideways_.data() + std::ptrdiff_t{y} * width + x, static_cast<std::size_t>(width));
    if (sharpen_ > 0) {
      const Light centre = sample(x, y);
      for (std::size_t c = 0; c < 3; ++c)
        light[c] = centre[c] * (1 + sharpen_) + light[c] * -sharpen_;
    }
    const bool subtracts = content_subtracts_ || sharpen_ > 0 || screen_.saturation > 1;
    Light result;
    for (std::size_t c = 0; c < 3; ++c) {
      Bounds value = subtracts ? Bounds{-slack, slack} : Bounds{};
      for (std::size_t from = 0; from < 3; ++from) {
        const double share =
            (1 - screen_.saturation) * kLuminance[from] + (from == c ? screen_.saturation : 0);
        value = value + light[from] * share;
      }
      const auto rest = [&](double v, double error) {
        v = 0.18 * signed_power(v / 0.18, screen_.contrast);
        v = signed_power(v, 1 / screen_.gamma[c]);
        v = v + screen_.lift[c] * (1 - v) + (screen_.lift[c] < 0 && !subtracts ? error : 0);
        return v * balance_[c] * screen_.gain[c] * screen_.brightness;
      };
      result[c] = {rest(value.low, -slack), rest(value.high, slack)};
    }
    return result;
  }

  /// Step 5: how much of the pixel shows the content. That is the picture's pixels whose centres
  /// lie on the content and are not cropped; one on the content's very edge may count either way.
  [[nodiscard]] Bounds coverage(int x, int y) const {
    const Pair at = projection_.to_picture(x, y);
    const auto along = [&](std::size_t axis, double doubt) {
      const std::size_t of_content = (axis == 1) != rows_run_along_y() ? 1 : 0;
      const double pixels = axis == 0 ? screen_.resolution.width : screen_.resolution.height;
      const double origin = place({0, 0})[of_content];
      const double step = place({1, 1})[of_content] - origin;
      const double texels = of_content == 0 ? content_.size().width : content_.size().height;
      const auto [from, to] = std::minmax({-origin / step, (texels - origin) / step});
      const double first = std::max(screen_.crop[axis], std::ceil(from - 0.5 - 1e-6 * doubt));
      const double end =
          std::min(pixels - screen_.crop[axis + 2], std::ceil(to - 0.5 + 1e-6 * doubt));
      const double slack = projection_.warps() ? kPositionSlack * doubt : 0;
      return end <= first
                 ? 0
                 : std::clamp(std::min(at[axis] - first, end - at[axis]) + 0.5 + slack, 0.0, 1.0);
    };
    return {along(0, -1) * along(1, -1), along(0, 1) * along(1, 1)};
  }

  [[nodiscard]] Bounds share(int x, int y) const {
    const Pair at = projection_.to_picture(x, y);
    Bounds bounds{1, 0};
    for (const double right : {-kPositionSlack, 0.0, kPositionSlack}) {
      for (const double down : {-kPositionSlack, 0.0, kPositionSlack}) {
        const double value = projection_.blend_share({at[0] + right, at[1] + down});
        bounds = {std::min(bounds.low, value), std::max(bounds.high, value)};
      }
    }
    return bounds;
  }

  /// Step 7, in codes.
  [[nodiscard]] double dither(int x, int y) const {
    const std::uint32_t phase =
        static_cast<std::uint32_t>(x) * 3242174889U + static_cast<std::uint32_t>(y) * 2447445413U;
    return dithers_ ? ((phase >> 26U) + 0.5) / 64 - 0.5 : 0;
  }

  ReferenceContent content_;
  const Screen& screen_;
  ReferenceProjection projection_;
  Box picture_;
  Scaling scaling_;
  double dimmer_;
  Triple balance_;
  double sharpen_;
  int radius_ = 0;
  bool dithers_ = false;
  bool is_one_to_one_ = false;      // then positions get no slack
  bool content_subtracts_ = false;  // in a matrix, or a filter with negative weights
  std::vector<double> weights_;
  std::vector<Light> sideways_;
};

}  // namespace

Reference::Reference(const ReferenceContent& content, const Wall& wall, std::size_t screen)
    : name_(wall.screens[screen].name), size_(wall.screens[screen].resolution) {
  const ScreenReference steps(content, wall, screen);
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      for (const Bounds& codes : steps.allowed_codes(x, y))
        allowed_.push_back({codes.low, codes.high});
    }
  }
}

std::string Reference::check(const Image& output) const {
  if (output.size() != size_) return "the output has the wrong size";
  auto allowed = allowed_.begin();
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      const Rgba8 pixel = output.row(y)[x];
      if ((pixel & kOpaque) != kOpaque) return fmt::format("({}, {}) is not opaque", x, y);
      for (int channel = 0; channel < 3; ++channel) {
        const auto [low, high] = *allowed++;
        const int code = channel_of(pixel, channel);
        if (code >= low && code <= high) continue;
        return fmt::format("screen {} ({}, {}) channel {} is {}, outside {:.3f} to {:.3f}", name_,
                           x, y, channel, code, low, high);
      }
    }
  }
  return {};
}

}  // namespace mullion::test
