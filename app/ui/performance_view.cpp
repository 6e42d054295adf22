#include "ui/performance_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ranges>

#include "telemetry/lateness.h"
#include "ui/actions.h"

namespace mullion::ui {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostFrames = 8192;
constexpr std::chrono::nanoseconds kGraphSpan = 5s;

std::span<const FrameRecord> last(std::span<const FrameRecord> frames,
                                  std::chrono::nanoseconds span) {
  if (frames.empty()) return frames;
  const std::int64_t start = frames.back().monotonic_ns - span.count();
  return {std::ranges::upper_bound(frames, start, {}, &FrameRecord::monotonic_ns), frames.end()};
}

/// One column of the view, as wide as it is told.
class Column {
 public:
  Column(std::string_view heading, float width)
      : right_(ImGui::GetCursorPosX() + width), width_(width) {
    ImGui::BeginGroup();
    text(heading, kFaintText, Font::kSmall);
  }
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column() {
    ImGui::Dummy({width_, 0});
    ImGui::EndGroup();
    ImGui::SameLine(0, px(26));
  }

  void figure(std::string_view label, std::string_view value, std::string_view help) const {
    ImGui::BeginGroup();
    text(label, kFaintText);
    text_ending_at(right_, value);
    ImGui::EndGroup();
    explain(help);
  }

 private:
  float right_;
  float width_;
};

std::string list_late_frames(const FrameHistory::Totals& totals) {
  std::string text = "Refreshes in the graph that had no new frame.";
  for (const FrameRecord& frame : totals.last_late) {
    if (frame.late == Late::kNothing) break;
    const Duration age =
        Clock::now().time_since_epoch() - std::chrono::nanoseconds(frame.monotonic_ns);
    text += fmt::format("\n{:.0f} s ago, {}", to_seconds(age), describe_lateness(frame));
  }
  return text;
}

/// Each column of pixels is its slowest frame, lit where the CPU rendered or a refresh was missed.
void draw_graph(std::span<const FrameRecord> frames, double refresh_rate, bool is_uncapped,
                ImVec2 size) {
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 max = min + size;
  ImGui::Dummy(size);
  explain(
      "The interval between presents over the last five seconds: blue on CUDA, grey on the "
      "CPU, and red where a refresh was missed, with the stage that was late. The line is one "
      "refresh.");
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(min, max, kWell, px(4));
  if (frames.empty()) return;

  const auto period_ms = static_cast<float>(1000 / refresh_rate);
  const float slowest = std::ranges::max(frames, {}, &FrameRecord::frametime_ms).frametime_ms;
  float top_ms = is_uncapped ? 0.25F : 2 * period_ms;
  while (top_ms < slowest && top_ms < 100) top_ms *= 2;
  const auto y_of = [&](float ms) { return max.y - size.y * std::min(ms / top_ms, 1.0F); };
  const auto x_of = [&](const FrameRecord& frame) {
    const auto age = static_cast<float>(frames.back().monotonic_ns - frame.monotonic_ns);
    return std::round(max.x - size.x * age / static_cast<float>(kGraphSpan.count()));
  };
  float left = std::max(min.x, x_of(frames.front()) - 1);
  float worst_ms = 0;
  bool has_missed = false;
  for (const FrameRecord& frame : frames) {
    worst_ms = std::max(worst_ms, frame.frametime_ms);
    has_missed |= frame.missed > 0;
    const float right = x_of(frame);
    if (right <= left) continue;
    const ImU32 colour = has_missed                            ? kAlarm
                         : frame.backend == BackendKind::kCuda ? kAccent
                                                               : kFaintText;
    const float y = y_of(worst_ms);
    draw.AddRectFilled({left, y}, {right, max.y},
                       (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 48));
    draw.AddRectFilled({left, y}, {right, std::min(y + px(2), max.y)}, colour);
    left = right;
    worst_ms = 0;
    has_missed = false;
  }
  if (period_ms < top_ms) {
    draw.AddLine({min.x, y_of(period_ms)}, {max.x, y_of(period_ms)}, IM_COL32(255, 255, 255, 40));
  }
  const WithFont font(Font::kSmall);
  draw.AddText(min + ImVec2(px(6), px(3)), kFaintText, fmt::format("{:.3g} ms", top_ms).c_str());
  // Each late frame gets its stage's name to its left, the newest first, where there is room.
  float free_until = max.x;
  for (const FrameRecord& frame : std::views::reverse(frames)) {
    if (frame.late == Late::kNothing || x_of(frame) > free_until) continue;
    const std::string_view name = name_of(frame.late);
    const ImVec2 extent = ImGui::CalcTextSize(name.begin(), name.end());
    const ImVec2 corner{x_of(frame) - extent.x - px(3), max.y - extent.y - px(3)};
    if (corner.x < min.x) break;
    draw.AddText(corner, kAlarm, name.begin(), name.end());
    free_until = corner.x - px(6);
  }
}

void draw_stages(const Statistics& recent, float width) {
  const bool is_idle = !recent.stage_ms.at(2);  // nothing was processed
  const Column column(is_idle ? "STAGES: IDLE" : "STAGES", width);
  for (std::size_t index = 0; index < kStages.size(); ++index) {
    std::string label(kStages.at(index).name);
    label[0] = static_cast<char>(std::toupper(label[0]));
    const auto mean = recent.stage_ms.at(index);
    column.figure(label, mean ? fmt::format("{:.{}f} ms", *mean, *mean < 1 ? 3 : 2) : "–",
                  kStages.at(index).help);
  }
}

void draw_gpu(const GpuReadings& gpu, float width) {
  const Column column("GPU", width);
  const auto figure = [&](std::string_view label, const Reading& reading, const std::string& value,
                          std::string_view help) {
    column.figure(label, reading.problem != nullptr ? "n/a" : value,
                  reading.problem != nullptr ? reading.problem : help);
  };
  figure("Utilisation", gpu.load_percent, fmt::format("{:.0f} %", gpu.load_percent.value),
         "The share of time that the card ran any kernel, for any program.");
  figure("Memory", gpu.memory_used_gib,
         fmt::format("{:.1f} / {:.0f} GiB", gpu.memory_used_gib.value, gpu.memory_total_gib.value),
         "In use on the card, by all programs.");
  figure("Temperature", gpu.temperature_celsius,
         fmt::format("{:.0f} °C", gpu.temperature_celsius.value), "Of the chip.");
  if (gpu.load_percent.problem == nullptr) {
    figure("Power", gpu.power_watts, fmt::format("{:.0f} W", gpu.power_watts.value),
           "Of the whole card.");
    return;
  }
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
  text(gpu.load_percent.problem, kFaintText, Font::kSmall);
  ImGui::PopTextWrapPos();
}

void draw_backend_line(Workspace& workspace) {
  const EngineStatus& status = workspace.session.status();
  const Controls& controls = workspace.session.controls();
  action_switch(workspace, action("CPU path"),
                controls.backend == BackendKind::kCpu || !status.cuda);
  ImGui::SameLine(0, px(18));
  action_switch(workspace, action("Uncapped"), controls.uncapped);
  ImGui::SameLine(0, px(18));
  action_button(workspace, action("Compare"));
  ImGui::SameLine(0, px(18));

  const BackendInfo& active = status.active_backend();
  std::string detail = fmt::format("{}  ·  {}", active.device, active.route);
  if (!status.cuda_problem.empty()) detail += "  ·  no CUDA: " + status.cuda_problem;
  text(active.kind == BackendKind::kCuda ? "CUDA" : "CPU", kAccent, Font::kBold);
  ImGui::SameLine(0, px(8));
  fitted_text(detail, ImGui::GetContentRegionAvail().x, kFaintText);
}

}  // namespace

void PerformanceView::refresh_figures(const FrameHistory& history) {
  if (Clock::now() - refreshed_ < 250ms) return;
  refreshed_ = Clock::now();
  const Statistics shown = summarise(last(frames_, kGraphSpan));
  low_fps_ = shown.low_1_fps;
  missed_ = shown.missed;
  late_frames_ = list_late_frames(history.totals());
  recent_ = summarise(last(frames_, 500ms));
}

void PerformanceView::draw(Workspace& workspace) {
  const Session& session = workspace.session;
  const EngineStatus& status = session.status();
  // Only what is new, since the output thread takes the same lock.
  session.engine().history().append_since(frames_.empty() ? 0 : frames_.back().frame + 1,
                                          kMostFrames, frames_);
  if (frames_.size() > kMostFrames) frames_.erase(frames_.begin(), frames_.end() - kMostFrames);
  refresh_figures(session.engine().history());

  draw_backend_line(workspace);
  ImGui::Spacing();
  const float graph_width =
      std::max(px(60), ImGui::GetContentRegionAvail().x - px(124 + 150 + 176 + 3 * 26));
  const float graph_height = ImGui::GetContentRegionAvail().y - px(19);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(3)});
  {
    const Column column("FRAMES A SECOND", px(124));
    text(fmt::format("{:.{}f}", recent_.average_fps, recent_.average_fps < 1000 ? 1 : 0), kText,
         Font::kLarge);
    column.figure("1% low", fmt::format("{:.1f}", low_fps_),
                  "The rate that 99 in 100 of the frames in the graph beat.");
    column.figure("Missed", fmt::format("{}", missed_), late_frames_);
    locate("Missed");
    column.figure("Pacing", name_of(status.pacing),
                  "With vsync, the output windows set the pace. Without them, or where their swaps "
                  "do not wait, a timer does.");
  }
  {
    const Column column("FRAME TIME", graph_width);
    draw_graph(last(frames_, kGraphSpan), session.refresh_rate(),
               status.pacing == Pacing::kUncapped, {graph_width, graph_height});
  }
  draw_stages(recent_, px(150));
  draw_gpu(session.monitor().latest().gpu, px(176));
  ImGui::PopStyleVar();
}

}  // namespace mullion::ui
