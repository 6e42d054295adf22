// What an image file says of its own colours and orientation, which the decoders ignore.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "media/frame.h"

namespace mullion {

/// With nothing set, sRGB.
struct ColourTags {
  std::string icc_profile;
  std::optional<double> gamma;                          // from code to light
  std::optional<std::array<double, 8>> chromaticities;  // x and y of white, red, green and blue

  [[nodiscard]] bool empty() const { return icc_profile.empty() && !gamma && !chromaticities; }
};

struct ImageMetadata {
  ColourTags colour;
  Orientation orientation;
};

/// From a whole JPEG, PNG, WebP or TIFF file. Whatever is missing or broken is left at its default.
[[nodiscard]] ImageMetadata read_metadata(std::string_view file);

}  // namespace mullion
