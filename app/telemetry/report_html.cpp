#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"
#include "telemetry/report.h"

namespace mullion {
namespace {

constexpr Plot::Point kPlotSize{860, 220};

Plot milliseconds_plot(double right, double worst_ms) {
  Plot plot(kPlotSize, {0, 0}, {right, 1.05 * worst_ms});
  plot.add_y_ticks(" ms");
  return plot;
}

/// Each pixel's column spans its quickest and slowest frame, so no spike is lost in a long log.
void add_timeline(Plot& plot, std::span<const FrameRecord> frames, BackendKind backend,
                  double seconds_per_pixel) {
  double seconds = 0;
  bool joins = false;
  for (auto frame = frames.begin(); frame != frames.end();) {
    const BackendKind kind = frame->backend;
    const double end = seconds + seconds_per_pixel;
    float quickest = frame->frametime_ms;
    float slowest = quickest;
    for (; frame != frames.end() && frame->backend == kind && seconds <= end; ++frame) {
      quickest = std::min(quickest, frame->frametime_ms);
      slowest = std::max(slowest, frame->frametime_ms);
      seconds += frame->frametime_ms / 1000.0;
    }
    if (kind == backend) {
      plot.add_point({seconds, quickest}, joins);
      plot.add_point({seconds, slowest});
    }
    joins = kind == backend;
  }
}

std::string timeline(const Report& report, std::size_t run, std::span<const FrameRecord> frames) {
  const Statistics all = summarise(frames);
  Plot plot = milliseconds_plot(all.seconds, all.worst_ms);
  plot.add_x_ticks(" s");
  for (std::size_t index = 0; index < report.columns.size(); ++index) {
    const ReportColumn& column = report.columns[index];
    if (column.run != run) continue;
    add_timeline(plot, frames, column.frames.backend, all.seconds / kPlotSize[0]);
    plot.stroke(series_colour(index));
  }
  return plot.svg();
}

/// Across is the number of nines, which spreads out the slow tail where stutter shows.
std::string percentiles(const Report& report) {
  constexpr int kNines = 3;
  constexpr int kPoints = 240;
  double worst = 0;
  for (const ReportColumn& column : report.columns) worst = std::max(worst, column.steady.p999_ms);
  Plot plot = milliseconds_plot(kNines, worst);
  for (const double percent : {0.0, 50.0, 90.0, 99.0, 99.9}) {
    plot.label_x(-std::log10(1 - percent / 100), fmt::format("{}%", percent));
  }
  for (std::size_t index = 0; index < report.columns.size(); ++index) {
    const std::vector<float> times = sorted_frametimes(report.columns[index].frames.steady);
    for (int point = 0; point <= kPoints; ++point) {
      const double nines = 1.0 * kNines * point / kPoints;
      const double rank = (1 - std::pow(10, -nines)) * static_cast<double>(times.size() - 1);
      plot.add_point({nines, times[static_cast<std::size_t>(rank)]});
    }
    plot.stroke(series_colour(index));
  }
  return plot.svg();
}

std::string late_list(std::span<const std::string> lines) {
  if (lines.empty()) return "";
  std::string html = "<details><summary>Late frames</summary><ul>\n";
  for (const std::string& line : lines) html += html_element("li", line);
  return html + "</ul></details>\n";
}

std::string setup_table(const SetupFile& setup) {
  std::string html = "<details><summary>Set-up</summary><table>\n";
  for (const auto& [name, value] : setup.at_start) {
    html += fmt::format("<tr><th>{}</th><td><pre>{}</pre></td></tr>\n", escape_html(name),
                        escape_html(value));
  }
  return html + "</table></details>\n";
}

}  // namespace

std::string to_html(const Report& report, std::span<const RecordedRun> runs) {
  std::string html = to_html(report.rows);
  for (const std::string& note : report.notes) html += html_element("p", note);
  std::vector<std::string> names;
  for (const ReportColumn& column : report.columns)
    names.push_back(fmt::format("{} ({})", column.log, name_of(column.frames.backend)));
  html +=
      html_element("h2", "Percentiles, without warm-up") + html_legend(names) + percentiles(report);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RecordedRun& run = runs[index];
    html += html_element("h2", "Every frame of " + run.name);
    html += timeline(report, index, run.frames);
    html += late_list(report.late_frames[index]);
    if (run.setup) html += setup_table(*run.setup);
  }
  return html_page("Frame times", html);
}

}  // namespace mullion
