#include "engine/session.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "colour/readings.h"
#include "support/error.h"
#include "support/log.h"
#include "support/version.h"
#include "telemetry/statistics.h"
#include "wall/matched.h"
#include "wall/memory.h"

namespace mullion {
namespace {

/// Time for an edit to reach the other nodes and be baked, yet short enough for a slider.
constexpr Duration kChangeLead = std::chrono::milliseconds(150);

/// With windows the toggle can reach CUDA later, so it is made ready even where the CPU starts.
bool may_use_cuda(const SessionOptions& options) {
  return options.backend != BackendChoice::kCpu || options.display != nullptr;
}

std::pmr::memory_resource* frame_memory(const SessionOptions& options) {
  return may_use_cuda(options) ? upload_memory() : std::pmr::get_default_resource();
}

/// Whatever is not the default, as for --set, one a line. Two walls then differ line by line.
std::string as_assignments(const Wall& wall) {
  Wall untouched;
  for (const Screen& screen : wall.screens) untouched.screens.push_back({.name = screen.name});
  std::string lines;
  for (const Assignment& assignment : difference(untouched, wall))
    lines += redact_message(to_text(assignment)) + '\n';
  return lines;
}

Path log_named_by_time() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return std::filesystem::absolute(fmt::format("mullion-{:%Y%m%d-%H%M%S}.csv", local));
}

}  // namespace

Session::Session(Document document, Controls controls, const SessionOptions& options)
    : document_(std::move(document)),
      keeper_(options.display != nullptr, options.node),
      controls_(std::move(controls)),
      display_(options.display),
      has_panel_(options.has_panel),
      node_(options.node),
      role_(options.role),
      clock_(role_ == Role::kAlone ? nullptr : std::make_shared<ShowClock>()),
      outputs_(display_, !has_panel_, node_),
      is_show_(display_ != nullptr && !has_panel_),
      engine_(start_up(options)),
      status_(engine_.status()),
      monitor_(status_.cuda ? status_.cuda->pci_bus_id : "") {
  if (options.backend == BackendChoice::kCpu) controls_.backend = BackendKind::kCpu;
  may_decode_on_gpu_.set_value(status_.cuda && options.backend != BackendChoice::kCpu);
  playback_->start(controls_);
  show_first_wall();
  update_outputs();
  playback_->content_deck().player()->set_volume(document_.wall().volume);
  try {
    if (!options.log.empty()) start_recording(options.log);
  } catch (const Error& error) {
    if (!is_show_) throw;
    log::error("{}; the show goes on without", error.what());
  }
  send_scene();
  if (status_.cuda && controls_.backend == BackendKind::kCuda) {
    log::detail("using CUDA on {}{}", status_.cuda->device,
                display_ != nullptr ? ", with " + status_.cuda->route : "");
  }
}

/// Content starts to open here, while the engine brings CUDA up.
EngineOptions Session::start_up(const SessionOptions& options) {
  // First, since they may have changed the playlist.
  if (options.resumes_edits || has_panel_) autosave().look_for_leftovers(document_);
  if (options.resumes_edits) autosave().restore_leftovers(document_);
  const PlayerOptions players{.memory = frame_memory(options),
                              .may_use_gpu = may_decode_on_gpu_.get_future(),
                              .has_sound = role_ != Role::kFollower,
                              .verifies_tls = options.verifies_tls,
                              .show_clock = clock_};
  playback_ = clock_ ? std::make_unique<SharedPlayback>(players, role_ == Role::kLeader, is_show_)
                     : make_local_playback(players, is_show_);
  playback_->prepare(controls_, document_.wall(), outputs_.refresh_rate());
  EngineOptions engine{options.display, options.backend, nullptr, options.frame_limit,
                       options.heartbeat};
  const auto route = options.display != nullptr ? TextureRoute::kInterop : TextureRoute::kNone;
  if (may_use_cuda(options)) engine.make_cuda = [route] { return make_cuda_backend(route); };
  return engine;
}

void Session::show_first_wall() {
  if (is_show_) baker_.fall_back_on(last_good_wall(document_.path()));
  // As saved, so that there is a wall to fall back on if the resumed edits cannot be shown.
  baker_.update(document_.saved_wall(), bake_options(document_.saved_wall()));
  if (!baker_.problem().empty()) {
    if (!is_show_) throw Error("{}", baker_.problem());
    log::error("{}; the show waits for that", baker_.problem());
  }
  update_wall();
}

Session::~Session() {
  finish();
}

void Session::update() {
  status_ = engine_.status();
  keeper_.take_in(document_);
  look_for_changes_outside();
  update_wall();
  try {
    update_outputs();
  } catch (const Error& error) {
    log::error("{}", error.what());
    controls_.shows_outputs = false;
  }
  playback_->update(controls_, document_.wall(), outputs_.refresh_rate());
  playing_ = playback_->content_deck().player()->status();
  send_scene();
  if (log_ && status_.frames > 1) log_->describe(setup());
  keeper_.put_away(document_, baker_.problem().empty());
}

Wall Session::wall_on_show() const {
  const Wall& edited = document_.wall();
  if (controls_.measured_screen) return uncorrected(edited);
  Wall wall = applied(edited, copy_calibration({}, edited, controls_.bypassed));
  return controls_.hides_match ? applied(std::move(wall), clear_match()) : wall;
}

BakeOptions Session::bake_options(const Wall& wall) const {
  const Content& shown = playback_->deck_on_show().playing().content;
  return {controls_.dark_screens(), shown.is_pattern() && shown.pattern->tints_screens,
          has_10_bits(), straight_ramps_, screens_elsewhere(wall, node_)};
}

void Session::update_wall() {
  if (document_.wall().screens.size() != baker_.wall().screens.size()) {
    controls_.bypassed = controls_.muted = controls_.soloed = {};  // their places have moved
    controls_.measured_screen.reset();
  }
  Wall wall = wall_on_show();
  if (role_ == Role::kLeader &&
      (wall != baker_.wall() || controls_.dark_screens() != baker_.options().muted))
    change_time = clock_->now() + kChangeLead;
  const std::string known_problem = baker_.problem();
  if (baker_.update(std::move(wall), bake_options(document_.wall()))) wall_text_.clear();
  if (baker_.problem() != known_problem && !baker_.problem().empty())
    log::error("{}", baker_.problem());
  if (baker_.baked() != (coming_walls_.empty() ? scene_.wall : coming_walls_.back().value))
    coming_walls_.push_back({baker_.baked(), change_time});
}

/// At the wall's files, and at the gamma ramps of monitors that have a profile.
void Session::look_for_changes_outside() {
  if (Clock::now() - looked_outside_ < std::chrono::milliseconds(300)) return;
  looked_outside_ = Clock::now();
  const std::vector<Binding>& bindings = outputs_.bindings();
  straight_ramps_.reset();
  for (std::size_t index = 0; index < std::min(bindings.size(), baker_.wall().screens.size());
       ++index) {
    if (!baker_.wall().screens[index].profile.empty())
      straight_ramps_[index] = is_straight_ramp(Display::gamma_ramp(bindings[index].monitor));
  }
  baker_.look_at_files();
}

void Session::update_outputs() {
  outputs_.update(baker_.wall(), controls_.shows_outputs, controls_.overlays);
  scene_.refresh_rate = outputs_.refresh_rate();
}

void Session::send_scene() {
  const ShowTime now = clock_ ? clock_->now() : ShowTime::max();
  // The first at once, and so any that a change of the clock has put far off.
  while (!coming_walls_.empty() && (!scene_.wall || coming_walls_.front().at <= now ||
                                    coming_walls_.front().at - now > SharedPlayback::kLead)) {
    scene_.wall = coming_walls_.front().value;
    coming_walls_.pop_front();
  }
  scene_.next_wall = coming_walls_.empty() ? Scheduled<const BakedWall>() : coming_walls_.front();
  scene_.player = playback_->deck_on_show().player();
  scene_.next_player = playback_->deck_on_show().upcoming();
  scene_.clock = clock_;
  scene_.log = log_;
  scene_.backend = controls_.backend;
  scene_.uncapped = controls_.uncapped;
  scene_.comparisons_asked = controls_.comparisons_asked;
  if (scene_ != sent_) engine_.show(sent_ = scene_);
}

void Session::open(Document document) {
  document_ = std::move(document);
  autosave().discard();
  autosave().look_for_leftovers(document_);
  controls_.bypassed = controls_.muted = controls_.soloed = {};
  controls_.hides_match = false;
  if (!document_.wall().playlist.empty()) play(std::nullopt);
}

void Session::play(std::optional<Content> content) {
  controls_.content = std::move(content);
  playback_->restart();
}

void Session::seek(double seconds) {
  playback_->take_content(controls_, document_.wall(), outputs_.refresh_rate());
  playback_->seek(seconds);
}

void Session::skip(int direction) {
  playback_->take_content(controls_, document_.wall(), outputs_.refresh_rate());
  playback_->skip(direction);
}

void Session::step(int direction) {
  controls_.paused = true;
  playback_->step(direction);
}

void Session::toggle_backend() {
  if (!status_.cuda) {
    log::warning("CUDA is not available: {}", status_.cuda_problem);
    return;
  }
  const bool to_cpu = controls_.backend == BackendKind::kCuda;
  controls_.backend = to_cpu ? BackendKind::kCpu : BackendKind::kCuda;
  log::detail("switched to {}, as asked", to_cpu ? "the CPU" : "CUDA");
}

void Session::start_recording(const Path& path) {
  stop_recording();
  log_ = std::make_shared<FrameLog>(path.empty() ? log_named_by_time() : path, monitor_);
  log::info("Recording to {}", log_->path().string());
}

bool Session::stop_recording() {
  if (!log_) return true;
  const std::shared_ptr<FrameLog> ended = std::exchange(log_, nullptr);
  ended->describe(setup());
  ended->close();
  if (ended->rows_lost() > 0) {
    log::error("{} has {} frames, and lacks {} that could not be written", ended->path().string(),
               ended->rows_written(), ended->rows_lost());
    return false;
  }
  log::info("Recorded {} frames to {}", ended->rows_written(), ended->path().string());
  return true;
}

bool Session::finish() {
  engine_.stop();
  status_ = engine_.status();
  const bool is_whole = stop_recording();
  outputs_.close();
  return is_whole;
}

double Session::frames_per_second() const {
  return summarise(engine_.history().latest(120)).average_fps;
}

NodeStatus Session::node_status() const {
  std::string problem = wall_problem().empty() ? playing_.problem : wall_problem();
  if (screens_elsewhere(document_.wall(), node_).count() == document_.wall().screens.size())
    problem = "no screen has this node";
  return {.name = node_,
          .is_in_contact = true,
          .frames_per_second = frames_per_second(),
          .missed = engine_.history().totals().missed,
          .problem = problem};
}

std::string_view Session::windows() const {
  if (display_ == nullptr) return "none";
  if (!has_panel_) return "outputs";
  return outputs_.is_open() ? "panel and outputs" : "panel";
}

Setup Session::setup() const {
  if (wall_text_.empty()) wall_text_ = as_assignments(baker_.wall());
  const BackendInfo& backend = status_.active_backend();
  const std::string route = status_.cuda ? status_.cuda->route : status_.cpu.route;
  const Machine& machine = monitor_.machine();
  return {{"version", std::string(version())},
          {"wall", wall_text_},
          {"content", playback_->deck_on_show().playing().content.arguments()},
          {"decoder", status_.decodes_on_gpu ? "NVDEC" : "software"},
          {"pacing", std::string(name_of(status_.pacing))},
          {"refresh_hz", fmt::format("{}", scene_.refresh_rate)},
          {"windows", std::string(windows())},
          {"interop", display_ != nullptr ? route : "none (headless)"},
          {"backend", std::string(name_of(backend.kind))},
          {"cuda_problem", status_.cuda_problem},
          {"cpu", fmt::format("{}, {}", machine.cpu, status_.cpu.device)},
          {"gpu", machine.gpu},
          {"node", node_}};
}

}  // namespace mullion
