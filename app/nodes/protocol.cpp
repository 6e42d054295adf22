#include "nodes/protocol.h"

#include <nlohmann/json.hpp>
#include <random>

#include "support/error.h"
#include "support/text.h"
#include "wall/paths.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion::nodes {
namespace {

using Json = nlohmann::json;

constexpr int kProtocolVersion = 1;
constexpr double kMostSeconds = 4e9;  // in nanoseconds, the difference of two still fits

template <typename Number>
Number within(const Json& json, double least, double most) {
  const auto number = json.get<double>();
  if (number < least || number > most) throw Error("{} is out of range", number);
  return json.get<Number>();
}

std::int64_t count_in(const Json& json) {
  return within<std::int64_t>(json, 0, 1e18);
}

ShowTime time_in(const Json& json) {
  return ShowTime(within<std::int64_t>(json, 0, kMostSeconds * 1e9));
}

double wall_value_in(const Json& json, const char* key) {
  return std::get<double>(find_parameter(Scope::kWall, key).checked(json.at(key).get<double>()));
}

Json to_json(const Versions& versions) {
  return {{"run", versions.run},
          {"state", versions.state},
          {"wall", versions.wall},
          {"order", versions.order},
          {"files", versions.files}};
}

Versions versions_in(const Json& json) {
  return {json.at("run"), count_in(json.at("state")), count_in(json.at("wall")),
          count_in(json.at("order")), count_in(json.at("files"))};
}

const Pattern* pattern_in(const Json& json) {
  return &find_pattern(json.at("pattern").get<std::string>());
}

Json to_json(const Cue& cue) {
  return {{"item", cue.item},       {"place", cue.place},      {"step", cue.step},
          {"seconds", cue.seconds}, {"at_ns", cue.at.count()}, {"paused", cue.is_paused}};
}

Cue cue_in(const Json& json) {
  return {json.at("item"),
          within<std::size_t>(json.at("place"), 0, 1e9),
          within<int>(json.at("step"), -1e6, 1e6),
          within<double>(json.at("seconds"), -kMostSeconds, kMostSeconds),
          time_in(json.at("at_ns")),
          json.at("paused")};
}

Json to_json(const std::optional<Cue>& cue) {
  return cue ? to_json(*cue) : Json();
}

std::optional<Cue> any_cue_in(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(cue_in(json));
}

/// A stream's address never travels, since it may hold a password.
Json to_json(const Order& order) {
  const Content& content = order.content;
  return {{"number", order.number},
          {"paths", Texts(content.paths.begin(), content.paths.end())},
          {"live", !content.stream.empty()},
          {"pattern", content.pattern->name},
          {"still_seconds", order.still_seconds},
          {"sequence_rate", order.sequence_rate},
          {"cue", to_json(order.cue)},
          {"behind_pattern", to_json(order.behind_pattern)}};
}

Order order_in(const Json& json) {
  const auto paths = json.at("paths").get<Texts>();
  return {
      count_in(json.at("number")),
      {{paths.begin(), paths.end()}, json.at("live").get<bool>() ? "live" : "", pattern_in(json)},
      wall_value_in(json, "still_seconds"),
      wall_value_in(json, "sequence_rate"),
      cue_in(json.at("cue")),
      any_cue_in(json.at("behind_pattern"))};
}

Json to_json(const ShowSoFar& show) {
  return {{"run", show.run},
          {"content", show.content},
          {"pattern", show.pattern->name},
          {"position", to_json(show.position)},
          {"behind_pattern", to_json(show.behind_pattern)},
          {"blackout", show.is_blacked_out}};
}

ShowSoFar show_in(const Json& json) {
  return {json.at("run"),
          json.at("content"),
          pattern_in(json),
          cue_in(json.at("position")),
          any_cue_in(json.at("behind_pattern")),
          json.at("blackout")};
}

Json to_json(const Controls& controls) {
  Json handles = Json::array();
  for (const Handle& handle : controls.overlays.handles)
    handles.push_back({handle.place[0], handle.place[1], handle.is_selected});
  return {{"bypassed", controls.bypassed.to_ullong()},
          {"muted", controls.muted.to_ullong()},
          {"soloed", controls.soloed.to_ullong()},
          {"blackout", controls.is_blacked_out},
          {"hides_match", controls.hides_match},
          {"measured", controls.measured_screen ? Json(*controls.measured_screen) : Json()},
          {"identify", controls.overlays.identifies},
          {"handled", controls.overlays.handled_screen},
          {"handles", handles}};
}

Controls controls_in(const Json& json) {
  const auto screens = [&](const char* key) {
    if (!json.at(key).is_number_unsigned()) throw Error("{} is no set of screens", key);
    return ScreenSet(json.at(key).get<std::uint64_t>());
  };
  const auto screen = [&](const char* key) {
    return within<std::size_t>(json.at(key), 0, kMaxScreens - 1);
  };
  Controls controls{.bypassed = screens("bypassed"),
                    .muted = screens("muted"),
                    .soloed = screens("soloed"),
                    .is_blacked_out = json.at("blackout"),
                    .hides_match = json.at("hides_match"),
                    .overlays = {json.at("identify"), screen("handled")}};
  if (!json.at("measured").is_null()) controls.measured_screen = screen("measured");
  for (const Json& handle : json.at("handles")) {
    controls.overlays.handles.push_back(
        {{within<double>(handle.at(0), -1e6, 1e6), within<double>(handle.at(1), -1e6, 1e6)},
         handle.at(2)});
  }
  return controls;
}

/// A slider's change is a line, and a matched wall can be a megabyte.
std::optional<Texts> changes_between(const Wall& before, const Wall& after) try {
  if (before.screens.size() != after.screens.size()) return std::nullopt;
  const Command command = difference(before, after);
  if (applied(before, command) != after) return std::nullopt;
  Texts lines;
  for (const Assignment& assignment : command) lines.push_back(to_text(assignment));
  return lines;
} catch (const Error&) {
  return std::nullopt;
}

std::string dump(Json json) {
  json["protocol"] = kProtocolVersion;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename Read>
auto read_message(std::string_view text, Read read) try {
  const Json json = Json::parse(text);
  if (json.at("protocol") != kProtocolVersion)
    throw Error("the nodes run versions of Mullion that do not agree");
  return read(json);
} catch (const Json::exception& error) {
  throw Error("that is no message from a node: {}", shortened(error.what()));
}

}  // namespace

std::string new_run_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

std::string fingerprint_of(const Content& content) {
  return content.stream.empty() ? fingerprint(content.arguments()) : "live";
}

void copy_shared_controls(const Controls& from, Controls& to) {
  to.bypassed = from.bypassed;
  to.muted = from.muted;
  to.soloed = from.soloed;
  to.is_blacked_out = from.is_blacked_out;
  to.hides_match = from.hides_match;
  to.measured_screen = from.measured_screen;
  to.overlays = {from.overlays.identifies, from.overlays.handled_screen, from.overlays.handles,
                 to.overlays.looks};
}

std::set<std::string> spellings_in(const LeaderState& state) {
  Wall wall = *state.wall;
  wall.presets.clear();
  for (Screen& screen : wall.screens) screen.measurements.clear();  // only matching reads them
  const std::vector<Path>& playing = state.order->content.paths;
  if (!playing.empty()) wall.playlist.assign(playing.begin(), playing.end());
  return paths_in(std::move(wall));
}

std::string format_report(const FollowerReport& report) {
  const NodeStatus& status = report.status;
  return dump({{"node", status.name},
               {"fps", status.frames_per_second},
               {"clock_error_ms", status.clock_error_ms},
               {"missed", status.missed},
               {"problem", status.problem},
               {"has", to_json(report.has)},
               {"instance", report.instance},
               {"show", report.show ? to_json(*report.show) : Json()}});
}

FollowerReport parse_report(std::string_view text) {
  return read_message(text, [](const Json& json) {
    FollowerReport report{{shortened(json.at("node").get<std::string>()), true, json.at("fps"),
                           json.at("clock_error_ms"), count_in(json.at("missed")),
                           json.at("problem").get<std::string>().substr(0, 1000)},
                          versions_in(json.at("has")),
                          json.at("instance")};
    if (const Json& show = json.at("show"); !show.is_null()) report.show = show_in(show);
    return report;
  });
}

std::string format_state(const LeaderState& state, const Versions& has, const Wall* its_wall) {
  Json json{{"versions", to_json(state.versions)},
            {"controls", to_json(state.controls)},
            {"change_ns", state.change_time.count()},
            {"position", to_json(state.position)}};
  const auto lacks = [&](std::int64_t Versions::* part) {
    return has.run != state.versions.run || has.*part != state.versions.*part;
  };
  if (lacks(&Versions::wall)) {
    if (const auto changes =
            its_wall != nullptr ? changes_between(*its_wall, *state.wall) : std::nullopt) {
      json["changes"] = *changes;
    } else {
      json["wall"] = format_wall(*state.wall);
    }
  }
  if (lacks(&Versions::order)) json["order"] = to_json(*state.order);
  if (!lacks(&Versions::files)) return dump(json);
  json["files"] = state.files ? Json::object() : Json();
  if (!state.files) return dump(json);
  for (const auto& [key, file] : *state.files)
    json["files"][key] = {file.name, file.bytes, file.hash, file.seconds};
  return dump(json);
}

LeaderState parse_state(std::string_view text, const LeaderState& earlier) {
  return read_message(text, [&earlier](const Json& json) {
    LeaderState state{versions_in(json.at("versions")),
                      earlier.wall,
                      earlier.order,
                      earlier.files,
                      controls_in(json.at("controls")),
                      time_in(json.at("change_ns")),
                      any_cue_in(json.at("position"))};
    if (json.contains("order") || !earlier.order)
      state.order = std::make_shared<const Order>(order_in(json.at("order")));
    if (json.contains("wall") || !earlier.wall) {
      state.wall = std::make_shared<const Wall>(
          parse_wall(json.at("wall").get<std::string>(), "the leader's wall"));
    } else if (json.contains("changes")) {
      Command command;
      for (const std::string& line : json.at("changes").get<Texts>())
        command.push_back(parse_assignment(line));
      state.wall = std::make_shared<const Wall>(applied(*earlier.wall, command));
    }
    if (!json.contains("files")) return state;
    Manifest files;
    for (const auto& item : json.at("files").items())
      files[item.key()] = {item.value().at(0), count_in(item.value().at(1)), item.value().at(2),
                           within<double>(item.value().at(3), 0, kMostSeconds)};
    state.files =
        json.at("files").is_null() ? nullptr : std::make_shared<const Manifest>(std::move(files));
    return state;
  });
}

}  // namespace mullion::nodes
