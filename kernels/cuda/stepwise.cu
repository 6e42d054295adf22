#include "kernels/cuda/stepwise.h"

#include "kernels/cuda/error.h"
#include "kernels/cuda/resources.h"
#include "kernels/cuda/samplers.cuh"
#include "kernels/cuda/store.cuh"

namespace mullion::cuda {
namespace {

constexpr int kBlockColumns = 16 * kLanes;
constexpr int kBlockRows = kThreads / 16;

/// Three planes of a screen and its halo, with rows of whole lanes.
struct Planes {
  float* floats;
  Size size;

  __device__ float* at(int channel, int x, int y) const {
    return floats + (std::size_t{1} * channel * size.height + y) * size.width + x;
  }
  template <bool Aligned = true>
  __device__ Light read(int x, int y) const {
    const auto channel = [&](int c) {
      const float* p = at(c, x, y);
      const float4 v =
          Aligned ? *reinterpret_cast<const float4*>(p) : float4{p[0], p[1], p[2], p[3]};
      return Real{v.x, v.y, v.z, v.w};
    };
    return {channel(0), channel(1), channel(2)};
  }
  __device__ void write(int x, int y, const Light& light) const {
    const Real channels[] = {light.r, light.g, light.b};
    for (int c = 0; c < 3; ++c) {
      const float* v = channels[c].lane;
      *reinterpret_cast<float4*>(at(c, x, y)) = {v[0], v[1], v[2], v[3]};
    }
  }
};

enum class Step { kSample, kSampleDirectly, kBlurAcross, kBlurDown, kTrim, kFinish };

struct Pass {
  ContentView content;
  ScreenConstants screen;
  cudaSurfaceObject_t output;
  Planes sampled;
  Planes from;
  Planes to;
  Size size;
};

template <bool Across>
__device__ Light blurred(const Pass& pass, const float* weights, int x, int y) {
  Light sum{};
  for (int tap = 0; tap <= 2 * pass.screen.filter.radius; ++tap) {
    const Light light = pass.from.read<!Across>(Across ? x + tap : x, Across ? y : y + tap);
    sum = sum_of(sum, scaled(light, splat(weights[tap])));
  }
  return sum;
}

template <Step Which>
__global__ void __launch_bounds__(kThreads) run_step(const __grid_constant__ Pass pass) {
  const ScreenConstants& screen = pass.screen;
  const int radius = screen.filter.radius;
  __shared__ float values[256];  // the decode table, or the blur's weights
  const DecodeTable table(values, 1);
  if constexpr (Which <= Step::kSampleDirectly) {
    table.fill(1);
  } else if constexpr (Which <= Step::kBlurDown) {
    values[threadIdx.x] =
        blur_weight(screen.filter, splat(static_cast<float>(threadIdx.x) - radius)).lane[0];
  }
  __syncthreads();
  const int x = static_cast<int>(blockIdx.x * kBlockColumns + threadIdx.x % 16 * kLanes);
  const int y = static_cast<int>(blockIdx.y * kBlockRows + threadIdx.x / 16);
  if (x >= pass.size.width || y >= pass.size.height) return;

  if constexpr (Which == Step::kSample) {
    pass.to.write(
        x, y, PointSampler<true>({pass.content, screen, table, 1}).sample(x - radius, y - radius));
  } else if constexpr (Which == Step::kSampleDirectly) {
    const DirectSampler sampler({pass.content, screen, table, 1});
    const bool is_simple = radius % kLanes == 0 && sampler.is_aligned_inside(x - radius, kLanes);
    pass.to.write(x, y,
                  sampler.decode(is_simple ? sampler.fetch<true>(x - radius, y - radius)
                                           : sampler.fetch<false>(x - radius, y - radius)));
  } else if constexpr (Which == Step::kBlurAcross) {
    pass.to.write(x, y, blurred<true>(pass, values, x, y));
  } else if constexpr (Which == Step::kBlurDown) {
    const Light light = blurred<false>(pass, values, x, y);
    pass.to.write(
        x, y,
        screen.filter.sharpen == 0
            ? light
            : unsharp_mask(screen.filter, pass.sampled.read<false>(x + radius, y + radius), light));
  } else if constexpr (Which == Step::kTrim) {
    pass.to.write(x, y, apply_trim<true>(screen.trim, pass.from.read(x, y)));
  } else {
    const Word pixels =
        finish_pixel<Steps::kTabled>(screen, Trim{}, pass.from.read(x, y), count_from(x),
                                     splat_word(y), {x, y, x + kLanes, y + 1});
    store_run<kLanes>(pass.output, screen.size, pixels.lane, x, y);
  }
}

}  // namespace

void StepwiseRenderer::render(std::span<const ContentView> sources,
                              std::span<const ScreenConstants> screens,
                              std::span<const cudaSurfaceObject_t> outputs, cudaStream_t stream) {
  for (std::size_t index = 0; index < screens.size(); ++index) {
    const ScreenConstants& screen = screens[index];
    const int halo = 2 * screen.filter.radius;
    const Size padded{round_up(screen.size.width, kLanes) + round_up(halo, kLanes),
                      screen.size.height + halo};
    if (const std::size_t bytes = 9 * padded.area() * sizeof(float); bytes > bytes_) {
      memory_ = allocate(bytes, device_memory());
      bytes_ = bytes;
    }
    const auto buffer = [&](int which) {
      return Planes{reinterpret_cast<float*>(memory_.get()) + 3 * which * padded.area(), padded};
    };
    Pass pass{sources[screen.placement.source], screen, outputs[index], buffer(0)};
    const auto run = [&](void (*kernel)(Pass), int to, Size size) {
      pass.from = std::exchange(pass.to, buffer(to));
      pass.size = size;
      void* parameters[] = {&pass};
      const dim3 grid(divide_up(size.width, kBlockColumns), divide_up(size.height, kBlockRows));
      check(cudaLaunchKernel(kernel, grid, kThreads, parameters, 0, stream));
    };
    run(DirectSampler::serves(screen, pass.content.shape.format) ? run_step<Step::kSampleDirectly>
                                                                 : run_step<Step::kSample>,
        0, padded);
    if (halo > 0) {
      run(run_step<Step::kBlurAcross>, 1, {screen.size.width, padded.height});
      run(run_step<Step::kBlurDown>, 2, screen.size);
    }
    run(run_step<Step::kTrim>, 1, screen.size);

    run(run_step<Step::kFinish>, 1, screen.size);
  }
}

}  // namespace mullion::cuda
