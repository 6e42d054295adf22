#include <fmt/core.h>

#include <array>

#include "kernels/cpu/cpu_kernel.h"
#include "kernels/cpu/prepare.h"
#include "media/video/gpu_frames.h"
#include "render/backend.h"
#include "render/host_pictures.h"
#include "render/prepared_sources.h"
#include "support/clock.h"

namespace mullion {
namespace {

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] const BackendInfo& info() const override { return info_; }

  std::uint64_t render(const RenderJob& job) override {
    const std::span<Image> outputs = pictures_.fit(job.plan.screens, &ScreenConstants::size);
    const Instant start = Clock::now();
    if (job.frame->id != fetched_id_ || !job.frame->is_on_device || job.uploads_again) {
      content_ = view_on_host(*job.frame, downloaded_);
      fetched_id_ = job.frame->id;
    }
    const Instant fetched = Clock::now();
    cpu::render(sources_.update(job, content_), job.plan.screens, outputs);
    const Instant rendered = Clock::now();
    if (job.textures != nullptr) pictures_.upload_to(*job.textures);
    times_.at(tickets_ % kJobsInFlight) = {
        .upload_ms = job.frame->is_on_device ? to_milliseconds(fetched - start) : 0,
        .process_ms = to_milliseconds(rendered - fetched),
        .interop_ms = job.textures != nullptr ? milliseconds_since(rendered) : 0};
    return tickets_++;
  }

  StageTimes finish(std::uint64_t ticket) override { return times_.at(ticket % kJobsInFlight); }
  std::span<const Image> pictures() override { return pictures_.images(); }

 private:
  BackendInfo info_{
      .kind = BackendKind::kCpu,
      .device = fmt::format("{} threads, {}", cpu::thread_count(), cpu::vector_targets().front()),
      .route = "texture upload"};
  ContentBuffer downloaded_;  // a frame that NVDEC decoded
  ContentView content_;
  std::uint64_t fetched_id_ = 0;
  PreparedSources<cpu::Preparer> sources_;
  HostPictures pictures_{std::pmr::get_default_resource()};
  std::array<StageTimes, kJobsInFlight> times_;
  std::uint64_t tickets_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
  return std::make_unique<CpuBackend>();
}

}  // namespace mullion
