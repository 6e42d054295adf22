// A running Mullion: the wall, the content, the outputs and the recording, joined to the engine.
// The panel and the command line change its values, and update() makes them so. Main thread only.
#pragma once

#include <deque>
#include "engine/engine.h"
#include "engine/node_status.h"
#include "engine/output_manager.h"
#include "engine/shared_playback.h"
#include "engine/wall_baker.h"
#include "engine/wall_keeper.h"

namespace mullion {

struct SessionOptions {
  Display* display = nullptr;  // null for none; it must outlive the session
  bool has_panel = false;
  BackendChoice backend = BackendChoice::kAuto;
  std::optional<std::int64_t> frame_limit;
  Path log;                         // recorded from the first frame, unless empty
  bool resumes_edits = false;       // what was left unsaved comes back without a question
  std::function<void()> heartbeat;  // as in EngineOptions
  std::string node;                 // whose screens it renders; empty for all
  Role role = Role::kAlone;
  bool verifies_tls = true;
};

class Session {
 public:
  /// Returns with the first frame on its way. Throws Error.
  Session(Document document, Controls controls, const SessionOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] Controls& controls() { return controls_; }
  [[nodiscard]] Autosave& autosave() { return keeper_.autosave(); }

  /// Brings the engine and the windows in line with the document and the controls. What cannot be
  /// done is logged and taken back, and the picture stays.
  void update();

  /// Replaces the wall. Any unsaved edits are the caller's to settle first.
  void open(Document document);
  /// Starts it afresh, or with nothing, the wall's playlist. What cannot be opened is taken back.
  void play(std::optional<Content> content);
  void toggle_backend();
  // As in Player.
  void seek(double seconds);
  void skip(int direction);
  void step(int direction);

  /// With no path, it is named by the time, in the working folder. Throws Error.
  void start_recording(const Path& path = {});
  /// Returns whether every row reached the disk.
  bool stop_recording();
  /// Null while there is none.
  [[nodiscard]] const FrameLog* recording() const { return log_.get(); }

  /// Stops the engine, then the recording. Returns as stop_recording().
  bool finish();

  /// The keys pressed in output windows since the last call.
  [[nodiscard]] std::vector<KeyPress> take_output_keys() { return outputs_.take_keys(); }

  [[nodiscard]] const Engine& engine() const { return engine_; }
  /// As of the last update().
  [[nodiscard]] const EngineStatus& status() const { return status_; }
  [[nodiscard]] const SystemMonitor& monitor() const { return monitor_; }
  [[nodiscard]] const Player::Status& playback() const { return playing_; }
  [[nodiscard]] bool is_opening() const { return playback_->content_deck().is_opening(); }
  /// The controls' content, or else the wall's.
  [[nodiscard]] Content content() const { return controls_.content_for(document_.wall()); }
  [[nodiscard]] const OutputManager& outputs() const { return outputs_; }
  [[nodiscard]] bool has_10_bits() const { return display_ != nullptr && display_->has_10_bits(); }
  [[nodiscard]] double refresh_rate() const { return scene_.refresh_rate; }
  /// Over the last 120 frames.
  [[nodiscard]] double frames_per_second() const;
  /// Why the wall on show is not quite the one that the file and the edits make, or empty.
  [[nodiscard]] const std::string& wall_problem() const {
    return baker_.problem().empty() ? document_.file_problem() : baker_.problem();
  }
  [[nodiscard]] Setup setup() const;

  [[nodiscard]] const std::string& node() const { return node_; }
  [[nodiscard]] Role role() const { return role_; }
  /// All but its clock's error.
  [[nodiscard]] NodeStatus node_status() const;
  // These two are for a leader or a follower alone.
  [[nodiscard]] ShowClock& show_clock() { return *clock_; }
  [[nodiscard]] SharedPlayback& shared_playback() {
    return dynamic_cast<SharedPlayback&>(*playback_);
  }
  /// When the last change to the wall or the controls shows. A follower sets it from its leader's.
  ShowTime change_time{};
  /// A leader knows them all, and a follower itself.
  std::vector<NodeStatus> nodes;

 private:
  [[nodiscard]] EngineOptions start_up(const SessionOptions& options);
  [[nodiscard]] Wall wall_on_show() const;
  void show_first_wall();
  [[nodiscard]] BakeOptions bake_options(const Wall& wall) const;
  void update_wall();

  void look_for_changes_outside();
  void update_outputs();
  void send_scene();
  [[nodiscard]] std::string_view windows() const;

  Document document_;
  WallKeeper keeper_;
  Controls controls_;
  Display* display_;
  bool has_panel_;
  std::string node_;
  Role role_;
  std::shared_ptr<ShowClock> clock_;  // null when alone
  OutputManager outputs_;
  WallBaker baker_;
  std::deque<Scheduled<const BakedWall>> coming_walls_;
  Instant looked_outside_;
  ScreenSet straight_ramps_;
  mutable std::string wall_text_;  // of the wall on show, made when first needed
  bool is_show_;
  std::unique_ptr<Playback> playback_;
  /// After the playback: if the engine cannot start, it breaks first, and no decoder waits for it.
  std::promise<bool> may_decode_on_gpu_;
  Player::Status playing_;
  Scene scene_;
  Scene sent_;
  Engine engine_;
  EngineStatus status_;
  SystemMonitor monitor_;
  std::shared_ptr<FrameLog> log_;
};

}  // namespace mullion
