#include "ui/matching.h"

#include <algorithm>

#include "match/screen_readings.h"
#include "support/error.h"
#include "support/log.h"
#include "ui/workspace.h"

namespace mullion::ui {
namespace {

void take_result(Workspace& workspace) try {
  Matching& matching = workspace.matching;
  MatchReport report = matching.running.get();
  Document& document = workspace.session.document();
  document.end_step();
  document.edit(report.match.command);
  document.end_step();
  workspace.session.controls().hides_match = false;
  log::info("{}", report.summary.front());
  if (!report.notes.empty()) log::warning("{}", report.notes.front());
  matching.report = std::move(report);
  matching.reported = document.wall();
} catch (const Error& error) {
  workspace.matching.problem = error.what();
  log::error("{}", error.what());
}

}  // namespace

std::string why_no_match(const Workspace& workspace) {
  if (workspace.matching.running.valid()) return "A match is under way.";
  return std::ranges::all_of(workspace.wall().screens, &std::string::empty, source_of_readings)
             ? "No screen has readings yet."
             : "";
}

void start_match(Workspace& workspace) {
  MonitorRamps ramps;
  for (const Binding& binding : workspace.session.outputs().bindings())
    ramps.push_back(Display::gamma_ramp(binding.monitor));
  end_guide(workspace);
  workspace.matching.problem.clear();
  workspace.matching.running =
      std::async(std::launch::async, match_and_report, workspace.wall(), ramps);
}

void update_matching(Workspace& workspace) {
  Matching& matching = workspace.matching;
  if (matching.running.valid() &&
      matching.running.wait_for(Duration::zero()) == std::future_status::ready)
    take_result(workspace);
  if (workspace.tab != Tab::kMatch) end_guide(workspace);
  workspace.session.controls().overlays.looks =
      matching.looks.update(workspace.wall(), matching.previews_measured);
}

void end_guide(Workspace& workspace) {
  if (std::exchange(workspace.matching.guide, Guide::kNone) == Guide::kNone) return;
  workspace.session.controls().measured_screen.reset();
  workspace.session.controls().pattern = nullptr;
}

}  // namespace mullion::ui
