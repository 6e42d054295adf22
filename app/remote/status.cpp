#include "remote/status.h"

#include <cmath>

#include "support/version.h"
#include "telemetry/lateness.h"

namespace mullion::remote {
namespace {

constexpr double kBytesInGib = 1 << 30;

Json transport_of(Session& session) {
  const Player::Status& playback = session.playback();
  const Item item = playback.item ? *playback.item : Item{};
  return {{"paused", session.controls().paused},
          {"item", item.name},
          {"place", item.place + 1},
          {"items", item.count},
          {"seconds", playback.seconds},
          {"length", item.is_still ? session.document().wall().still_seconds : item.seconds},
          {"problem", playback.problem}};
}

Json nodes_of(const Session& session) {
  Json nodes = Json::array();
  for (const NodeStatus& node : session.nodes) {
    nodes.push_back({{"name", node.name},
                     {"in_contact", node.is_in_contact},
                     {"fps", node.frames_per_second},
                     {"clock_error_ms", node.clock_error_ms},
                     {"missed", node.missed},
                     {"problem", node.problem}});
  }
  return nodes;
}

Json late_counts(const FrameHistory::Totals& totals) {
  Json counts;
  for (std::size_t late = 1; late < kLateNames.size(); ++late)
    counts[std::string(kLateNames.at(late))] = totals.late.at(late);
  return counts;
}

/// A label's value, in quotes. Prometheus knows JSON's escapes for a quote, a backslash and a line
/// feed, and no others.
std::string label(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; });
  return to_text(Json(text));
}

}  // namespace

Json pattern_of(Session& session) {
  const Pattern* pattern = session.controls().pattern;
  return pattern != nullptr ? Json(pattern->name) : Json();
}

Json preset_names(const Wall& wall) {
  Json names = Json::array();
  for (const auto& [name, command] : wall.presets) names.push_back(name);
  return names;
}

Json status_of(Session& session) {
  const Document& document = session.document();
  const EngineStatus& status = session.status();
  const FrameHistory::Totals totals = session.engine().history().totals();
  const SystemReadings system = session.monitor().latest();
  const FrameRecord& last_late = totals.last_late.front();
  Json screens = Json::array();
  for (const Screen& screen : document.wall().screens) screens.push_back(screen.name);
  // A reading that is missing is NaN, which is written as null.
  return {{"version", version()},
          {"wall", document.path().filename().string()},
          {"wall_problem", session.wall_problem()},
          {"unsaved", document.has_unsaved_edits()},
          {"can_undo", document.can_undo()},
          {"can_redo", document.can_redo()},
          {"screens", screens},
          {"presets", preset_names(document.wall())},
          {"pattern", pattern_of(session)},
          {"blackout", session.controls().is_blacked_out},
          {"identify", session.controls().overlays.identifies},
          {"recording", session.recording() != nullptr},
          {"transport", transport_of(session)},
          {"backend", name_of(status.active)},
          {"cuda_problem", status.cuda_problem},
          {"fps", session.frames_per_second()},
          {"refresh_hz", session.refresh_rate()},
          {"frames", status.frames},
          {"missed", totals.missed},
          {"dropped", totals.dropped},
          {"late", late_counts(totals)},
          {"last_late", last_late.late == Late::kNothing ? "" : describe_lateness(last_late)},
          {"nodes", nodes_of(session)},
          {"gpu_percent", system.gpu.load_percent.value},
          {"gpu_memory_gib", system.gpu.memory_used_gib.value},
          {"gpu_celsius", system.gpu.temperature_celsius.value},
          {"resident_gib", system.resident_gib}};
}

std::string metrics_of(Session& session) {
  const Json status = status_of(session);
  std::string text = fmt::format(
      "# TYPE mullion_info gauge\nmullion_info{{version={},wall={},item={},backend={}}} 1\n",
      label(status["version"]), label(status["wall"]), label(status["transport"]["item"]),
      label(status["backend"]));
  const auto add = [&](std::string_view name, const char* key, double factor = 1) {
    const double value = status[key].get<double>() * factor;
    if (std::isnan(value)) return;
    text += fmt::format("# TYPE mullion_{0} {1}\nmullion_{0} {2}\n", name,
                        name.ends_with("_total") ? "counter" : "gauge", value);
  };
  add("frames_per_second", "fps");
  add("frames_total", "frames");
  add("missed_refreshes_total", "missed");
  add("dropped_frames_total", "dropped");
  add("gpu_utilisation_ratio", "gpu_percent", 0.01);
  add("gpu_memory_bytes", "gpu_memory_gib", kBytesInGib);
  add("gpu_temperature_celsius", "gpu_celsius");
  add("resident_memory_bytes", "resident_gib", kBytesInGib);
  text += "# TYPE mullion_late_frames_total counter\n";
  for (const auto& late : status["late"].items())
    text += fmt::format("mullion_late_frames_total{{stage={}}} {}\n", label(late.key()),
                        to_text(late.value()));
  return text;
}

}  // namespace mullion::remote
