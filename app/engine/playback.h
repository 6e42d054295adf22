// Turns the controls and the wall's playlist into a player. Main thread only.
#pragma once

#include "engine/content_deck.h"
#include "engine/controls.h"

namespace mullion {

class Playback {
 public:
  Playback() = default;
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  virtual ~Playback() = default;

  /// Starts to open the first content, which start() then waits for. Both throw Error.
  virtual void prepare(const Controls& controls, const Wall& wall, double refresh_rate) = 0;
  virtual void start(const Controls& controls) = 0;
  /// What cannot be opened is logged, and taken back in `controls`.
  virtual void update(Controls& controls, const Wall& wall, double refresh_rate) = 0;

  /// Learns of a change of content before the next update(), so that a seek or a skip is in it.
  virtual void take_content(Controls& controls, const Wall& wall, double refresh_rate) = 0;
  /// The controls' content starts afresh at the next update().
  virtual void restart() = 0;
  // As in Player.
  virtual void seek(double seconds) = 0;
  virtual void skip(int direction) = 0;
  virtual void step(int direction) = 0;

  [[nodiscard]] virtual const ContentDeck& deck_on_show() const = 0;
  /// The content's, also behind a pattern where it can be.
  [[nodiscard]] virtual const ContentDeck& content_deck() const = 0;
};

/// A file that was just typed or picked, and is not there, is a mistake. Anything else may be on a
/// drive that has yet to mount, or a stream that has yet to start.
[[nodiscard]] bool is_awaited(const Controls& controls, bool is_at_start);

/// For one process alone. In a show, it waits for content that is missing instead of failing.
[[nodiscard]] std::unique_ptr<Playback> make_local_playback(const PlayerOptions& options,
                                                            bool is_show);

}  // namespace mullion
