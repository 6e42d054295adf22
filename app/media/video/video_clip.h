#pragma once

#include "media/clip.h"
#include "media/stills/metadata.h"
#include "media/video/location.h"

namespace mullion {

/// Anything that FFmpeg plays. Errors give the cause alone, without the location.
[[nodiscard]] std::unique_ptr<Clip> open_video(const Location& location,
                                               const ClipOptions& options);

/// For a still in a format that only FFmpeg reads. Errors as above.
void read_first_picture(const Path& path, const ColourTags& tags, Frame& frame);

}  // namespace mullion
