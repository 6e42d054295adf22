// Frame rate, frame times, stages, the GPU's readings, and the switches that affect them.
#pragma once

#include "telemetry/statistics.h"
#include "ui/workspace.h"

namespace mullion::ui {

class PerformanceView {
 public:
  /// Fills the current window.
  void draw(Workspace& workspace);

 private:
  /// Numbers change a few times a second, so that they can be read.
  void refresh_figures(const FrameHistory& history);

  std::vector<FrameRecord> frames_;  // the last few seconds
  Statistics recent_;                // of the last half second
  double low_fps_ = 0;
  std::int64_t missed_ = 0;
  std::string late_frames_;
  Instant refreshed_;
};

}  // namespace mullion::ui
