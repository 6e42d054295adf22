// What a colorimeter said of one display, from any of the forms that it comes in.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "colour/samples.h"
#include "support/files.h"

namespace mullion {

inline constexpr std::size_t kMaxReadings = 20000;
inline constexpr std::size_t kMaxReadingsBytes = 32 * kMebibyte;
/// With fewer readings, every one is believed, and none can be spared to test the fit.
inline constexpr std::size_t kLeastToDoubt = 20;
inline constexpr double kMaxLuminance = 1e6;
/// Video-card curves are kept at this many even steps: red, then green, then blue.
inline constexpr std::size_t kCardCurvePoints = 256;

struct Patch {
  Triple code;  // from 0 to 1
  Triple xyz;

  bool operator==(const Patch&) const = default;
};

struct Readings {
  std::vector<Patch> patches;
  bool is_absolute = true;            // in cd/m², and not relative to white
  double stated_white_luminance = 0;  // in cd/m², where the file gives it apart from the patches
  bool is_profile = false;  // computed from a profile, so free of noise and no proof of anything
  std::vector<double> card_curves;  // those that it was measured through; empty where none bend

  /// The median of the readings of that code. Throws Error where there is none.
  [[nodiscard]] Triple median_at(const Triple& code) const;
  [[nodiscard]] Triple white() const { return median_at({1, 1, 1}); }
  void scale_white_to(double luminance);
  /// The XYZ of white less that of red, green and blue together, if those were read in full.
  [[nodiscard]] std::optional<Triple> white_beyond_primaries() const;
};

/// Black, red, green, blue and white, in the order in which they are typed.
inline constexpr std::array<Triple, 5> kBasicPatches{
    {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}}};
inline constexpr std::array<std::string_view, 5> kBasicPatchNames{"black", "red", "green", "blue",
                                                                  "white"};

/// The largest difference between two sets of video-card curves. Empty stands for straight.
[[nodiscard]] double card_curve_distance(std::span<const double> a, std::span<const double> b);
/// How far apart two gamma ramps may be and still count as the same.
inline constexpr double kSameRamp = 1.5 / 255;
/// False for a ramp that is not known.
[[nodiscard]] inline bool is_straight_ramp(std::span<const double> ramp) {
  return !ramp.empty() && card_curve_distance(ramp, {}) < kSameRamp;
}

// Each throws Error, unless the readings describe a display.
/// A .ti3, a table, or an ICC profile, told apart by their contents.
[[nodiscard]] Readings read_readings(const Path& path);
[[nodiscard]] Readings read_profile(const Path& path);
/// From the x, y and Y of each basic patch.
[[nodiscard]] Readings typed_readings(std::span<const double> numbers);

}  // namespace mullion
