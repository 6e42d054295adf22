#include "speed/gpu_timer.h"

#include "kernels/cuda/error.h"
#include "kernels/cuda/fused_kernel.h"
#include "kernels/cuda/prepare.h"
#include "kernels/cuda/resources.h"
#include "kernels/cuda/stepwise.h"
#include "render/device_tables.h"
#include "render/prepared_sources.h"

namespace mullion::speed {

using cuda::check;

double gpu_milliseconds_for(const std::function<void()>& work) {
  constexpr int kBatches = 9;
  constexpr int kRunsPerBatch = 8;
  const cuda::Event start = cuda::make_event();
  const cuda::Event end = cuda::make_event();
  std::vector<double> times;
  for (int batch = 0; batch < kBatches; ++batch) {
    work();  // keeps the card busy while the batch is queued
    check(cudaEventRecord(start.get()));
    for (int run = 0; run < kRunsPerBatch; ++run) work();
    check(cudaEventRecord(end.get()));
    check(cudaEventSynchronize(end.get()));
    times.push_back(cuda::milliseconds_between(start, end) / kRunsPerBatch);
  }
  return median(times);
}

double gpu_copy_milliseconds(std::size_t pixels) {
  const std::size_t bytes = pixels * sizeof(Rgba8);
  const Allocation from = allocate(bytes, cuda::device_memory());
  const Allocation to = allocate(bytes, cuda::device_memory());
  return gpu_milliseconds_for(
      [&] { check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDeviceToDevice)); });
}

double gpu_milliseconds(const Workload& workload, Launches launches) {
  ContentBuffer content;
  cuda::copy_content(workload.frame->view(), content, cuda::device_memory(), nullptr);
  DeviceTables tables;
  const std::span<const ScreenConstants> screens = tables.update(workload.plan, nullptr);
  std::vector<cuda::DeviceOutput> outputs;
  std::vector<cudaSurfaceObject_t> surfaces;
  for (const ScreenConstants& screen : screens)
    surfaces.push_back(outputs.emplace_back(screen.size).surface());
  PreparedSources<cuda::Preparer> prepared;
  cuda::StepwiseRenderer stepwise;
  return gpu_milliseconds_for([&] {
    const auto sources = prepared.update(workload.job(), content.view(), cudaStream_t{});
    if (launches == Launches::kFused) {
      cuda::render(sources, screens, surfaces, nullptr);
    } else {
      stepwise.render(sources, screens, surfaces, nullptr);
    }
  });
}

}  // namespace mullion::speed
