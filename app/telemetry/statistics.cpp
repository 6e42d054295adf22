#include "telemetry/statistics.h"

#include <algorithm>
#include <cmath>

namespace mullion {
namespace {

std::optional<double> mean_of(std::span<const FrameRecord> frames, const Stage& stage) {
  double sum = 0;
  double count = 0;
  for (const FrameRecord& frame : frames) {
    if (std::isnan(frame.*stage.milliseconds)) continue;
    sum += frame.*stage.milliseconds;
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace

std::vector<float> sorted_frametimes(std::span<const FrameRecord> frames) {
  std::vector<float> times(frames.size());
  std::ranges::transform(frames, times.begin(), &FrameRecord::frametime_ms);
  std::ranges::sort(times);
  return times;
}

Statistics summarise(std::span<const FrameRecord> frames) {
  const std::size_t count = frames.size();
  if (count == 0) return {};
  const std::vector<float> times = sorted_frametimes(frames);
  const auto per_mille = [&](std::size_t share) { return times[(count * share + 999) / 1000 - 1]; };
  const auto low = [&](std::size_t one_in) {
    return 1000.0 / times[count - std::max<std::size_t>(count / one_in, 1)];
  };
  Statistics result{.frames = count,
                    .low_1_fps = low(100),
                    .low_01_fps = low(1000),
                    .median_ms = per_mille(500),
                    .p95_ms = per_mille(950),
                    .p99_ms = per_mille(990),
                    .p999_ms = per_mille(999),
                    .worst_ms = times.back()};
  for (const FrameRecord& frame : frames) {
    result.seconds += frame.frametime_ms / 1000.0;
    result.missed += frame.missed;
    result.dropped += frame.dropped;
    ++result.late.at(static_cast<std::size_t>(frame.late));
  }
  result.average_fps = static_cast<double>(count) / result.seconds;
  std::ranges::transform(kStages, result.stage_ms.begin(),
                         [&](const Stage& stage) { return mean_of(frames, stage); });
  return result;
}

std::vector<BackendFrames> split_by_backend(std::span<const FrameRecord> frames) {
  std::vector<BackendFrames> groups;
  for (auto first = frames.begin(); first != frames.end();) {
    const BackendKind backend = first->backend;
    const auto end = std::find_if(first, frames.end(), [backend](const FrameRecord& frame) {
      return frame.backend != backend;
    });
    auto group = std::ranges::find(groups, backend, &BackendFrames::backend);
    if (group == groups.end()) group = groups.insert(group, {.backend = backend});
    const auto warm = first + std::min<std::ptrdiff_t>(kWarmUpFrames, (end - first) / 4);
    group->warm_up.insert(group->warm_up.end(), first, warm);
    group->steady.insert(group->steady.end(), warm, end);
    first = end;
  }
  return groups;
}

}  // namespace mullion
