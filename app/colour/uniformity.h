// How a screen's white varies across it, and the gains that even it out.
#pragma once

#include <vector>

#include "colour/colorimetry.h"
#include "kernels/image.h"
#include "support/files.h"

namespace mullion {

inline constexpr int kMaxUniformitySide = 64;

class Uniformity {
 public:
  /// `light` is linear BT.709 at the middles of equal cells, in reading order as the audience sees
  /// the screen. Throws Error where it is too uneven to be a white screen.
  Uniformity(Size cells, std::vector<Triple> light);
  /// From a table with columns for the row, the column and the colour. Throws Error.
  [[nodiscard]] static Uniformity read_table(const Path& path);

  /// At shares of the screen's width and height. None is above one.
  [[nodiscard]] Triple gain_at(Pair place) const;
  /// The gain of all three channels in the middle, where a display is measured.
  [[nodiscard]] double middle_gain() const { return middle_gain_; }

 private:
  [[nodiscard]] Triple light_at(Pair place) const;

  Size cells_;
  std::vector<Triple> light_;
  Triple middle_light_{};
  double middle_gain_ = 1;
};

}  // namespace mullion
