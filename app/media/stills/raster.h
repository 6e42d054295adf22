// A decoded RGB picture, on its way to becoming a frame.
#pragma once

#include <cstdlib>

#include "media/stills/metadata.h"

namespace mullion {

/// Throws Error beyond what the decoders can address, or the memory budget allows.
void check_image_size(Size size, bool has_16_bits);

/// RGBA with straight alpha, tightly packed.
struct Raster {
  Size size;
  bool has_16_bits = false;
  std::unique_ptr<void, decltype(&std::free)> samples{nullptr, std::free};
};

/// Puts a 16-bit raster over black, as the planes of a YUV frame, so that video's own colour rules
/// can apply to it. It sets the matrix in `colour`, and keeps the rest.
void store_as_video(const Raster& raster, VideoColour colour, Frame& frame);

/// Puts it over black. 8-bit sRGB keeps its codes; anything else becomes linear light, through its
/// tags. A picture beyond what a frame may hold is reduced by a whole factor.
void store_raster(const Raster& raster, const ColourTags& tags, Frame& frame);

}  // namespace mullion
