// Keeps a running wall and the disk in step: edits from outside come in, unsaved ones are copied
// out, and a wall that works is remembered. Main thread only.
#pragma once

#include <tuple>

#include "wall/autosave.h"

namespace mullion {

class WallKeeper {
 public:
  /// A run with no display does not become the last wall.
  WallKeeper(bool remembers, std::string node)
      : remembers_(remembers), autosave_(std::move(node)) {}

  [[nodiscard]] Autosave& autosave() { return autosave_; }

  /// Before the wall is baked. A broken file is logged, and changes nothing.
  void take_in(Document& document);
  /// After that.
  void put_away(Document& document, bool is_on_show);

 private:
  bool remembers_;
  Autosave autosave_;
  Instant looked_;
  std::tuple<Path, Path, std::string> remembered_;  // path, real path and text
};

}  // namespace mullion
