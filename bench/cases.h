// The jobs that Mullion and its peers are given. Unless a label says otherwise, that is an 8K frame
// on four 4K screens that all differ.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "speed/workload.h"

namespace mullion::bench {

using speed::k4K;
using speed::k8K;

/// What a peer has to do to keep up.
enum class Chain : std::uint8_t { kNone, kColour, kCubic, kFullShow };

struct Case {
  std::string label;
  Chain chain;
  int radius;
  speed::Workload workload;

  [[nodiscard]] double sigma() const {
    return std::get<double>(speed::blur_of_radius(radius).value);
  }
};

/// Those whose labels match the regular expression.
[[nodiscard]] std::vector<Case> cases(const std::string& filter);

/// The left and top of a screen in the frame.
[[nodiscard]] std::array<int, 2> corner_of(std::size_t screen);

/// A tone curve for the peers' lookup step.
[[nodiscard]] std::array<unsigned char, 256> peer_curve();

// Each prints Markdown tables.
void time_cpu(std::span<const Case> all);
void time_gpu(std::span<const Case> all, const Path& chart);

}  // namespace mullion::bench
