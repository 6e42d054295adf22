#include "kernels/cuda/prepare.h"

#include "kernels/cuda/error.h"
#include "kernels/cuda/resources.h"
#include "kernels/cuda/samplers.cuh"

namespace mullion::cuda {
namespace {

struct Pass {
  ContentView content;
  Size size;  // of what the pass writes
  int count;
  const int* first;
  const float* weights;
  float4* between;  // null where there is only the first pass
  std::byte* result[3];
  int result_pitch;
};

/// Rows have room for whole lanes.
__device__ void store_halves(const Pass& pass, int x, int y, const Light& light) {
  const Real channels[] = {light.r, light.g, light.b};
  for (int c = 0; c < 3; ++c) {
    const float* v = channels[c].lane;
    const __half2 pairs[] = {__floats2half2_rn(v[0], v[1]), __floats2half2_rn(v[2], v[3])};
    reinterpret_cast<uint2*>(pass.result[c] + y * pass.result_pitch)[x / kLanes] =
        reinterpret_cast<const uint2&>(pairs);
  }
}

// Neighbouring rows share texels, so a block takes several.
constexpr int kBlockColumns = 32 * kLanes;
constexpr int kBlockRows = kThreads / 32;

__global__ void __launch_bounds__(kThreads) shrink_down(const __grid_constant__ Pass pass) {
  __shared__ float decoded[256];
  const DecodeTable table(decoded, 1);
  table.fill(1);
  __syncthreads();
  const int x = static_cast<int>(blockIdx.x * kBlockColumns + threadIdx.x % 32 * kLanes);
  const int y = static_cast<int>(blockIdx.y * kBlockRows + threadIdx.x / 32);
  if (x >= pass.size.width || y >= pass.size.height) return;
  const ScreenConstants unmoved;
  const PointSampler<false> sampler({pass.content, unmoved, table, 1});
  Light sum{};
  for (int tap = 0; tap < pass.count; ++tap) {
    const Light light = sampler.texels(count_from(x), pass.first[y] + tap);
    sum = sum_of(sum, scaled(light, splat(pass.weights[y * pass.count + tap])));
  }
  if (pass.between == nullptr) return store_halves(pass, x, y, sum);
  for (int i = 0; i < kLanes; ++i) {
    if (x + i < pass.size.width)
      pass.between[y * pass.size.width + x + i] = {sum.r.lane[i], sum.g.lane[i], sum.b.lane[i], 0};
  }
}

/// A thread makes one pixel.
__global__ void __launch_bounds__(kThreads) shrink_across(const __grid_constant__ Pass pass) {
  const int x = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y);
  if (x >= pass.size.width) return;
  const float4* texels = pass.between + y * pass.content.shape.size.width + pass.first[x];
  float sums[3] = {};
  for (int tap = 0; tap < pass.count; ++tap) {
    const float weight = pass.weights[x * pass.count + tap];
    const float4 light = texels[tap];
    sums[0] += light.x * weight;
    sums[1] += light.y * weight;
    sums[2] += light.z * weight;
  }
  for (int c = 0; c < 3; ++c)
    reinterpret_cast<__half*>(pass.result[c] + y * pass.result_pitch)[x] = sums[c];
}

void start(void (*kernel)(Pass), Pass& pass, Size block, cudaStream_t stream) {
  void* parameters[] = {&pass};
  const dim3 grid(divide_up(pass.size.width, block.width),
                  divide_up(pass.size.height, block.height));
  check(cudaLaunchKernel(kernel, grid, kThreads, parameters, 0, stream));
}

}  // namespace

Preparer::Taps Preparer::upload(const ShrinkTaps& taps) const {
  const auto on_device = [this](auto values) {
    Allocation copy = allocate(values.size_bytes(), device_memory());
    // From pageable memory, this returns only once it has read the values.
    check(cudaMemcpyAsync(copy.get(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                          stream_));
    return copy;
  };
  return {taps.count, on_device(std::span(taps.first)), on_device(std::span(taps.weights))};
}

const ContentView& Preparer::prepare(const ContentView& content, Size size) {
  const Size from = content.shape.size;
  const Size between{from.width, size.height};
  if (from_ != from || result_.view().shape.size != size) {
    from_ = {};
    shrunk_down_.reset();
    across_ = upload({from.width, size.width});
    down_ = upload({from.height, size.height});
    if (between != size) shrunk_down_ = allocate(between.area() * sizeof(float4), device_memory());
    result_.reshape({.format = Format::kLinear, .size = size}, device_memory());
    from_ = from;
  }
  Pass pass{.content = content,
            .between = reinterpret_cast<float4*>(shrunk_down_.get()),
            .result = {result_.row(0, 0), result_.row(1, 0), result_.row(2, 0)},
            .result_pitch = result_.view().pitches[0]};
  const auto run = [&](void (*kernel)(Pass), const Taps& taps, Size written, Size block) {
    pass.size = written;
    pass.count = taps.count;
    pass.first = reinterpret_cast<const int*>(taps.first.get());
    pass.weights = reinterpret_cast<const float*>(taps.weights.get());
    start(kernel, pass, block, stream_);
  };
  run(shrink_down, down_, between, {kBlockColumns, kBlockRows});
  if (between != size) run(shrink_across, across_, size, {kThreads, 1});
  return result_.view();
}

}  // namespace mullion::cuda
