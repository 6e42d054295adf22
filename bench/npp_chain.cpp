#include "bench/npp_chain.h"

#include <nppi.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "colour/samples.h"
#include "kernels/cuda/error.h"
#include "kernels/cuda/resources.h"
#include "speed/gpu_timer.h"
#include "support/error.h"

// NOLINTBEGIN(modernize-avoid-c-arrays): NPP's own types
namespace mullion::bench {
namespace {

using cuda::check;

constexpr int kStep = 4 * k8K.width;
constexpr NppiSize kWhole{k8K.width, k8K.height};
constexpr NppiSize kScreen{k4K.width, k4K.height};
constexpr int kLutSide = 33;

template <typename T>
cuda::Owner<T*, cudaFree> on_device(const std::vector<T>& values) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(T)));
  check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return cuda::Owner<T*, cudaFree>(static_cast<T*>(memory));
}

void check_npp(NppStatus status) {
  if (status < NPP_SUCCESS) throw Error("NPP error {}", static_cast<int>(status));
}

NppStreamContext make_context() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

std::vector<float> gaussian(const Case& job) {
  std::vector<float> weights{1};
  for (int d = 1; d <= job.radius; ++d) {
    weights.push_back(static_cast<float>(std::exp(-d * d / (2 * job.sigma() * job.sigma()))));
    weights.insert(weights.begin(), weights.back());
  }
  const float sum = std::reduce(weights.begin(), weights.end());
  for (float& weight : weights) weight /= sum;
  return weights;
}

std::vector<Npp32u> identity_lut() {
  std::vector<Npp32u> nodes;
  const auto code = [](double value) { return static_cast<unsigned>(255 * value); };
  for (const auto& [r, g, b] : lattice_codes(kLutSide))
    nodes.push_back(rgba8(code(r), code(g), code(b)));
  return nodes;
}

int offset_of(std::size_t screen) {
  const auto [left, top] = corner_of(screen);
  return top * kStep + 4 * left;
}

/// Each step reads `picture_`, and leaves its result there.
class NppChain {
 public:
  explicit NppChain(const Case& job) : job_(job) {
    cuda::copy_content(job.workload.frame->view(), content_, cuda::device_memory(), nullptr);
    for (std::size_t node = 0; node < levels_.size(); ++node)
      levels_.at(node) = static_cast<Npp8u>(255 * node / (kLutSide - 1));
  }

  [[nodiscard]] int blur_ways() const { return job_.radius == 0 ? 1 : job_.radius <= 4 ? 3 : 2; }

  void run(int blur_way) {
    picture_ = reinterpret_cast<const Npp8u*>(content_.view().planes[0]);
    if (job_.chain == Chain::kCubic) enlarge();
    if (job_.chain == Chain::kFullShow) convert_and_warp();
    if (job_.radius > 0) blur(blur_way);
    twist();
    if (job_.chain == Chain::kFullShow) {
      look_up_and_mask();
    } else {
      const Npp8u* tables[]{curve_.get(), curve_.get(), curve_.get(), curve_.get()};
      step([&](Npp8u* to) {
        return nppiLUTPalette_8u_C4R_Ctx(picture_, kStep, to, kStep, kWhole, tables, 8, context_);
      });
    }
  }

 private:
  using Bytes = cuda::Owner<Npp8u*, cudaFree>;

  template <typename Call>
  void step(Call call) {
    Npp8u* to = picture_ == first_.get() ? second_.get() : first_.get();
    check_npp(call(to));
    picture_ = to;
  }

  template <typename Call>
  void step_each_screen(Call call) {
    step([&](Npp8u* to) {
      for (std::size_t screen = 0; screen < 4; ++screen)
        check_npp(call(screen, to + offset_of(screen)));
      return NPP_SUCCESS;
    });
  }

  void enlarge() {
    step([&](Npp8u* to) {
      return nppiResize_8u_C4R_Ctx(picture_, content_.view().pitches[0], kScreen,
                                   {0, 0, k4K.width, k4K.height}, to, kStep, kWhole,
                                   {0, 0, k8K.width, k8K.height}, NPPI_INTER_CUBIC, context_);
    });
  }

  void convert_and_warp() {
    const ContentView& video = content_.view();
    const NppiSize size{video.shape.size.width, video.shape.size.height};
    const Npp8u* planes[]{picture_, reinterpret_cast<const Npp8u*>(video.planes[1])};
    step([&](Npp8u* to) {
      return nppiNV12ToRGB_709HDTV_8u_P2C3R_Ctx(planes, video.pitches[0], to, kStep, size,
                                                context_);
    });
    const int order[]{0, 1, 2, 3};
    step([&](Npp8u* to) {
      return nppiSwapChannels_8u_C3C4R_Ctx(picture_, kStep, to, kStep, size, order, 255, context_);
    });
    step_each_screen([&](std::size_t screen, Npp8u* to) {
      const auto [left, top] = corner_of(screen);
      const double matrix[3][3]{
          {0.98, 0.002, -0.88 * left}, {-0.003, 0.98, -0.8 * top}, {1e-7, 1e-7, 1}};
      return nppiWarpPerspective_8u_C4R_Ctx(picture_, size, kStep, {0, 0, size.width, size.height},
                                            to, kStep, {0, 0, k4K.width, k4K.height}, matrix,
                                            NPPI_INTER_LINEAR, context_);
    });
  }

  void blur(int way) {
    const int taps = 2 * job_.radius + 1;
    constexpr std::array kMasks{NPP_MASK_SIZE_3_X_3, NPP_MASK_SIZE_5_X_5, NPP_MASK_SIZE_7_X_7,
                                NPP_MASK_SIZE_9_X_9};
    if (way == 0) {
      step([&](Npp8u* to) {
        return nppiFilterGaussAdvancedBorder_8u_C4R_Ctx(picture_, kStep, kWhole, {0, 0}, to, kStep,
                                                        kWhole, taps, weights_.get(),
                                                        NPP_BORDER_REPLICATE, context_);
      });
    } else if (way == 1) {
      for (const auto pass :
           {nppiFilterRowBorder32f_8u_C4R_Ctx, nppiFilterColumnBorder32f_8u_C4R_Ctx}) {
        step([&](Npp8u* to) {
          return pass(picture_, kStep, kWhole, {0, 0}, to, kStep, kWhole, weights_.get(), taps,
                      job_.radius, NPP_BORDER_REPLICATE, context_);
        });
      }
    } else {
      step([&](Npp8u* to) {
        return nppiFilterGaussBorder_8u_C4R_Ctx(
            picture_, kStep, kWhole, {0, 0}, to, kStep, kWhole,
            kMasks.at(static_cast<std::size_t>(job_.radius - 1)), NPP_BORDER_REPLICATE, context_);
      });
    }
  }

  void twist() {
    step_each_screen([&](std::size_t screen, Npp8u* to) {
      const auto [r, g, b] = job_.workload.plan.screens[screen].trim.gain;
      const Npp32f matrix[3][4]{{r, 0, 0, 0}, {0, g, 0, 0}, {0, 0, b, 0}};
      return nppiColorTwist32f_8u_C4R_Ctx(picture_ + offset_of(screen), kStep, to, kStep, kScreen,
                                          matrix, context_);
    });
  }

  void look_up_and_mask() {
    Npp8u* levels[]{levels_.data(), levels_.data(), levels_.data()};
    int counts[]{kLutSide, kLutSide, kLutSide};
    step([&](Npp8u* to) {
      return nppiLUT_Trilinear_8u_C4R_Ctx(picture_, kStep, to, kStep, kWhole, lut_.get(), levels,
                                          counts, context_);
    });
    step([&](Npp8u* to) {
      return nppiMulScale_8u_C4R_Ctx(picture_, kStep, mask_.get(), kStep, to, kStep, kWhole,
                                     context_);
    });
  }

  static Bytes make_picture() { return on_device(std::vector<Npp8u>(4 * k8K.area(), 200)); }
  static Bytes make_curve() {
    const auto curve = peer_curve();
    return on_device(std::vector(curve.begin(), curve.end()));
  }

  const Case& job_;
  NppStreamContext context_ = make_context();
  ContentBuffer content_;
  const Npp8u* picture_ = nullptr;
  Bytes first_ = make_picture();
  Bytes second_ = make_picture();
  Bytes mask_ = make_picture();
  Bytes curve_ = make_curve();
  cuda::Owner<float*, cudaFree> weights_ = on_device(gaussian(job_));
  cuda::Owner<Npp32u*, cudaFree> lut_ = on_device(identity_lut());
  std::array<Npp8u, kLutSide> levels_{};
};

}  // namespace

double npp_milliseconds(const Case& job) {
  NppChain chain(job);
  double best = std::numeric_limits<double>::max();
  for (int way = 0; way < chain.blur_ways(); ++way)
    best = std::min(best, speed::gpu_milliseconds_for([&] { chain.run(way); }));
  return best;
}

}  // namespace mullion::bench
// NOLINTEND(modernize-avoid-c-arrays)
