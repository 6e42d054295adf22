// Lays a programme's items end to end on one timeline, opening each before it is due.
#pragma once

#include <optional>

#include "media/programme.h"
#include "support/clock.h"

namespace mullion {

/// For a player's source thread alone.
class Sequencer {
 public:
  /// Another item, or another time in one.
  struct Jump {
    std::shared_ptr<const Item> from;
    int step = 0;
    double seconds = 0;
  };

  /// `clock` gives the present place on the timeline, and `sound` is given times on it. With a
  /// cue in `base`, that is where the timeline's 0 lies, and each item starts when the last one
  /// ends however late it is, so that every node lays them out alike.
  Sequencer(std::shared_ptr<Programme> programme, ItemRequest base, std::function<double()> clock,
            SoundSink sound);

  /// Fills in the next frame, or returns false where there is none yet. What goes wrong is kept
  /// for problem(), and tried again later.
  bool next(Frame& frame);
  /// The next frame will be due at once. The clock must stand still until it has come.
  void jump(const Jump& jump);

  /// Why nothing is playing, or empty.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  [[nodiscard]] ItemRequest request_for(std::shared_ptr<const Item> from, int step) const;
  void chase_clock(double reached);
  void start_at_cue(double now);
  void land_at(double seconds);
  void open_ahead(double now);
  bool start_next_item(double now);
  bool take_from_clip(Frame& frame, double now);
  void adopt(OpenItem opened);
  void end_item();
  void close_clip(bool waits_before_next);
  void follow_live_source(double time, double now);
  void note_problem(const std::exception& error);

  std::shared_ptr<Programme> programme_;
  ItemRequest base_;
  std::function<double()> clock_;
  SoundSink sound_;

  std::shared_ptr<const Item> item_;
  std::unique_ptr<Clip> clip_;  // null once the item has given its last frame
  std::optional<Frame> first_;
  double start_ = 0;  // of the item, on the timeline
  double end_ = 0;
  std::int64_t frames_ = 0;  // of this item so far
  bool is_holding_still_ = false;
  std::optional<std::int64_t> last_clip_tick_;
  std::int64_t tick_ = -1;
  std::optional<double> late_since_;

  std::string problem_;
  std::string last_break_;
  Instant retry_;
  std::future<OpenItem> upcoming_;  // last, since its thread uses the rest
};

}  // namespace mullion
