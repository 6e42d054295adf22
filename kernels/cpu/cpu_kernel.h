// The fused kernel on the CPU: Highway vectors, on all cores.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "kernels/content.h"

namespace mullion::cpu {

/// Renders each screen into the output of the same index, which must have the screen's size.
/// Returns when done. Any thread may call it.
void render(std::span<const ContentView> sources, std::span<const ScreenConstants> screens,
            std::span<Image> outputs);

[[nodiscard]] int thread_count();

/// The instruction sets that are both compiled in and available here. The first is the one in use.
[[nodiscard]] std::vector<std::string> vector_targets();

/// Calls `visit` with each of them forced in turn, process-wide. For tests and benchmarks.
void for_each_vector_target(const std::function<void(const std::string& name)>& visit);

}  // namespace mullion::cpu
