#include "remote/api.h"

#include <algorithm>
#include <cmath>

#include "remote/status.h"
#include "support/log.h"
#include "support/text.h"
#include "wall/presets.h"

namespace mullion::remote {
namespace {

/// A call, with the parts of its path that stand where its route has capitals.
struct Request {
  Api& api;
  const Call& call;
  std::string name;
  std::string key;

  [[nodiscard]] Session& session() const { return api.session; }
  [[nodiscard]] Controls& controls() const { return api.session.controls(); }
  [[nodiscard]] Document& document() const { return api.session.document(); }
  [[nodiscard]] const Wall& wall() const { return document().wall(); }

  [[nodiscard]] bool flag() const {
    if (const auto flag = flag_of(call.value)) return *flag;
    throw Error("{} takes true or false", call.path);
  }
};

struct Route {
  std::string_view path;
  std::string_view help;
  Json (*read)(const Request&) = nullptr;  // null for an action
  void (*change)(const Request&) = nullptr;
};

/// An Error from `step` gets that status.
template <typename Step>
decltype(auto) or_refuse(Status status, Step step) try {
  return step();
} catch (const Error& error) {
  throw Refusal(status, "{}", error.what());
}

std::size_t screen_of(const Request& r) {
  if (r.name == "wall" || r.name == "all") return 0;
  return or_refuse(Status::kNotFound, [&] { return index_of_screen(r.wall(), r.name); });
}

const Parameter& parameter_of(const Request& r) {
  return *or_refuse(Status::kNotFound, [&] { return &mullion::parameter_of(r.name, r.key); });
}

Json value_of(const Request& r, const Parameter& parameter, std::size_t screen) {
  const auto value = parameter.member.get(r.wall(), screen);
  if (!value) return nullptr;
  Assignment shown{r.name, std::string(parameter.key), *value};
  for_each_path(shown,
                [&](std::string& path) { path = as_written(path, r.document().get_directory()); });
  return to_json(shown.value);
}

Json read_value(const Request& r) {
  return value_of(r, parameter_of(r), screen_of(r));
}

Json values_of(const Request& r, std::size_t screen) {
  Json values = Json::object();
  for (const Parameter& parameter : parameters()) {
    if ((parameter.member.scope == Scope::kWall) == (r.name == "wall"))
      values[std::string(parameter.key)] = value_of(r, parameter, screen);
  }
  return values;
}

Json read_values(const Request& r) {
  return values_of(r, screen_of(r));
}

Json read_screens(const Request& r) {
  Json screens = Json::array();
  for (std::size_t index = 0; index < r.wall().screens.size(); ++index)
    screens.push_back(values_of(r, index));
  return screens;
}

/// The network may choose among the wall's own files, and never name another.
void confine_to_own_files(Assignment& assignment, const Document& document) {
  for_each_path(assignment, [&, own = std::set<std::string>()](std::string& path) mutable {
    if (own.empty()) {
      own = paths_in(document.wall());
      own.merge(paths_in(document.saved_wall()));
    }
    path = resolved(path, document.get_directory());
    if (!own.contains(path))
      throw Refusal(Status::kForbidden, "{} can be given only files that the wall already names",
                    assignment.key);
  });
}

void set_value(const Request& r) {
  const Parameter& parameter = parameter_of(r);
  const std::size_t screen = screen_of(r);
  if (r.call.value.is_null() && !parameter.default_value()) {  // which no assignment can say
    Wall wall = r.wall();
    for (Screen& each :
         std::span(wall.screens).subspan(screen, r.name == "all" ? wall.screens.size() : 1))
      (parameter.key == "size" ? each.size : each.position).reset();
    r.document().replace_apart(std::move(wall));
    return;
  }
  Assignment assignment{r.name, std::string(parameter.key), value_for(parameter, r.call.value)};
  confine_to_own_files(assignment, r.document());
  r.document().replace_apart(applied(r.wall(), {assignment}), r.call.gesture);
}

Json read_patterns(const Request& /*r*/) {
  Json list = Json::array();
  for (const Pattern& pattern : patterns())
    list.push_back({{"name", pattern.name}, {"label", pattern.label}, {"help", pattern.help}});
  return list;
}

void set_pattern(const Request& r) {
  const Json& name = r.call.value;
  if (!name.is_null() && !name.is_string()) throw Error("a pattern is given by its name, or null");
  const bool is_none = name.is_null() || name.get<std::string>().empty();
  r.controls().pattern = is_none ? nullptr : &find_pattern(name.get<std::string>());
}

void set_backend(const Request& r) {
  const bool wants_cuda = r.call.value == "cuda";
  if (!wants_cuda && r.call.value != "cpu") throw Error(R"(the back end is "cuda" or "cpu")");
  if (wants_cuda && !r.session().status().cuda)
    throw Refusal(Status::kConflict, "CUDA is not available: {}",
                  r.session().status().cuda_problem);
  r.controls().backend = wants_cuda ? BackendKind::kCuda : BackendKind::kCpu;
}

void set_recording(const Request& r) {
  if (!r.flag()) {
    r.session().stop_recording();
  } else if (r.session().recording() == nullptr) {
    if (Clock::now() - r.api.recording_started < std::chrono::seconds(1))
      throw Refusal(Status::kTooMany, "a recording can start only once a second");
    r.api.recording_started = Clock::now();
    or_refuse(Status::kFailed, [&] { r.session().start_recording(); });
  }
}

void need_files(const Request& r) {
  if (r.session().content().paths.empty()) throw Refusal(Status::kConflict, "no file is playing");
}

void set_paused(const Request& r, bool is_paused) {
  if (is_paused && !r.session().content().stream.empty())
    throw Refusal(Status::kConflict, "a live source cannot be paused");
  r.controls().paused = is_paused;
}

void seek(const Request& r) {
  constexpr double kMostSeconds = 1e7;
  const double seconds = r.call.value.is_number() ? r.call.value.get<double>() : -1;
  if (std::isnan(seconds) || seconds < 0 || seconds > kMostSeconds)
    throw Error("{} takes a number from 0 to {}", r.call.path, kMostSeconds);
  need_files(r);
  r.session().seek(seconds);
}

template <int Direction>
void skip(const Request& r) {
  need_files(r);
  r.session().skip(Direction);
}

void recall_named_preset(const Request& r) {
  or_refuse(Status::kNotFound, [&] { static_cast<void>(find_preset(r.wall(), r.name)); });
  r.document().replace_apart(recall_preset(r.wall(), r.name));
}

void delete_preset(const Request& r) {
  r.document().replace_apart(
      or_refuse(Status::kNotFound, [&] { return without_preset(r.wall(), r.name); }));
}

void undo(const Request& r) {
  if (!r.document().can_undo()) throw Refusal(Status::kConflict, "there is nothing to undo");
  r.document().undo();
}

void redo(const Request& r) {
  if (!r.document().can_redo()) throw Refusal(Status::kConflict, "there is nothing to redo");
  r.document().redo();
}

void save(const Request& r) {
  const Path path = r.document().path();
  if (path.empty())
    throw Refusal(Status::kConflict, "this wall has no file yet; save it once from the panel");
  const bool has_news = r.document().has_unsaved_edits();
  or_refuse(Status::kFailed, [&] { r.document().save_as(path); });
  if (has_news) log::info("Saved {}", path.string());
}

using R = const Request&;

// clang-format off
constexpr auto kRoutes = std::to_array<Route>({
  {"/status", "What is playing, and how well", [](R r) { return status_of(r.session()); }},
  {"/parameters", "Every key, with its range, default and help", [](R) { return describe_parameters(); }},
  {"/screens", "Every screen's values", read_screens},
  {"/screens/NAME", "One screen's values", read_values},
  {"/screens/NAME/KEY", "One value. NAME may be `all`, which reads as the first screen.", read_value, set_value},
  {"/wall", "The wall's own values", read_values},
  {"/wall/KEY", "One of those", read_value, set_value},
  {"/patterns", "The built-in patterns", read_patterns},
  {"/pattern", "A pattern's name; `null` or `\"\"` for the content", [](R r) { return pattern_of(r.session()); }, set_pattern},
  {"/blackout", "`true` or `false`", [](R r) { return Json(r.controls().is_blacked_out); }, [](R r) { r.controls().is_blacked_out = r.flag(); }},
  {"/identify", "Whether the outputs show their names", [](R r) { return Json(r.controls().overlays.identifies); }, [](R r) { r.controls().overlays.identifies = r.flag(); }},
  {"/backend", "`\"cuda\"` or `\"cpu\"`", [](R r) { return Json(r.session().status().cuda ? name_of(r.controls().backend) : "cpu"); }, set_backend},
  {"/recording", "Whether a frame log is being written, as by the Record button", [](R r) { return Json(r.session().recording() != nullptr); }, set_recording},
  {"/transport/paused", "`true` or `false`", [](R r) { return Json(r.controls().paused); }, [](R r) { set_paused(r, r.flag()); }},
  {"/transport/seconds", "The time in the item. Setting it seeks.", [](R r) { return Json(r.session().playback().seconds); }, seek},
  {"/transport/play", "Plays on", nullptr, [](R r) { set_paused(r, false); }},
  {"/transport/pause", "Pauses", nullptr, [](R r) { set_paused(r, true); }},
  {"/transport/next", "Plays the next item", nullptr, skip<1>},
  {"/transport/previous", "Plays the item before", nullptr, skip<-1>},
  {"/presets", "The presets' names", [](R r) { return preset_names(r.wall()); }},
  {"/presets/NAME/recall", "Applies it, as one edit", nullptr, recall_named_preset},
  {"/presets/NAME/store", "Stores every screen's sliders in it", nullptr, [](R r) { r.document().replace_apart(with_preset_stored(r.wall(), r.name)); }},
  {"/presets/NAME/delete", "Deletes it", nullptr, delete_preset},
  {"/undo", "Takes back the last edit, from wherever it came", nullptr, undo},
  {"/redo", "Makes it again", nullptr, redo},
  {"/save", "Saves to the file that is open", nullptr, save},
});
// clang-format on

/// Fills in `name` and `key` as it goes.
bool matches(std::string_view pattern, std::string_view path, std::string& name, std::string& key) {
  name = pattern.starts_with("/wall") ? "wall" : "";
  while (!pattern.empty() && !path.empty()) {
    const std::string_view wanted = take_line(pattern, '/');
    const std::string_view given = take_line(path, '/');
    if (wanted == "NAME" || wanted == "KEY") {
      (wanted == "NAME" ? name : key) = given;
    } else if (wanted != given) {
      return false;
    }
  }
  return pattern.empty() && path.empty();
}

const Route* find_route(std::string_view path, std::string& name, std::string& key) {
  const auto* found = std::ranges::find_if(
      kRoutes, [&](const Route& route) { return matches(route.path, path, name, key); });
  return found == kRoutes.end() ? nullptr : found;
}

std::string_view methods_of(const Route& route) {
  if (route.read == nullptr) return "POST";
  return route.change != nullptr ? "GET, PUT" : "GET";
}

}  // namespace

Json Api::answer(const Call& call) {
  Request request{*this, call};
  const Route* route = find_route(call.path, request.name, request.key);
  if (route == nullptr) {
    std::vector<std::string_view> paths(kRoutes.size());
    std::ranges::transform(kRoutes, paths.begin(), &Route::path);
    const std::string shown = shortened(call.path);
    throw Refusal(Status::kNotFound, "there is no {}; the nearest is {}", shown,
                  nearest(shown, paths));
  }
  const bool is_value = route->read != nullptr;
  if (is_value == (call.verb == Verb::kDo) || (call.verb == Verb::kSet && route->change == nullptr))
    throw Refusal(Status::kWrongMethod, "{} takes {}", route->path, methods_of(*route));
  if (call.verb == Verb::kRead) return route->read(request);
  const bool is_own_affair =
      route->change == set_backend || route->change == set_recording || route->change == save;
  if (session.role() == Role::kFollower && !is_own_affair)
    throw Refusal(Status::kConflict, "this node follows another; ask the leader");
  route->change(request);
  // A screen is not found under its old name, and a seek has yet to land.
  const bool echoes = ascii_lower(request.key) == "name" || route->change == seek;
  return is_value && !echoes ? route->read(request) : call.value;
}

bool Api::is_action(std::string_view path) {
  std::string unused;
  const Route* route = find_route(path, unused, unused);
  return route != nullptr && route->read == nullptr;
}

std::vector<std::array<std::string_view, 3>> describe_routes() {
  std::vector<std::array<std::string_view, 3>> rows;
  for (const Route& route : kRoutes) rows.push_back({route.path, methods_of(route), route.help});
  return rows;
}

}  // namespace mullion::remote
