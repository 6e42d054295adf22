#include "render/bake.h"
#include "support/error.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mullion {
namespace {

constexpr double kMidGrey = 0.18;

/// Below this, a neighbour's weight is under 4e-9: a ten-thousandth of the darkest code.
constexpr double kLeastSigma = 0.16;

Filter bake_filter(const Screen& screen) {
  const bool sharpens = screen.blur == 0 && screen.sharpen > 0;
  const double sigma = sharpens ? 1 : screen.blur;
  if (sigma < kLeastSigma) return {};
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  const double falloff = -std::numbers::log2e / (2 * sigma * sigma);
  double sum = 0;
  for (int tap = -radius; tap <= radius; ++tap) sum += std::exp2(falloff * tap * tap);
  return {radius, narrow(1 / sum), narrow(falloff), sharpens ? narrow(screen.sharpen) : 0};
}

double code_range_of(const Screen& screen, bool has_10_bits) {
  const int unit = has_10_bits ? 4 : 1;
  return screen.range == SignalRange::kLimited ? 219 * unit : 256 * unit - 1;
}

Encoding bake_encoding(const Screen& screen, bool has_10_bits) {
  Encoding encoding =
      encoding_for(PowerCurve::of(screen.transfer), code_range_of(screen, has_10_bits));
  if (screen.range == SignalRange::kLimited) encoding.black = has_10_bits ? 64 : 16;
  encoding.has_10_bits = has_10_bits;
  return encoding;
}

bool changes_nothing(const ScreenConstants& baked, const Screen& screen) {
  return baked.steps() == Steps::kPlain && baked.filter.radius == 0 &&
         baked.trim.gain == Trim{}.gain && baked.trim.offset == Trim{}.offset &&
         screen.transfer == Transfer(Curve::kSrgb);
}

/// Where two screens' lines coincide, their colours add up to a third.
Wall tinted(Wall wall) {
  constexpr std::array<Triple, 5> kTints{
      {{0, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 0, 0}, {0.2, 0.4, 1}}};
  wall = applied(wall, copy_calibration({}, wall, ~ScreenSet()));
  std::size_t index = 0;
  for (Screen& screen : wall.screens) {
    screen.gain = kTints.at(index++ % kTints.size());
    screen.blend = false;
  }
  return wall;
}

/// A stretch of one of the wall's axes.
struct Interval {
  double start;
  double length;  // negative where it runs left or up

  [[nodiscard]] Interval reversed() const { return {start + length, -length}; }
};

/// How one of a screen's axes lies on the content.
struct Axis {
  AxisMap map;
  int texels;       // after any shrinking
  bool is_aligned;  // every pixel falls on a texel
  int first_lit;
  int end_lit;
};

/// `squeeze` is how much a warp shrinks the picture along this axis.
Axis place_axis(Interval screen, int pixels, double squeeze, Interval content, int texels) {
  // Sizes in millimetres rarely divide exactly, and such a wall is still meant to be 1:1.
  constexpr double kSlack = 1.0 / 1024;
  const double pixels_across_content = std::abs(content.length / screen.length) * pixels * squeeze;
  texels = static_cast<int>(std::clamp(pixels_across_content + kSlack, 1.0, 1.0 * texels));

  const double texels_per_unit = texels / content.length;
  double scale = screen.length / pixels * texels_per_unit;
  const double edge = (screen.start - content.start) * texels_per_unit;  // of pixel 0, in texels
  double offset = edge + scale / 2 - 0.5;
  const auto first_centre_from = [&](double texel) {
    return static_cast<int>(std::clamp(std::ceil((texel - edge) / scale - 0.5), 0.0, 1.0 * pixels));
  };
  const auto [first, end] = std::minmax({first_centre_from(0), first_centre_from(texels)});

  const double misfit =
      std::abs(std::abs(scale) - 1) * pixels + std::abs(offset - std::round(offset));
  const bool is_aligned = misfit < kSlack && std::abs(offset) < 0x1p24;
  if (is_aligned) {
    scale = std::round(scale);
    offset = std::round(offset);
  }
  return {{narrow(scale), narrow(offset)}, texels, is_aligned, first, end};
}

/// The content as it lies on the wall.
struct Picture {
  Interval x;
  Interval y;
  Size texels;  // along those two
  bool is_transposed;
};

/// By the mean of two opposite edges. Up to a fifth hardly aliases, and is not worth a prefilter.
Pair squeeze_of(const Screen& screen) {
  constexpr double kHarmless = 0.8;
  const auto [a, b, c, d] = pinned_corners(screen);
  const auto length = [](Pair from, Pair to) {
    return std::hypot(to[0] - from[0], to[1] - from[1]);
  };
  return {std::min(1.0, (length(a, b) + length(d, c)) / 2 / screen.resolution.width / kHarmless),
          std::min(1.0, (length(a, d) + length(b, c)) / 2 / screen.resolution.height / kHarmless)};
}

/// Returns the size at which the screen samples the content.
Size place_screen(ScreenConstants& baked, const Screen& screen, const Rect& hung, Picture picture,
                  Scaler scaler) {
  Interval along_row{hung.left, hung.width};
  Interval along_column{hung.top, hung.height};
  if (screen.is_turned_sideways()) {
    std::swap(along_row, along_column);
    std::swap(picture.x, picture.y);
    std::swap(picture.texels.width, picture.texels.height);
  }
  const std::array<bool, 2> reversals = Hanging(screen, hung).reversals();
  if (reversals[0]) along_row = along_row.reversed();
  if (reversals[1]) along_column = along_column.reversed();

  const Pair squeeze = squeeze_of(screen);
  const Axis x =
      place_axis(along_row, baked.size.width, squeeze[0], picture.x, picture.texels.width);
  const Axis y =
      place_axis(along_column, baked.size.height, squeeze[1], picture.y, picture.texels.height);
  const bool transposed = screen.is_turned_sideways() != picture.is_transposed;
  const bool warps = is_warped(screen);
  if (x.is_aligned && y.is_aligned && !warps) {
    scaler = transposed || x.map.scale < 0 || y.map.scale < 0 ? Scaler::kBilinear : Scaler::kNone;
  }
  baked.placement = {x.map, y.map, transposed, scaler, warps};
  const PixelRect kept = uncropped(screen);
  baked.lit = {std::max(x.first_lit, kept.left), std::max(y.first_lit, kept.top),
               std::min(x.end_lit, kept.right), std::min(y.end_lit, kept.bottom)};
  if (baked.lit.width() <= 0 || baked.lit.height() <= 0)
    baked.lit = {1, 1, 0, 0};  // covers no part of any pixel
  if (warps) {
    if (baked.lit != kept) baked.clear = {};
  } else if (baked.lit != PixelRect{0, 0, baked.size.width, baked.size.height}) {
    baked.clear = baked.clear.cut_to(baked.lit);
  }
  return transposed ? Size{y.texels, x.texels} : Size{x.texels, y.texels};
}

Picture fit_picture(Size content, const Geometry& geometry, const Rect& bounds, Fit fit) {
  const Orientation& turn = geometry.orientation;
  Pair shape{content.width * geometry.pixel_aspect, 1.0 * content.height};
  if (turn.transposes) {
    std::swap(shape[0], shape[1]);
    std::swap(content.width, content.height);
  }
  const Rect rect = fit_into(bounds, shape[0], shape[1], geometry.fills_wall ? Fit::kStretch : fit);
  const Interval x{rect.left, rect.width};
  const Interval y{rect.top, rect.height};
  return {turn.flips_x ? x.reversed() : x, turn.flips_y ? y.reversed() : y, content,
          turn.transposes};
}

}  // namespace

/// Contrast, gamma, lift and white come to white · (lift + (1 − lift) · pivot · x^exponent).
Trim bake_trim(const Screen& screen) {
  const Triple balance = white_balance(screen.temperature, screen.tint);
  Triple exponent_less_one{};
  Triple gain{};
  Triple offset{};
  for (std::size_t c = 0; c < 3; ++c) {
    const double white = balance[c] * screen.gain[c] * screen.brightness;
    const double pivot = std::pow(kMidGrey, (1 - screen.contrast) / screen.gamma[c]);
    exponent_less_one[c] = screen.contrast / screen.gamma[c] - 1;
    gain[c] = white * (1 - screen.lift[c]) * pivot;
    offset[c] = white * screen.lift[c];
  }
  return {.saturates = screen.saturation != 1,
          .powers = exponent_less_one != Triple{},
          .saturation = narrow(screen.saturation),
          .exponent_less_one = narrow(exponent_less_one),
          .gain = narrow(gain),
          .offset = narrow(offset)};
}

BakedWall::BakedWall(const Wall& wall, const BakeOptions& options, const BakedWall* previous)
    : wall_(options.tints_screens ? tinted(wall) : wall),
      options_(options),
      layout_(lay_out(wall)),
      files_(previous != nullptr ? &previous->files_ : nullptr),
      projections_(previous != nullptr
                       ? bake_projections(wall_, previous->wall_, previous->projections_, files_)
                       : bake_projections(wall_, {}, {}, files_)) {
  for (std::size_t index = 0; index < wall_.screens.size(); ++index) {
    try {
      if (!options_.elsewhere[index]) bake_screen(index, previous);
    } catch (const Error& error) {
      throw Error("screen {}: {}", wall_.screens[index].name, error.what());
    }
  }
}

template <typename T>
const T* BakedWall::keep(const Table& table) {
  if (table.bytes) tables_.push_back(table);
  return static_cast<const T*>(table.bytes.get());
}

void BakedWall::bake_screen(std::size_t index, const BakedWall* previous) {
  const std::size_t picture = screens_.size();
  screens_.push_back(index);
  const Screen& screen = wall_.screens[index];
  const BakedProjection& projection = projections_[index];
  const bool was_baked = previous != nullptr && picture < previous->gradings_.size();
  const BakedGrading& grading = gradings_.emplace_back(bake_grading(
      wall_, screen,
      {code_range_of(screen, options_.has_10_bits), options_.straight_ramps[index],
       projection.uplift.own ? std::optional(projection.uplift.wall_black) : std::nullopt,
       projection.uniformity.middle_gain},
      was_baked ? &previous->gradings_[picture] : nullptr, files_));
  resolutions_.push_back(screen.resolution);
  ScreenConstants& baked = unplaced_.emplace_back(
      ScreenConstants{.size = screen.resolution,
                      .filter = bake_filter(screen),
                      .trim = bake_trim(screen),
                      .dimmer = narrow(wall_.dimmer),
                      .clear = projection.clear,
                      .encoding = bake_encoding(screen, options_.has_10_bits),
                      .tables = {.projection = keep<Projection>(projection.projection),
                                 .mesh = keep<float>(projection.mesh.table)}});
  if (options_.muted[index]) {
    baked.trim = {.gain = {0, 0, 0}};
    return;
  }
  Tables& tables = baked.tables;
  tables.mask = keep<float>(projection.mask.table);
  tables.uniformity = keep<float>(projection.uniformity.gains.table);
  tables.uplift = keep<float>(projection.uplift.field.table);
  tables.grading = keep<Grading>(grading.grading);
  tables.lut_curves = keep<float>(grading.lut_curves);
  tables.lut_lattice = keep<Node>(grading.lut_lattice);
  if (grading.display) {
    tables.display_curves = keep<float>(grading.display->curves);
    tables.display_residual = keep<Node>(grading.display->residual);
  }
  baked.encoding.dither = wall_.dither && !changes_nothing(baked, screen);
}

void BakedWall::place(Size content, const Geometry& geometry, RenderPlan& plan) const {
  const Picture picture = fit_picture(content, geometry, layout_.bounds, wall_.fit);
  const Scaler scaler = wall_.scaler == Scaling::kBicubic ? Scaler::kBicubic : Scaler::kBilinear;
  plan.screens = unplaced_;
  plan.tables = tables_;
  plan.sources.clear();
  for (std::size_t each = 0; each < screens_.size(); ++each) {
    const std::size_t index = screens_[each];
    ScreenConstants& screen = plan.screens[each];
    const Size sampled =
        place_screen(screen, wall_.screens[index], layout_.screens[index], picture, scaler);
    const auto source = std::ranges::find(plan.sources, sampled);
    screen.placement.source = static_cast<std::uint8_t>(source - plan.sources.begin());
    if (source == plan.sources.end()) plan.sources.push_back(sampled);
  }
}

}  // namespace mullion
