// The two values that pass between the main thread and the output thread.
#pragma once

#include <memory>
#include <optional>

#include "engine/comparison.h"
#include "engine/pacer.h"
#include "engine/scheduled.h"
#include "media/player.h"
#include "render/bake.h"
#include "telemetry/frame_log.h"

namespace mullion {

/// What to show, and how. The output thread takes the latest at the start of each frame.
struct Scene {
  std::shared_ptr<const BakedWall> wall;
  std::shared_ptr<Player> player;  // it has started
  std::shared_ptr<FrameLog> log;
  BackendKind backend = BackendKind::kCuda;  // the CPU stands in where CUDA cannot run
  bool uncapped = false;
  double refresh_rate = 60;
  int comparisons_asked = 0;  // raising it starts one

  // Only for a wall that several nodes share.
  std::shared_ptr<const ShowClock> clock;
  Scheduled<const BakedWall> next_wall;
  Scheduled<Player> next_player;

  bool operator==(const Scene&) const = default;
};

/// What the output thread is doing.
struct EngineStatus {
  BackendInfo cpu;
  std::optional<BackendInfo> cuda;
  std::string cuda_problem;    // why CUDA is missing, or cannot take the present work
  bool has_lost_cuda = false;  // to a fault that only a new process recovers from
  BackendKind active = BackendKind::kCpu;
  Pacing pacing = Pacing::kTimer;
  Size content;
  bool decodes_on_gpu = false;
  std::int64_t frames = 0;
  std::optional<float> comparison_progress;
  std::optional<ComparisonResult> comparison;

  [[nodiscard]] const BackendInfo& active_backend() const {
    return active == BackendKind::kCuda && cuda ? *cuda : cpu;
  }
};

}  // namespace mullion
