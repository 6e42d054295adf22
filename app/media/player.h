// Decodes a programme ahead on a thread of its own, and picks among its frames by the clock.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "media/sequencer.h"
#include "media/sound/sound_buffer.h"
#include "media/sound/speaker.h"

namespace mullion {

struct PlayerOptions {
  std::pmr::memory_resource* memory = std::pmr::get_default_resource();
  std::shared_future<bool> may_use_gpu;
  bool has_sound = false;
  bool verifies_tls = true;
  /// With nothing to play at the start, it shows black and keeps trying, instead of failing.
  bool is_patient = false;
  /// With a cue, it plays by the show's clock, and is steered only by being replaced.
  std::optional<Cue> cue;
  std::shared_ptr<const ShowClock> show_clock;
};

/// Thread-safe. Destroying it waits for the frame being decoded, so the output thread must not.
class Player {
 public:
  struct Status {
    std::shared_ptr<const Item> item;  // on show; null before the first
    double seconds = 0;                // into it
    bool is_paused = false;
    std::string problem;  // why nothing new is coming
  };

  Player(std::shared_ptr<Programme> programme, PlayerOptions options);

  /// Whether it has something to show, waiting up to `patience`. Throws Error if it never will.
  bool has_started(Duration patience);

  /// The latest frame that is due at `time`. The first call starts the clock. It never waits: a
  /// slow decoder loses frames, not time.
  [[nodiscard]] std::shared_ptr<const Frame> frame_at(Instant time);
  /// Whether the last frame_at() gave a new frame that the one before had already wanted.
  [[nodiscard]] bool was_late() const { return was_late_; }

  void set_paused(bool is_paused);
  /// Within the item on show, or the one that was last skipped to.
  void seek(double seconds);
  /// To the next or the previous item.
  void skip(int direction);
  void jump(Sequencer::Jump jump);
  /// The seek or skip whose first frame has yet to be shown.
  [[nodiscard]] std::optional<Sequencer::Jump> pending_jump() const;
  /// Pauses, and moves one frame either way.
  void step(int direction);
  /// From 0 to 1.
  void set_volume(double volume) { gain_ = static_cast<float>(volume * volume); }

  [[nodiscard]] Status status() const;
  /// For a player with a cue: where it will stand at `time`, reckoned from the item on show.
  [[nodiscard]] std::optional<Cue> cue_for(ShowTime time) const;
  /// The same for so many frames after the one on show, or before it.
  [[nodiscard]] std::optional<Cue> cue_for_step(int frames) const;

  /// Asks the thread to end. Returns whether destroying it now would be quick, and free its frames.
  bool wind_down();

 private:
  void run(const std::stop_token& stop);
  void note_problem(const std::string& problem);
  void add_sound(double time, std::span<const float> samples);
  void play_sound(Instant heard, std::span<float> samples);

  // These need the lock.
  [[nodiscard]] double position_at(Instant time) const;
  void stop_clock();
  void request_jump(int step, double seconds);
  void aim_at(Sequencer::Jump jump);
  void advance_to(double position);
  [[nodiscard]] std::shared_ptr<Frame> unused_frame();

  std::shared_ptr<Programme> programme_;
  PlayerOptions options_;
  Instant created_ = Clock::now();

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::shared_ptr<Frame>> pool_;
  std::shared_ptr<const Frame> shown_;               // black until the first comes
  std::vector<std::shared_ptr<const Frame>> ready_;  // the soonest first
  double position_ = 0;                              // on the timeline, at `running_since_`
  std::optional<Instant> running_since_;
  bool is_paused_ = false;
  bool is_stepping_ = false;  // on to the next frame, as soon as it is ready
  bool is_cueing_ = true;     // the clock waits for a frame to start from
  Sequencer::Jump aim_;       // the last that was asked for
  std::optional<Sequencer::Jump> jump_;
  std::optional<double> starved_at_;  // where a frame was repeated with no other in sight
  std::atomic<bool> was_late_ = false;
  std::string problem_;
  bool has_ended_ = false;

  std::atomic<float> gain_ = 1;
  SoundBuffer sound_;
  std::optional<Speaker> speaker_;  // from the first sound on
  std::jthread thread_;
};

}  // namespace mullion
