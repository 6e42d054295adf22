#include "engine/comparison.h"

#include <algorithm>
#include <cstdlib>

namespace mullion {
namespace {

template <typename Measure>
double median_of(std::vector<StageTimes> times, Measure measure) {
  const auto middle = times.begin() + std::ssize(times) / 2;
  std::ranges::nth_element(times, middle, {}, measure);
  return measure(*middle);
}

ComparisonResult::Side side_of(const std::vector<StageTimes>& times) {
  return {median_of(times, [](const StageTimes& t) { return t.process_ms; }),
          median_of(times,
                    [](const StageTimes& t) { return t.upload_ms + t.process_ms + t.interop_ms; })};
}

int largest_difference(const Image& a, const Image& b) {
  const std::span<const std::byte> first = std::as_bytes(a.pixels());
  const std::span<const std::byte> second = std::as_bytes(b.pixels());
  int largest = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    largest =
        std::max(largest, std::abs(to_integer<int>(first[index]) - to_integer<int>(second[index])));
  }
  return largest;
}

}  // namespace

Comparison::Comparison() {
  for (std::vector<StageTimes>& times : times_) times.reserve(kTimedFrames);
}

BackendKind Comparison::next() const {
  return frames_ < kFramesEach ? BackendKind::kCuda : BackendKind::kCpu;
}

void Comparison::add(const StageTimes& times) {
  if (frames_ % kFramesEach >= kWarmUpFrames)
    times_.at(static_cast<std::size_t>(next())).push_back(times);
  ++frames_;
}

ComparisonResult Comparison::conclude(RenderJob job, Backend& cuda, Backend& cpu) const {
  ComparisonResult result{side_of(times_[0]), side_of(times_[1])};
  job.textures = nullptr;
  cuda.finish(cuda.render(job));
  cpu.finish(cpu.render(job));
  const std::span<const Image> from_cuda = cuda.pictures();
  const std::span<const Image> from_cpu = cpu.pictures();
  for (std::size_t index = 0; index < from_cpu.size(); ++index) {
    result.largest_difference =
        std::max(result.largest_difference, largest_difference(from_cuda[index], from_cpu[index]));
  }
  return result;
}

}  // namespace mullion
