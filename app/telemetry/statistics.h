// Figures for a run of frames. The panel, the headless summary and reports all use these.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "telemetry/frame_record.h"

namespace mullion {

struct Statistics {
  std::size_t frames = 0;
  double seconds = 0;
  double average_fps = 0;  // frames over time, not the mean of each frame's rate
  double low_1_fps = 0;
  double low_01_fps = 0;
  double median_ms = 0;
  double p95_ms = 0;
  double p99_ms = 0;
  double p999_ms = 0;
  double worst_ms = 0;
  std::int64_t missed = 0;
  std::int64_t dropped = 0;
  std::array<std::int64_t, kLateNames.size()> late{};  // frames, by Late
  /// In the order of kStages: the mean over the frames that measured it.
  std::array<std::optional<double>, kStages.size()> stage_ms;
};

/// Percentiles are by nearest rank. The 1% low is MangoHud's: the rate of the frame at index
/// ⌊0.01 · N − 1⌋, slowest first. All zero for no frames.
[[nodiscard]] Statistics summarise(std::span<const FrameRecord> frames);

[[nodiscard]] std::vector<float> sorted_frametimes(std::span<const FrameRecord> frames);

/// One back end's frames, with its warm-up set apart.
struct BackendFrames {
  BackendKind backend;
  std::vector<FrameRecord> steady;
  std::vector<FrameRecord> warm_up;
};

inline constexpr std::size_t kWarmUpFrames = 30;

/// Warm-up is the first kWarmUpFrames after the start or a change of back end, or the first
/// quarter of a stretch that is too short for that. Back ends come in order of first use.
[[nodiscard]] std::vector<BackendFrames> split_by_backend(std::span<const FrameRecord> frames);

}  // namespace mullion
