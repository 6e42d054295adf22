#pragma once

#include <functional>

#include "render/backend.h"

namespace mullion {

/// The CPU back end, and the CUDA one for as long as it works. One thread at a time.
class BackendPair {
 public:
  using Factory = std::function<std::unique_ptr<Backend>()>;

  /// Without `make_cuda`, CUDA is never tried. Where it cannot run, that is an Error if it was
  /// the `choice`, and otherwise a message.
  BackendPair(BackendChoice choice, const Factory& make_cuda);

  /// That back end, or the CPU in its place.
  [[nodiscard]] Backend& nearest_to(BackendKind wanted) const {
    return wanted == BackendKind::kCuda && cuda_ ? *cuda_ : *cpu_;
  }
  [[nodiscard]] Backend& cpu() const { return *cpu_; }
  /// Null where cuda_problem() says why.
  [[nodiscard]] Backend* cuda() const { return cuda_.get(); }
  [[nodiscard]] const std::string& cuda_problem() const { return cuda_problem_; }

  /// For good: after most failures, CUDA cannot run again in this process.
  void retire_cuda(std::string_view reason);
  [[nodiscard]] bool has_lost_cuda() const { return has_lost_cuda_; }

 private:
  std::unique_ptr<Backend> cpu_ = make_cpu_backend();
  std::unique_ptr<Backend> cuda_;
  std::string cuda_problem_;
  bool has_lost_cuda_ = false;
};

}  // namespace mullion
