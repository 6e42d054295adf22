#include "kernels/cuda/fused_kernel.h"

#include <algorithm>
#include <array>
#include <bitset>

#include "kernels/cuda/error.h"
#include "kernels/cuda/store.cuh"
#include "kernels/cuda/tensor_blur.cuh"

namespace mullion::cuda {
namespace {

/// A kernel's whole input. It sits in the constant bank, so a screen's constants cost neither
/// loads nor registers. blockIdx.z is the screen.
struct Launch {
  static constexpr int kMaxScreens = 16;

  ContentView content;
  int block_steps;   // how many steps of its screen a blurring block finishes
  int table_copies;  // for a blurring block
  cudaSurfaceObject_t outputs[kMaxScreens];
  ScreenConstants screens[kMaxScreens];
};
static_assert(sizeof(Launch) <= 4096, "the limit on kernel parameters before CUDA 12.1");

// A surface's memory sectors span two rows, so a warp that stores to one row alone is far slower.
constexpr int kPatchWidth = 64;
constexpr int kPatchRows = 32;

extern __shared__ uint4 shared_memory[];

/// The blocks that should fit on a multiprocessor, which caps a thread's registers. All were
/// measured.
template <int Reach, typename Sampler, Steps Compiled>
constexpr int resident_blocks() {
  if (Reach == 1 && Sampler::kLoadsAhead && Compiled == Steps::kPlain) return 3;
  if (Reach > 0) return Reach <= 4 ? 2 : 1;
#if __CUDA_ARCH__ == 750  // which holds only 1024 threads
  if (Sampler::kLoadsAhead) return 4;
#endif
  if (Sampler::kLoadsAhead) return Compiled == Steps::kTabled ? 4 : 6;
  if (Sampler::kSharedBytes > 0) return 7;
  return std::is_same_v<Sampler, PointSampler<true>> ? 3 : 4;
}

template <typename Sampler, Steps Compiled>
__global__ void __launch_bounds__(Sampler::kBlockThreads, resident_blocks<0, Sampler, Compiled>())
    unfiltered(const __grid_constant__ Launch launch) {
  constexpr int kRowThreads = kPatchWidth / kLanes;
  constexpr int kRowsPerRound = Sampler::kBlockThreads / kRowThreads;
  constexpr int kRounds = kPatchRows / kRowsPerRound;
  const ScreenConstants& screen = launch.screens[blockIdx.z];
  const int left = static_cast<int>(blockIdx.x) * kPatchWidth;
  const int top = static_cast<int>(blockIdx.y) * kPatchRows;
  if (left >= screen.size.width || top >= screen.size.height) return;

  __shared__ float decoded[256];
  const DecodeTable table(decoded, 1);
  Sampler sampler({launch.content, screen, table, 1, shared_memory});
  const int x = left + static_cast<int>(threadIdx.x % kRowThreads) * kLanes;
  const int first_y = top + static_cast<int>(threadIdx.x / kRowThreads);
  const auto finish = [&](const Light& light, int y) {
    const Word pixels =
        finish_pixel<Compiled>(screen, screen.trim, light, count_from(x), splat_word(y),
                               {left, top, left + kPatchWidth, top + kPatchRows});
    store_run<kLanes>(launch.outputs[blockIdx.z], screen.size, pixels.lane, x, y);
  };
  if constexpr (Sampler::kLoadsAhead) {
    const bool is_simple = sampler.is_aligned_inside(left, kPatchWidth);
    typename Sampler::Quad quads[kRounds];
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      const int y = first_y + i * kRowsPerRound;
      quads[i] =
          is_simple ? sampler.template fetch<true>(x, y) : sampler.template fetch<false>(x, y);
    }
    table.fill(1);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kRounds; ++i) finish(sampler.decode(quads[i]), first_y + i * kRowsPerRound);
  } else {
    if (launch.content.shape.format == Format::kRgba8) {
      table.fill<Sampler::kBlockThreads>(1);
      __syncthreads();
    }
    sampler.stage(left, top);
#pragma unroll 1
    for (int y = first_y; y < top + kPatchRows; y += kRowsPerRound) finish(sampler.sample(x, y), y);
  }
}

/// Finishes the lane's pixels of the 16 rows that `blur` has ready, which lie in `area`.
template <Steps Compiled, int Reach>
__device__ __forceinline__ void finish_step(const Launch& launch, const WarpBlur<Reach>& blur,
                                            const Centres& centres, const PixelRect& area) {
  const ScreenConstants& screen = launch.screens[blockIdx.z];
  const cudaSurfaceObject_t output = launch.outputs[blockIdx.z];
  const int x = area.left + blur.column();
  const int y = area.top + blur.row();
  const float unscale = blur.unscale();
  const auto [r, g, b] = screen.trim.gain;
  const Trim folded{.gain = {r * unscale, g * unscale, b * unscale}, .offset = screen.trim.offset};
  const bool is_inside = area.right <= screen.size.width && area.bottom <= screen.size.height;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    Light light = blur.blur_down(half);
    if (Compiled != Steps::kPlain) light = scaled(light, splat(unscale));
    if (Compiled != Steps::kPlain && Reach == 1 && screen.filter.sharpen != 0)
      light = unsharp_mask(screen.filter, centres.at(half), light);
    const Word pixels = finish_pixel<Compiled>(
        screen, Compiled == Steps::kPlain ? folded : screen.trim, light,
        splat_word(x) + Word{0, 1, 0, 1}, splat_word(y + 8 * half) + Word{0, 0, 4, 4}, area);
    if (is_inside) {
      store_whole_run<2>(output, pixels.lane, x, y + 8 * half);
      store_whole_run<2>(output, pixels.lane + 2, x, y + 8 * half + 4);
    } else {
      store_run<2>(output, screen.size, pixels.lane, x, y + 8 * half);
      store_run<2>(output, screen.size, pixels.lane + 2, x, y + 8 * half + 4);
    }
  }
}

constexpr int steps_in(Size screen) {
  return divide_up(screen.width, kStripWidth) * divide_up(screen.height, kStepRows);
}

/// Two take turns, so that one barrier a step is enough, unless the sampler has a barrier anyway.
template <typename Sampler>
constexpr int kTiles = Sampler::kSharedBytes > 0 ? 1 : 2;

template <int Reach, typename Sampler, Steps Compiled>
__global__ void __launch_bounds__(kThreads, resident_blocks<Reach, Sampler, Compiled>())
    filtered(const __grid_constant__ Launch launch) {
  const ScreenConstants& screen = launch.screens[blockIdx.z];
  // The screen's strips are laid end to end, so that all blocks get as many steps.
  const int strip_steps = divide_up(screen.size.height, kStepRows);
  int next = static_cast<int>(blockIdx.x) * launch.block_steps;
  const int end = min(next + launch.block_steps, steps_in(screen.size));
  if (next >= end) return;

  auto* tiles = reinterpret_cast<LightTile<Reach>*>(shared_memory);
  auto* sampler_memory = reinterpret_cast<std::byte*>(tiles + kTiles<Sampler>);
  const DecodeTable table(sampler_memory + Sampler::kSharedBytes, launch.table_copies);
  Sampler sampler({launch.content, screen, table, kTileScale, sampler_memory});
  table.fill(kTileScale);
  WarpBlur<Reach> blur(screen.filter);
  Centres centres;
#pragma unroll 1
  while (next < end) {
    const int left = next / strip_steps * kStripWidth;
    const int top = next % strip_steps * kStepRows;
    const int steps = min(end - next, strip_steps - next % strip_steps) + Reach;
    next += steps - Reach;
    TileLoader<Reach, Sampler> loader(sampler, left);
    const int first_sampled = top - LightTile<Reach>::kHalo;
    loader.fetch(first_sampled);
    __syncthreads();
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      LightTile<Reach>& tile = tiles[step & (kTiles<Sampler> - 1)];
      loader.store(tile);
      if (step + 1 < steps) loader.fetch(first_sampled + (step + 1) * kStepRows);
      __syncthreads();
      blur.push(tile);
      if constexpr (Compiled != Steps::kPlain && Reach == 1) {  // sharpening has radius 3
        if (screen.filter.sharpen != 0) centres.push(tile, blur.column(), blur.row());
      }
      if (step < Reach) continue;
      const int y = top + (step - Reach) * kStepRows;
      finish_step<Compiled>(launch, blur, centres, {left, y, left + kStripWidth, y + kStepRows});
    }
  }
}

/// One compiled form of the kernel, and the screens that it serves.
struct Variant {
  void (*kernel)(Launch);
  int threads;
  int shared_bytes;
  int reach;  // radii up to 8 · reach
  bool (*can_sample)(const ScreenConstants& screen, Format source);
  Steps steps;

  bool serves(const ScreenConstants& screen, Format source) const {
    return screen.filter.radius <= 8 * reach && can_sample(screen, source) &&
           screen.steps() <= steps;
  }
};

template <int Reach, typename Sampler, Steps Compiled>
Variant variant() {
  Variant result{nullptr, Sampler::kBlockThreads, Sampler::kSharedBytes,
                 Reach,   Sampler::serves,        Compiled};
  if constexpr (Reach == 0) {
    result.kernel = unfiltered<Sampler, Compiled>;
  } else {
    result.kernel = filtered<Reach, Sampler, Compiled>;
    result.shared_bytes += kTiles<Sampler> * sizeof(LightTile<Reach>);
  }
  return result;
}

template <int Reach>
using LinesFor = std::conditional_t<Reach == 0, LineSampler<kPatchWidth, kPatchRows, kThreads / 2>,
                                    LineSampler<kStripWidth + 16 * Reach, kStepRows, kThreads>>;

constexpr Steps kPlain = Steps::kPlain;
constexpr Steps kFull = Steps::kFull;
constexpr Steps kTabled = Steps::kTabled;

/// The leanest first, and the last serves any screen. Beyond a reach of 2, lines would not fit in
/// sm_75's shared memory.
// clang-format off
const std::array kVariants{
  variant<0, DirectSampler, kPlain>(), variant<0, DirectSampler, kFull>(), variant<0, DirectSampler, kTabled>(),
  variant<0, LinesFor<0>, kPlain>(), variant<0, LinesFor<0>, kFull>(), variant<0, LinesFor<0>, kTabled>(),
  variant<0, PointSampler<false>, kTabled>(), variant<0, PointSampler<true>, kTabled>(),
  variant<1, DirectSampler, kPlain>(), variant<1, DirectSampler, kFull>(),
  variant<1, LinesFor<1>, kPlain>(), variant<1, LinesFor<1>, kTabled>(), variant<1, PointSampler<false>, kTabled>(),
  variant<1, PointSampler<true>, kTabled>(),
  variant<2, DirectSampler, kPlain>(), variant<2, LinesFor<2>, kTabled>(), variant<2, PointSampler<true>, kTabled>(),
  variant<4, DirectSampler, kPlain>(), variant<4, DirectSampler, kFull>(), variant<4, PointSampler<true>, kTabled>(),
  variant<8, DirectSampler, kPlain>(), variant<8, DirectSampler, kFull>(), variant<8, PointSampler<true>, kTabled>()};
// clang-format on
static_assert(kMaxBlurRadius == 8 * 8);

const Variant& variant_for(const ScreenConstants& screen, Format source) {
  return *std::find_if(kVariants.begin(), kVariants.end(),
                       [&](const Variant& candidate) { return candidate.serves(screen, source); });
}

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// Many, on cards where that costs no resident blocks.
int table_copies() {
  constexpr int kRoomyBytes = 200 * 1024;
  return device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) > kRoomyBytes ? 32 : 1;
}

int shared_bytes_of(const Variant& variant, int copies) {
  return variant.shared_bytes + (variant.reach > 0 ? copies * DecodeTable::kBytesPerCopy : 0);
}

/// The fewest with which all blocks run at once. Blends make some steps dearer than others, so
/// there it takes several waves of blocks to even out.
int steps_per_block(const Variant& variant, std::span<const ScreenConstants> screens,
                    int shared_bytes) {
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, variant.kernel, variant.threads,
                                                      shared_bytes));
  const int waves = variant.steps == kTabled && variant.reach == 1 ? 4 : 1;
  const int blocks = waves * resident * device_attribute(cudaDevAttrMultiProcessorCount);
  int steps = 0;
  for (const ScreenConstants& screen : screens) steps += steps_in(screen.size);
  // Each screen's last block may be nearly empty.
  return divide_up(steps, std::max(blocks - static_cast<int>(screens.size()) + 1, 1));
}

void start(const Variant& variant, Launch& launch, std::size_t count, cudaStream_t stream) {
  const std::span screens(launch.screens, count);
  launch.table_copies = launch.content.shape.format == Format::kRgba8 ? table_copies() : 1;
  const int shared_bytes = shared_bytes_of(variant, launch.table_copies);
  if (variant.reach > 0) launch.block_steps = steps_per_block(variant, screens, shared_bytes);
  dim3 grid(1, 1, static_cast<unsigned>(count));
  for (const ScreenConstants& screen : screens) {
    const Size blocks = variant.reach > 0
                            ? Size{divide_up(steps_in(screen.size), launch.block_steps), 1}
                            : Size{divide_up(screen.size.width, kPatchWidth),
                                   divide_up(screen.size.height, kPatchRows)};
    grid.x = std::max<unsigned>(grid.x, blocks.width);
    grid.y = std::max<unsigned>(grid.y, blocks.height);
  }
  void* parameters[] = {&launch};
  check(cudaLaunchKernel(variant.kernel, grid, variant.threads, parameters, shared_bytes, stream));
}

}  // namespace

void render(std::span<const ContentView> sources, std::span<const ScreenConstants> screens,
            std::span<const cudaSurfaceObject_t> outputs, cudaStream_t stream) {
  const auto kernel_and_source = [&](std::size_t index) {
    const std::size_t source = screens[index].placement.source;
    return std::pair(&variant_for(screens[index], sources[source].shape.format), source);
  };
  std::bitset<256> is_launched;
  for (std::size_t first = 0; first < screens.size(); ++first) {
    if (is_launched.test(first)) continue;
    const auto shared = kernel_and_source(first);
    Launch launch;
    launch.content = sources[shared.second];
    std::size_t count = 0;
    for (std::size_t index = first; index < screens.size() && count < Launch::kMaxScreens;
         ++index) {
      if (is_launched.test(index) || kernel_and_source(index) != shared) continue;
      is_launched.set(index);
      launch.screens[count] = screens[index];
      launch.outputs[count++] = outputs[index];
    }
    start(*shared.first, launch, count, stream);
  }
}

void load_kernels() {
  for (const Variant& variant : kVariants) {
    check(cudaFuncSetAttribute(variant.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               shared_bytes_of(variant, table_copies())));
  }
}

}  // namespace mullion::cuda
