// From the wall that users edit to the constants that kernels read.
#pragma once

#include <vector>

#include "media/frame.h"
#include "render/bake_grading.h"
#include "render/bake_projection.h"
#include "wall/commands.h"

namespace mullion {

/// What the kernels need for one frame.
struct RenderPlan {
  std::vector<ScreenConstants> screens;
  /// The size at which the content is sampled, for each Placement::source. Where that is less than
  /// its own, prepare has to shrink it first.
  std::vector<Size> sources;
  std::span<const Table> tables;  // all that `screens` point at; they belong to the baked wall
};

/// What changes the picture, but is no part of the wall.
struct BakeOptions {
  ScreenSet muted;
  bool tints_screens = false;  // each in a colour of its own, unblended, for aligning them
  bool has_10_bits = false;
  ScreenSet straight_ramps;  // on monitors where the desktop applies no video-card curves
  ScreenSet elsewhere;  // on other nodes: they shape the layout and the blends, and get no picture

  bool operator==(const BakeOptions&) const = default;
};

[[nodiscard]] Trim bake_trim(const Screen& screen);

/// Immutable, so any thread may read it.
class BakedWall {
 public:
  /// It shares with `previous` whatever has not changed. Throws Error.
  explicit BakedWall(const Wall& wall, const BakeOptions& options = {},
                     const BakedWall* previous = nullptr);

  [[nodiscard]] const BakeOptions& options() const { return options_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// The index in the wall of each picture that is rendered, and its size.
  [[nodiscard]] const std::vector<std::size_t>& screens() const { return screens_; }
  [[nodiscard]] const std::vector<Size>& resolutions() const { return resolutions_; }
  /// Whether a file that it was baked from has changed since.
  [[nodiscard]] bool is_stale() const { return files_.is_stale(); }

  /// Places content whose size is not known until its frame arrives. That is a few
  /// multiplications a screen, and `plan` keeps its memory.
  void place(Size content, const Geometry& geometry, RenderPlan& plan) const;

 private:
  void bake_screen(std::size_t index, const BakedWall* previous);
  template <typename T>
  const T* keep(const Table& table);

  Wall wall_;
  BakeOptions options_;
  Layout layout_;
  std::vector<std::size_t> screens_;
  std::vector<Size> resolutions_;
  FileCache files_;
  std::vector<BakedProjection> projections_;
  std::vector<BakedGrading> gradings_;
  std::vector<Table> tables_;
  std::vector<ScreenConstants> unplaced_;
};

}  // namespace mullion
