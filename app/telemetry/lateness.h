// Explains stutter: which stage was to blame for a missed refresh.
#pragma once

#include <span>
#include <string>

#include "telemetry/frame_record.h"

namespace mullion {

/// `recent` are the frame that missed and those just before it, since the GPU works ahead and a
/// slow job may hold up only a later one. `render_ms` is how long it took to submit, which counts
/// as processing where no stage accounts for it. Where nothing overran, the picture was ready in
/// time, so presenting it was late.
[[nodiscard]] Late blame(std::span<const FrameRecord> recent, float render_ms, float period_ms);

/// Such as "process: 2 refreshes missed, 50.0 ms between frames".
[[nodiscard]] std::string describe_lateness(const FrameRecord& frame);

}  // namespace mullion
