#include "telemetry/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "support/text.h"
#include "telemetry/lateness.h"

namespace mullion {
namespace {

void add_rows(Report& report, bool names_logs) {
  const auto add = [&report](std::string label, auto cell_of) {
    std::vector<std::string>& row = report.rows.emplace_back();
    row.push_back(std::move(label));
    for (const ReportColumn& column : report.columns) row.emplace_back(cell_of(column));
  };
  const auto add_figure = [&](std::string label, double Statistics::* figure, int decimals) {
    add(std::move(label),
        [&](auto& c) { return fmt::format("{:.{}f}", c.steady.*figure, decimals); });
  };
  if (names_logs) add("log", [](auto& c) { return c.log; });
  add("back end", [](auto& c) { return name_of(c.frames.backend); });
  add("frames", [](auto& c) { return fmt::to_string(c.steady.frames); });
  add_figure("seconds", &Statistics::seconds, 2);
  add_figure("average fps", &Statistics::average_fps, 1);
  if (report.columns.size() > 1) {
    const double first = report.columns.front().steady.average_fps;
    add("against the first",
        [&](auto& c) { return fmt::format("{:.2f}x", c.steady.average_fps / first); });
  }
  add_figure("1% low fps", &Statistics::low_1_fps, 1);
  add_figure("0.1% low fps", &Statistics::low_01_fps, 1);
  add_figure("median ms", &Statistics::median_ms, 3);
  add_figure("95th percentile ms", &Statistics::p95_ms, 3);
  add_figure("99th percentile ms", &Statistics::p99_ms, 3);
  add_figure("99.9th percentile ms", &Statistics::p999_ms, 3);
  add_figure("worst ms", &Statistics::worst_ms, 3);
  const auto count_cell = [](const ReportColumn& column, std::int64_t count) {
    return column.frames.backend == BackendKind::kUnknown ? "n/a" : fmt::to_string(count);
  };
  add("missed refreshes", [&](auto& c) { return count_cell(c, c.steady.missed); });
  add("dropped content frames", [&](auto& c) { return count_cell(c, c.steady.dropped); });
  for (std::size_t late = 1; late < kLateNames.size(); ++late) {
    add(fmt::format("frames late in {}", kLateNames.at(late)),
        [&](auto& c) { return count_cell(c, c.steady.late.at(late)); });
  }
  for (std::size_t stage = 0; stage < kStages.size(); ++stage) {
    add(fmt::format("mean {} ms", kStages.at(stage).name), [stage](const ReportColumn& column) {
      const auto mean = column.steady.stage_ms.at(stage);
      return mean ? fmt::format("{:.3f}", *mean) : "n/a";
    });
  }
  add("warm-up frames, set apart", [](auto& c) { return fmt::to_string(c.warm_up.frames); });
  add("worst of those, ms", [](auto& c) {
    return c.warm_up.frames > 0 ? fmt::format("{:.3f}", c.warm_up.worst_ms) : "n/a";
  });
}

std::string fact(const Setup& setup, const std::string& name) {
  const auto found = setup.find(name);
  return found == setup.end() ? std::string() : found->second;
}

/// A run that holds its refresh rate says nothing of how much faster it could go.
void note_limit(Report& report, const ReportColumn& column, const SetupFile& setup) {
  const double rate = parse_number(fact(setup.at_start, "refresh_hz")).value_or(0);
  const std::string pacing = fact(setup.at_start, "pacing");
  const bool is_at_rate = std::abs(column.steady.median_ms * rate / 1000 - 1) < 0.05;
  if (!is_at_rate || (pacing == "uncapped" && !setup.changed.contains("pacing"))) return;
  report.notes.push_back(fmt::format(
      "{} ({}): {} at {} Hz was the limit, not the work. Compare the stage times, or record with "
      "--uncapped.",
      column.log, name_of(column.frames.backend),
      pacing == "timer" ? "the timer that stands in for vsync" : "vsync", rate));
}

void note_changes(Report& report, const RecordedRun& run, const SetupFile& setup) {
  if (const std::string why = fact(setup.at_start, "cuda_problem"); !why.empty()) {
    report.notes.push_back(fmt::format("{}: CUDA was not in use: {}.", run.name, why));
  }
  for (const auto& [name, value] : setup.changed) {
    if (name == "backend") continue;  // the columns show it
    const bool is_short = !value.contains('\n') && value != fact(setup.at_start, name);
    report.notes.push_back(fmt::format("{}: {} changed during the recording{}.", run.name, name,
                                       is_short ? ", last to " + value : ""));
  }
}

/// The first few lines of `text` that `other` lacks.
std::string lines_only_in(const std::string& text, const std::string& other) {
  constexpr std::size_t kMostLines = 4;
  const auto lines_of = [](const std::string& whole) {
    std::set<std::string> lines;
    for (const auto line : std::views::split(whole, '\n')) lines.emplace(line.begin(), line.end());
    return lines;
  };
  std::vector<std::string> only;
  std::ranges::set_difference(lines_of(text), lines_of(other), std::back_inserter(only));
  std::erase(only, "");
  std::ranges::transform(only, only.begin(), shortened);
  if (only.size() > kMostLines) {
    only.resize(kMostLines);
    only.emplace_back("...");
  }
  return only.empty() ? "the default" : fmt::format("{}", fmt::join(only, "; "));
}

void note_differences(Report& report, const RecordedRun& first, const RecordedRun& run) {
  if (!first.setup || !run.setup) return;
  for (const auto& [name, value] : run.setup->at_start) {
    const std::string other = fact(first.setup->at_start, name);
    if (value == other || name == "backend" || name == "cuda_problem") continue;
    report.notes.push_back(fmt::format("The set-ups differ in {}: {} has {}, and {} has {}.", name,
                                       first.name, lines_only_in(other, value), run.name,
                                       lines_only_in(value, other)));
  }
}

std::vector<std::string> list_late_frames(const RecordedRun& run) {
  std::vector<std::string> lines;
  std::size_t count = 0;
  double seconds = 0;
  for (const FrameRecord& frame : run.frames) {
    seconds += frame.frametime_ms / 1000.0;
    if (frame.late == Late::kNothing || ++count > kMostLateFrames) continue;
    lines.push_back(
        fmt::format("frame {} at {:.2f} s, {}", frame.frame, seconds, describe_lateness(frame)));
  }
  if (count > lines.size())
    lines.push_back(fmt::format("and {} more, in the log's late column", count - lines.size()));
  return lines;
}

}  // namespace

Report make_report(std::span<const RecordedRun> runs) {
  Report report;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RecordedRun& run = runs[index];
    for (BackendFrames& frames : split_by_backend(run.frames)) {
      const Statistics steady = summarise(frames.steady);
      const Statistics warm_up = summarise(frames.warm_up);
      report.columns.push_back({index, run.name, std::move(frames), steady, warm_up});
      if (run.setup) note_limit(report, report.columns.back(), *run.setup);
    }
    if (run.setup) {
      note_changes(report, run, *run.setup);
    } else {
      report.notes.push_back(fmt::format(
          "{} has no set-up file beside it, so its wall and pacing are unknown.", run.name));
    }
    note_differences(report, runs.front(), run);
    report.late_frames.push_back(list_late_frames(run));
  }
  add_rows(report, runs.size() > 1);
  return report;
}

std::string to_text(const Report& report) {
  std::string text = to_text(report.rows);
  if (!report.notes.empty()) text += '\n';
  for (const std::string& note : report.notes) text += printable(note) + '\n';
  for (std::size_t run = 0; run < report.late_frames.size(); ++run) {
    constexpr std::size_t kMostShown = 20;
    const std::span lines(report.late_frames[run]);
    if (lines.empty()) continue;
    const std::string& log = std::ranges::find(report.columns, run, &ReportColumn::run)->log;
    text += fmt::format("\nLate frames of {}:\n  {}\n", printable(log),
                        fmt::join(lines.first(std::min(lines.size(), kMostShown)), "\n  "));
    if (lines.size() > kMostShown) text += "  ... and more, which report --html lists\n";
  }
  return text;
}

}  // namespace mullion
