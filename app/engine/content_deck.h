// Changes content without a gap: what plays goes on until the next has its first frame.
#pragma once

#include "engine/content.h"
#include "engine/scheduled.h"
#include "media/player.h"
#include "media/playlist.h"

namespace mullion {

/// Main thread only.
class ContentDeck {
 public:
  struct Request {
    Content content;
    /// Raising it starts the content afresh. While it stays, a playlist is edited as it plays.
    int opening = 0;
    bool is_patient = false;  // as in PlayerOptions
    double refresh_rate = 0;
    std::optional<Cue> cue;  // it takes over at that time, and no sooner
    Blanks blanks;
  };

  explicit ContentDeck(PlayerOptions options) : options_(std::move(options)) {}

  /// Starts opening the content, unless it is playing or opening already. A pattern is made anew
  /// for another layout or rate.
  void request(const Request& request, const Wall& wall);
  void clear();
  /// Does that to the player of the last request, at once or as soon as it has opened.
  void steer(std::function<void(Player&)> steering);

  /// Moves on to what was requested if that is ready within `patience`, and returns whether it
  /// did. Throws Error if it is broken, and then drops the request.
  bool update(Duration patience);

  /// Null until something has opened.
  [[nodiscard]] const std::shared_ptr<Player>& player() const { return playing_.player; }
  [[nodiscard]] const Request& playing() const { return playing_.request; }
  [[nodiscard]] bool is_opening() const { return opening_.player != nullptr; }
  /// What is ready, and waits for its cue.
  [[nodiscard]] Scheduled<Player> upcoming() const;

 private:
  struct Entry {
    Request request;
    Layout layout;
    PlaylistSettings settings;
    std::shared_ptr<Playlist> playlist;
    std::shared_ptr<Player> player;
    std::vector<std::function<void(Player&)>> steering;
  };

  /// Whether `entry` plays what is `wanted`, if need be after a change to its playlist.
  static bool adapt(Entry& entry, const Entry& wanted);
  void retire(Entry& entry);

  PlayerOptions options_;
  Entry playing_;
  Entry opening_;
  /// Kept until the output thread has let go, so that the work of ending them falls to this one.
  std::vector<std::shared_ptr<Player>> retired_;
};

}  // namespace mullion
