// An image's codes to linear BT.709, through Little CMS.
#pragma once

#include <span>
#include <vector>

#include "media/stills/metadata.h"

namespace mullion {

/// Immutable, so any thread may use it.
class Linearizer {
 public:
  /// For codes from 0 to `top`. A profile that is broken, or not for RGB or grey, counts as sRGB.
  Linearizer(const ColourTags& tags, int top);

  /// Whether 8-bit codes would come out as they do without the tags.
  [[nodiscard]] bool acts_as_srgb() const;

  /// Colours beyond BT.709 come out negative or above one.
  void convert(std::span<const Rgb<std::uint16_t>> codes, std::span<Rgb<float>> light) const;

 private:
  void transform(std::span<const Rgb<std::uint16_t>> codes, std::span<Rgb<float>> light) const;

  int top_;
  std::unique_ptr<void, void (*)(void*)> transform_;
  /// Where a profile is curves and a matrix, a colour is the sum of its channels' lights, and three
  /// lookups are many times faster than the transform.
  std::array<std::vector<Rgb<float>>, 3> by_channel_;
};

}  // namespace mullion
