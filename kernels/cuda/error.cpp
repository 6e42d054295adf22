#include "kernels/cuda/error.h"

#include <algorithm>
#include <array>
#include <format>

namespace mullion::cuda {
namespace {

struct DriverBranch {
  int toolkit_version;
  int driver_version;
};

/// The driver branch that was released with each toolkit.
// clang-format off
constexpr auto kDriverBranches = std::to_array<DriverBranch>({
    {12000, 525}, {12010, 530}, {12020, 535}, {12030, 545}, {12040, 550}, {12050, 555},
    {12060, 560}, {12080, 570}, {12090, 575}, {13000, 580}, {13010, 590}});
// clang-format on

std::string describe_error(cudaError_t code) {
  std::string message =
      std::format("{} (CUDA error {})", cudaGetErrorString(code), static_cast<int>(code));
  if (code == cudaErrorUnsupportedPtxVersion)
    message += "; on this card, this build needs " + describe_required_driver();
  return message;
}

}  // namespace

std::string describe_required_driver(int toolkit_version) {
  const std::string toolkit =
      std::format("CUDA {}.{}", toolkit_version / 1000, toolkit_version % 1000 / 10);
  const auto* branch = std::ranges::lower_bound(kDriverBranches, toolkit_version, {},
                                                &DriverBranch::toolkit_version);
  if (branch != kDriverBranches.end())
    return std::format("NVIDIA driver {} or later ({})", branch->driver_version, toolkit);
  return std::format("an NVIDIA driver later than {} that supports {}",
                     kDriverBranches.back().driver_version, toolkit);
}

Error::Error(cudaError_t code) : std::runtime_error(describe_error(code)) {}

}  // namespace mullion::cuda
