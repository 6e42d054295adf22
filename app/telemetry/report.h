// What one or more frame logs say, as a table with notes.
#pragma once

#include <string>
#include <vector>

#include "support/page.h"
#include "telemetry/log_reader.h"
#include "telemetry/statistics.h"

namespace mullion {

/// One back end in one log.
struct ReportColumn {
  std::size_t run;
  std::string log;
  BackendFrames frames;
  Statistics steady;
  Statistics warm_up;
};

inline constexpr std::size_t kMostLateFrames = 10000;

struct Report {
  std::vector<ReportColumn> columns;
  TextTable rows;
  std::vector<std::string> notes;  // what a reader must know before comparing
  /// A line for each of the first kMostLateFrames of each log, warm-up included.
  std::vector<std::vector<std::string>> late_frames;
};

[[nodiscard]] Report make_report(std::span<const RecordedRun> runs);

[[nodiscard]] std::string to_text(const Report& report);

/// One page with plots, which needs no other file and runs no script.
[[nodiscard]] std::string to_html(const Report& report, std::span<const RecordedRun> runs);

}  // namespace mullion
