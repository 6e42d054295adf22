// Times the product's kernels beside a device copy, NPP and OpenCV. // Usage: mullion_bench
// [gpu|cpu|both [PATTERN [CHART.svg]]], where PATTERN picks cases by their labels.
#include <fmt/core.h>

#include <exception>
#include <string_view>

#include "bench/cases.h"

int main(int argc, char** argv) try {
  using namespace mullion::bench;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::string_view only = argc > 1 ? argv[1] : "";
  const std::vector<Case> all = cases(argc > 2 ? argv[2] : "");
  if (only != "gpu") time_cpu(all);
  if (only == "cpu") return 0;
#ifdef MULLION_HAS_NPP
  fmt::print("\n");
  time_gpu(all, argc > 3 ? argv[3] : "");
#else
  fmt::print("\nThe GPU is not timed: this build has no CUDA with NPP.\n");
#endif
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
