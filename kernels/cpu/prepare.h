// Prepare on the CPU: content to linear light, tone-mapped and shrunk as needed.
#pragma once

#include <span>

#include "kernels/content.h"

namespace mullion::cpu {

/// One thread at a time.
class Preparer {
 public:
  /// `size` is no larger than the content's. The result lasts until the next call, which
  /// allocates only where a size changes.
  const ContentView& prepare(const ContentView& content, Size size);

 private:
  Size from_;
  ShrinkTaps across_;
  ShrinkTaps down_;
  ContentBuffer result_;
};

/// Three tight planes of linear light, at a `size` no larger than the content's.
[[nodiscard]] std::vector<float> to_light_planes(const ContentView& content, Size size);

/// Writes one row of one plane of kLinear content, whose rows have room for whole vectors.
/// `light` must have that room too.
void store_halves(const float* light, int count, std::byte* row);

}  // namespace mullion::cpu
