#include "telemetry/lateness.h"

#include <fmt/core.h>

#include <cmath>

namespace mullion {

Late blame(std::span<const FrameRecord> recent, float render_ms, float period_ms) {
  // Less than a period is enough to overrun it, since the loop has other work too.
  float worst_ms = 0.9F * period_ms;
  Late late = render_ms > worst_ms ? Late::kProcess : Late::kPresent;
  for (const FrameRecord& frame : recent) {
    const float upload = std::fmax(frame.upload_ms, 0.0F);  // which turns kNotMeasured into 0
    const float process = std::fmax(frame.process_ms, 0.0F);
    const float interop = std::fmax(frame.interop_ms, 0.0F);
    if (upload + process + interop <= worst_ms) continue;
    worst_ms = upload + process + interop;
    late = upload > process ? Late::kUpload : Late::kProcess;
    if (interop > std::fmax(upload, process)) late = Late::kPresent;
  }
  return late;
}

std::string describe_lateness(const FrameRecord& frame) {
  if (frame.missed == 0) {
    return fmt::format("{}: the content was not ready{}", name_of(frame.late),
                       frame.dropped > 0 ? fmt::format(", {} dropped", frame.dropped) : "");
  }
  return fmt::format("{}: {} {} missed, {:.1f} ms between frames", name_of(frame.late),
                     frame.missed, frame.missed == 1 ? "refresh" : "refreshes", frame.frametime_ms);
}

}  // namespace mullion
