// A projector's black is not black, and it lights its whole raster, whatever is cropped or warped
// away. So overlaps glow in dark scenes, unless the rest is raised to the same level.
#pragma once

#include <span>

#include "render/table.h"
#include "wall/layout.h"

namespace mullion {

/// A projector's black, in the light that the kernel masks.
struct Black {
  Triple level;
  Triple range;  // what a full signal adds to it

  bool operator==(const Black&) const = default;
};

/// From `black_level`, or else from a match with blends. Nothing for a screen that takes no part.
[[nodiscard]] std::vector<std::optional<Black>> blacks_of(const Wall& wall, bool has_blends);

/// The black that all projectors throw on one screen's raster, in cells.
struct Glow {
  struct Run {
    int length;
    int projectors;
    Triple black;

    bool operator==(const Run&) const = default;
  };

  Size cells;
  std::vector<Run> runs;  // in reading order

  bool operator==(const Glow&) const = default;
};

struct BakedUplift {
  BakedField field;      // the light to add at each part of the raster
  Triple room{1, 1, 1};  // what is left for the picture
  Triple wall_black{};
  std::optional<Black> own;
  std::shared_ptr<const Glow> glow;
};

/// One for each screen. A field of `before` that still holds is shared, so that a drag remakes only
/// those around it.
[[nodiscard]] std::vector<BakedUplift> bake_uplift(const Wall& wall, const Layout& layout,
                                                   std::span<const std::optional<Black>> blacks,
                                                   std::span<const BakedUplift> before);

}  // namespace mullion
