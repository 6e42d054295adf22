#include <array>

#include "kernels/cuda/error.h"
#include "kernels/cuda/fused_kernel.h"
#include "kernels/cuda/prepare.h"
#include "render/backend.h"
#include "render/device_tables.h"
#include "render/host_pictures.h"
#include "render/interop.h"
#include "render/prepared_sources.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/log.h"

namespace mullion {
namespace {

using cuda::check;

/// A job in flight: the events around each of its stages.
struct Job {
  cuda::Event upload_start = cuda::make_event();
  cuda::Event upload_end = cuda::make_event();
  cuda::Event start = cuda::make_event();
  cuda::Event kernel_start = cuda::make_event();
  cuda::Event kernel_end = cuda::make_event();
  cuda::Event end = cuda::make_event();
  std::shared_ptr<const Frame> frame;  // kept alive until the job is done
  bool uploads = false;
  bool has_textures = false;
  float texture_upload_ms = 0;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(BackendInfo info, bool has_interop)
      : info_(std::move(info)), has_interop_(has_interop) {}
  CudaBackend(const CudaBackend&) = delete;
  CudaBackend& operator=(const CudaBackend&) = delete;
  ~CudaBackend() override { cudaDeviceSynchronize(); }

  [[nodiscard]] const BackendInfo& info() const override { return info_; }

  std::uint64_t render(const RenderJob& request) override {
    Job& job = jobs_.at(tickets_ % kJobsInFlight);
    check(cudaEventSynchronize(job.end.get()));
    job.has_textures = request.textures != nullptr;
    job.texture_upload_ms = 0;
    upload(request, job);
    record(job.start);
    if (Registration* registration = try_register(request.textures)) {
      const MappedTextures mapped(*registration, stream_.get());
      launch(request, mapped.surfaces(), job);
    } else {
      launch(request, own_surfaces(request.plan.screens), job);
    }
    const bool copies_back = request.textures != nullptr && !has_interop_;
    if (copies_back) start_download();
    record(job.end);
    if (copies_back) {
      check(cudaEventSynchronize(job.end.get()));
      const Instant start = Clock::now();
      pictures_.upload_to(*request.textures);
      job.texture_upload_ms = milliseconds_since(start);
    }
    return tickets_++;
  }

  StageTimes finish(std::uint64_t ticket) override {
    using cuda::milliseconds_between;
    Job& job = jobs_.at(ticket % kJobsInFlight);
    check(cudaEventSynchronize(job.end.get()));
    job.frame.reset();
    const float kernel_ms = milliseconds_between(job.kernel_start, job.kernel_end);
    const float around_ms = milliseconds_between(job.start, job.end) - kernel_ms;
    return {.upload_ms = job.uploads ? milliseconds_between(job.upload_start, job.upload_end) : 0,
            .process_ms = kernel_ms,
            .interop_ms = job.has_textures ? std::max(around_ms, 0.0F) + job.texture_upload_ms : 0};
  }

  bool survives_failure() override { return cudaDeviceSynchronize() == cudaSuccess; }

  std::span<const Image> pictures() override {
    start_download();
    check(cudaStreamSynchronize(stream_.get()));
    return pictures_.images();
  }

 private:
  void record(const cuda::Event& event) { check(cudaEventRecord(event.get(), stream_.get())); }

  /// On a stream of its own and into the other buffer, so that it overlaps the job before.
  void upload(const RenderJob& request, Job& job) {
    job.frame = request.frame;
    job.uploads =
        !job.frame->is_on_device && (job.frame->id != uploaded_id_ || request.uploads_again);
    if (!job.uploads) return;
    uploaded_id_.reset();
    std::swap(content_, spare_content_);
    check(cudaEventRecord(job.upload_start.get(), upload_stream_.get()));
    cuda::copy_content(job.frame->view(), content_, cuda::device_memory(), upload_stream_.get());
    check(cudaEventRecord(job.upload_end.get(), upload_stream_.get()));
    check(cudaStreamWaitEvent(stream_.get(), job.upload_end.get()));
    uploaded_id_ = request.frame->id;
  }

  /// Some drivers name a device for OpenGL and still refuse its textures.
  Registration* try_register(TextureSet* textures) {
    if (textures == nullptr || !has_interop_) return nullptr;
    try {
      return &register_once(*textures);
    } catch (const cuda::Error& error) {
      check(cudaStreamSynchronize(stream_.get()));  // throws where CUDA itself has failed
      has_interop_ = false;
      info_.route = fmt::format("copy back, since interop failed: {}", error.what());
      log::warning("CUDA goes on with a {}", info_.route);
      return nullptr;
    }
  }

  void launch(const RenderJob& request, std::span<const cudaSurfaceObject_t> surfaces, Job& job) {
    record(job.kernel_start);
    const ContentView content = job.frame->is_on_device ? job.frame->view() : content_.view();
    cuda::render(sources_.update(request, content, stream_.get()),
                 tables_.update(request.plan, stream_.get()), surfaces, stream_.get());
    record(job.kernel_end);
  }

  std::span<const cudaSurfaceObject_t> own_surfaces(std::span<const ScreenConstants> screens) {
    if (!std::ranges::equal(outputs_, screens, {}, &cuda::DeviceOutput::size,
                            &ScreenConstants::size)) {
      check(cudaStreamSynchronize(stream_.get()));
      outputs_.clear();
      surfaces_.clear();
      for (const ScreenConstants& screen : screens) {
        surfaces_.push_back(outputs_.emplace_back(screen.size).surface());
      }
    }
    return surfaces_;
  }

  void start_download() {
    const std::span<Image> images = pictures_.fit(outputs_, &cuda::DeviceOutput::size);
    for (std::size_t index = 0; index < images.size(); ++index) {
      outputs_[index].download(images[index], stream_.get());
    }
  }

  BackendInfo info_;
  bool has_interop_;
  cuda::Stream stream_ = cuda::make_stream();
  cuda::Stream upload_stream_ = cuda::make_stream();
  std::array<Job, kJobsInFlight> jobs_;
  std::uint64_t tickets_ = 0;
  ContentBuffer content_;
  ContentBuffer spare_content_;
  PreparedSources<cuda::Preparer> sources_;
  DeviceTables tables_;
  std::optional<std::uint64_t> uploaded_id_;
  std::vector<cuda::DeviceOutput> outputs_;
  std::vector<cudaSurfaceObject_t> surfaces_;
  HostPictures pictures_{cuda::pinned_memory()};
};

void require_driver() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) throw Error("no NVIDIA driver is installed");
  if (driver / 1000 < CUDART_VERSION / 1000) {
    throw Error("the NVIDIA driver supports CUDA {}, and this build needs {}", driver / 1000,
                cuda::describe_required_driver(CUDART_VERSION / 1000 * 1000));
  }
}

BackendInfo describe_device(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  if (properties.major * 10 + properties.minor < 75) {
    throw Error("{} is sm_{}{}, and Mullion needs sm_75 (Turing) or newer", properties.name,
                properties.major, properties.minor);
  }
  std::array<char, 32> bus_id{};
  check(cudaDeviceGetPCIBusId(bus_id.data(), bus_id.size(), device));
  return {.kind = BackendKind::kCuda, .device = properties.name, .pci_bus_id = bus_id.data()};
}

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(TextureRoute route) {
  try {
    require_driver();
    const auto gl_device = route == TextureRoute::kInterop ? device_of_gl_context() : std::nullopt;
    BackendInfo info = describe_device(gl_device.value_or(0));
    cuda::use_device(gl_device.value_or(0));
    cuda::load_kernels();
    info.route = gl_device ? "CUDA/OpenGL interop" : "copy back";
    if (route == TextureRoute::kInterop && !gl_device) {
      info.route += ", since OpenGL does not run on a CUDA device";
    }
    return std::make_unique<CudaBackend>(std::move(info), gl_device.has_value());
  } catch (const cuda::Error& error) {
    throw Error("{}", error.what());
  }
}

std::pmr::memory_resource* upload_memory() {
  return cuda::pinned_memory();
}

}  // namespace mullion
