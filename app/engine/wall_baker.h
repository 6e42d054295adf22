// Bakes the wall whenever it, or a file of its, has changed. Main thread only.
#pragma once

#include "render/bake.h"

namespace mullion {

/// Where a wall cannot be baked, as when a LUT is missing, something stands in for it that still
/// obeys the controls: the wall with its earlier files, else the earlier wall, else black.
class WallBaker {
 public:
  /// A wall that worked in an earlier run.
  void fall_back_on(Wall wall) { last_good_ = std::move(wall); }

  /// Returns whether either differs from last time.
  bool update(Wall wall, const BakeOptions& options);
  /// Bakes again if a file has changed, or if the last try failed.
  void look_at_files();

  [[nodiscard]] const Wall& wall() const { return wall_; }
  [[nodiscard]] const BakeOptions& options() const { return options_; }
  /// Null until the first update().
  [[nodiscard]] const std::shared_ptr<const BakedWall>& baked() const { return baked_; }
  /// Why something stands in, or empty.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  /// Returns what went wrong, or nothing.
  std::string try_to_bake(const Wall& wall, const BakeOptions& options);
  void bake_stand_in();

  Wall wall_;
  BakeOptions options_;
  Wall last_good_;
  std::shared_ptr<const BakedWall> baked_;
  std::string problem_;
};

}  // namespace mullion
