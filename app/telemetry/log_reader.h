// Reads frame logs: Mullion's own, MangoHud's, and either after a trip through a spreadsheet.
#pragma once

#include <optional>
#include <vector>

#include "telemetry/frame_record.h"
#include "telemetry/setup.h"

namespace mullion {

struct RecordedRun {
  std::string name;
  std::vector<FrameRecord> frames;  // never empty
  std::optional<SetupFile> setup;
};

/// With the set-up beside it, where there is one. Throws Error, with the line where there is one.
[[nodiscard]] RecordedRun read_log(const Path& path);

}  // namespace mullion
