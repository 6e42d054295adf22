// The panel's part in matching: the run in the background, its report, and the two guides.
#pragma once

#include <future>

#include "match/looks.h"
#include "match/match_report.h"
#include "media/patterns.h"

namespace mullion::ui {

class Workspace;

enum class Guide : std::uint8_t { kNone, kTypedReadings, kByEye };

struct Matching {
  std::future<MatchReport> running;
  std::optional<MatchReport> report;
  Wall reported;        // as that match left it
  std::string problem;  // why the last run failed
  bool shows_report = false;
  bool previews_measured = false;
  Looks looks;

  Guide guide = Guide::kNone;
  std::size_t step = 0;
  std::string reference;  // the name of the screen that the others are matched to by eye
};

/// Empty where a match can start.
[[nodiscard]] std::string why_no_match(const Workspace& workspace);
void start_match(Workspace& workspace);
/// Once a frame: takes in a finished match as one edit, and keeps the looks up to date.
void update_matching(Workspace& workspace);

void draw_match_tab(Workspace& workspace);
/// Above the wall, while it has simulated panels.
void draw_simulation_bar(Workspace& workspace);
void draw_match_report(Workspace& workspace);

/// Both take the tab's place.
void draw_typed_readings_guide(Workspace& workspace);
void draw_by_eye_guide(Workspace& workspace);
void end_guide(Workspace& workspace);

}  // namespace mullion::ui
