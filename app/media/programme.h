// What a player plays: a playlist, a live stream or a pattern, as one item after another.
#pragma once

#include <optional>
#include "media/clip.h"
#include "media/cue.h"

namespace mullion {

/// An item with its first frame decoded, so that it can start at once.
struct OpenItem {
  std::shared_ptr<const Item> item;
  std::unique_ptr<Clip> clip;  // null where the still before simply goes on
  Frame first;
};

struct ItemRequest {
  std::shared_ptr<const Item> from;  // null for the first item
  int step = 1;                      // items on from that; 0 for the same one again
  bool may_go_on = false;  // `from` is a still that is on show, and need not be read again
  std::optional<Cue> cue;  // names the item, in place of those three
  ClipOptions options;
  std::pmr::memory_resource* memory = std::pmr::get_default_resource();
};

class Programme {
 public:
  Programme() = default;
  Programme(const Programme&) = delete;
  Programme& operator=(const Programme&) = delete;
  virtual ~Programme() = default;

  /// One thread at a time. Throws Error where nothing can be played just now.
  [[nodiscard]] virtual OpenItem open(const ItemRequest& request) = 0;

  [[nodiscard]] virtual bool is_live() const { return false; }
  /// How long a still stays. Any thread.
  [[nodiscard]] virtual double still_seconds() const { return 60; }

 protected:
  /// Decodes the clip's first frame, and completes `item` from it.
  [[nodiscard]] static OpenItem begin(Item item, std::unique_ptr<Clip> clip,
                                      const ItemRequest& request);
};

/// One clip, such as a pattern.
[[nodiscard]] std::shared_ptr<Programme> make_programme(
    std::string name, std::function<std::unique_ptr<Clip>()> make);

struct Location;
/// It connects again whenever the stream ends. Standard input is read once.
[[nodiscard]] std::shared_ptr<Programme> make_live_programme(const Location& location);

}  // namespace mullion
