// Times both back ends on the same frame, on the same way to the textures as any other frame.
#pragma once

#include <array>
#include <vector>

#include "render/backend.h"

namespace mullion {

struct ComparisonResult {
  /// Medians, in milliseconds.
  struct Side {
    double kernel_ms = 0;
    double with_transfers_ms = 0;  // upload, kernel, and getting the result into textures
  };

  Side cuda;
  Side cpu;
  int largest_difference = 0;  // in codes, over every channel of every screen
};

class Comparison {
 public:
  static constexpr int kWarmUpFrames = 10;
  static constexpr int kTimedFrames = 60;

  Comparison();

  /// The back end for the next frame.
  [[nodiscard]] BackendKind next() const;
  /// Takes the times of the frame that next() was for.
  void add(const StageTimes& times);

  [[nodiscard]] float progress() const { return static_cast<float>(frames_) / (2 * kFramesEach); }
  [[nodiscard]] bool has_all_times() const { return frames_ == 2 * kFramesEach; }

  /// Renders the job once more on each, off screen, to compare the pixels.
  [[nodiscard]] ComparisonResult conclude(RenderJob job, Backend& cuda, Backend& cpu) const;

 private:
  static constexpr int kFramesEach = kWarmUpFrames + kTimedFrames;

  int frames_ = 0;
  std::array<std::vector<StageTimes>, 2> times_;  // by BackendKind
};

}  // namespace mullion
