// Clips made for the occasion by the ffmpeg program.
#pragma once

#include "media/clip.h"
#include "tests/support/process.h"

namespace mullion::test {

/// Runs ffmpeg in `folder`. `arguments` are split at spaces. Throws Error if it fails.
void ffmpeg(const ScratchFolder& folder, const std::string& arguments);

/// Input options for frames of 256 × 144 that show their own number, plus `first`, as stripes.
[[nodiscard]] std::string numbered_frames(std::string_view rate, int count, int first = 0);

/// On one neutral screen: of the frame's own size, or else of `size`.
[[nodiscard]] Image shown(const Frame& frame, Size size = {},
                          BackendKind backend = BackendKind::kCpu);
/// The number that numbered_frames() put into it.
[[nodiscard]] int number_in(const Frame& frame);

[[nodiscard]] Frame first_frame_of(const Path& path, const ClipOptions& options = {});

}  // namespace mullion::test
