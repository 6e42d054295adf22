// Times all that a frame goes through, short of a display's refresh. An OpenGL context must
// be current.
#pragma once

#include "display/display.h"
#include "speed/workload.h"
#include "telemetry/statistics.h"

namespace mullion::speed {

/// From the frame in host memory until its textures are written.
[[nodiscard]] double milliseconds_into_textures(Backend& backend, const Workload& workload);

/// A fresh upload, the kernel into textures, and drawing those into off-screen targets of the same
/// sizes, on a thread of its own as a window's would be.
[[nodiscard]] Statistics time_whole_frames(Display& display, Backend& backend,
                                           const Workload& workload);

}  // namespace mullion::speed
