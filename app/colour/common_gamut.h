// The range of colours that several displays can all show.
#pragma once

#include <span>

#include "colour/display_model.h"

namespace mullion {

inline constexpr double kMostBlack = 0.5;  // as a share of white

/// An imagined display that every real one can imitate. Its linear RGB is "common RGB".
struct CommonGamut {
  Triple white{};  // XYZ
  Triple black{};  // in common RGB; a neutral one would be far brighter
  Primaries primaries{};
  /// Where white outshines the sum of the primaries, a colour is divided by
  /// 1 + compression · (its largest channel − its smallest).
  double compression = 0;

  [[nodiscard]] Matrix3 to_xyz() const { return rgb_to_xyz(primaries, white); }
  [[nodiscard]] double black_luminance() const { return (to_xyz() * black)[1]; }
};

/// The most luminance that a display has at that colour of white. Zero where it cannot show it.
[[nodiscard]] double brightest_white(const DisplayResponse& display, Pair xy);

/// As near to BT.709's as all allow, at a white of `xy` and a `luminance` that all reach. Throws
/// Error where the displays share no such white.
[[nodiscard]] CommonGamut find_common_gamut(std::span<const DisplayResponse> displays, Pair xy,
                                            double luminance);

/// How much of BT.709's triangle in u′v′ lies within these primaries', from 0 to 1.
[[nodiscard]] double share_of_bt709(const Primaries& primaries);

}  // namespace mullion
