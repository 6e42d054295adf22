#include "render/backend_pair.h"

#include "support/error.h"
#include "support/log.h"

namespace mullion {

BackendPair::BackendPair(BackendChoice choice, const Factory& make_cuda) {
  if (!make_cuda) {
    cuda_problem_ = "the CPU was asked for";
    return;
  }
  try {
    cuda_ = make_cuda();
  } catch (const Error& error) {
    cuda_problem_ = error.what();
    if (choice == BackendChoice::kCuda) throw Error("CUDA cannot run: {}", cuda_problem_);
    if (choice == BackendChoice::kAuto) log::detail("using the CPU, since {}", cuda_problem_);
  }
}

void BackendPair::retire_cuda(std::string_view reason) {
  cuda_.reset();
  has_lost_cuda_ = true;
  cuda_problem_ = fmt::format("it failed: {}", reason);
  log::error("CUDA failed, and the CPU has taken over: {}", reason);
}

}  // namespace mullion
