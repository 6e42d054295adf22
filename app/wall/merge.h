// Joins two walls that were edited apart from each other.
#pragma once

#include "wall/wall.h"

namespace mullion {

struct Merged {
  Wall wall;
  Texts overridden;  // which of our changes are not in it, such as "left.gain"
};

/// Both sides' changes to `base`, key by key. Where they disagree, theirs stands.
[[nodiscard]] Merged merge(const Wall& base, const Wall& ours, const Wall& theirs);

/// Returns `leader` with the keys of a follower's file, `saved`, that do not change the picture:
/// presets, readings and monitor identities. They follow screens that the leader has renamed.
[[nodiscard]] Wall merge_leader_wall(const Wall& saved, Wall leader);

}  // namespace mullion
