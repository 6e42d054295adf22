// A back end turns a content frame into one picture per screen. It holds nothing of the wall, so
// either can take the next frame. One thread at a time.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "display/texture_ring.h"
#include "render/bake.h"
#include "telemetry/frame_record.h"

namespace mullion {

struct RenderJob {
  std::shared_ptr<const Frame> frame;
  const RenderPlan& plan;
  TextureSet* textures = nullptr;  // null leaves the pictures in the back end's own memory
  bool uploads_again = false;      // and prepares again, even where that was done for this frame
};

struct StageTimes {
  float upload_ms = kNotMeasured;
  float process_ms = kNotMeasured;
  float interop_ms = kNotMeasured;
};

struct BackendInfo {
  BackendKind kind;
  std::string device;
  std::string route;       // how pictures reach OpenGL, and why
  std::string pci_bus_id;  // of a GPU
};

class Backend {
 public:
  /// A job's times can be asked for until this many more have been given.
  static constexpr std::uint64_t kJobsInFlight = 2;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual const BackendInfo& info() const = 0;

  /// May return before the work is done, though later OpenGL commands will see it. Returns the
  /// job's ticket. Allocates only when sizes change.
  virtual std::uint64_t render(const RenderJob& job) = 0;

  /// Waits for that job. Asked just before the job kJobsInFlight later, it costs no time.
  virtual StageTimes finish(std::uint64_t ticket) = 0;

  /// After a member has thrown: whether it could still render something else.
  [[nodiscard]] virtual bool survives_failure() { return false; }

  /// The pictures of the last job, which must have had no textures. Valid until the next job.
  virtual std::span<const Image> pictures() = 0;
};

/// What the user asked for.
enum class BackendChoice : std::uint8_t { kAuto, kCuda, kCpu };

/// How the CUDA back end's pictures are to reach textures.
enum class TextureRoute : std::uint8_t {
  kNone,      // there is no OpenGL context
  kInterop,   // where the current context is on a CUDA device; else as kCopyBack
  kCopyBack,  // through host memory
};

[[nodiscard]] std::unique_ptr<Backend> make_cpu_backend();

/// Throws Error with the reason where CUDA cannot run.
[[nodiscard]] std::unique_ptr<Backend> make_cuda_backend(TextureRoute route);

/// Where content frames should live for CUDA to upload them fastest.
[[nodiscard]] std::pmr::memory_resource* upload_memory();

}  // namespace mullion
