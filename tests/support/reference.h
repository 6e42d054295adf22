// The way of a pixel in plain float64, step by step as docs/architecture.md gives it. It shares no
// arithmetic with the bake or the kernels, apart from white_balance(), which has tests of its own.
#pragma once

#include <string>

#include "tests/support/reference_content.h"

namespace mullion::test {

/// The codes that the pixel promises allow on one screen of a wall.
class Reference {
 public:
  Reference(const ReferenceContent& content, const Wall& wall, std::size_t screen);

  /// Empty where every channel of `output` is allowed. Otherwise, the first that is not.
  [[nodiscard]] std::string check(const Image& output) const;

 private:
  std::string name_;
  Size size_;
  std::vector<Pair> allowed_;  // the least and the most, for each channel of each pixel
};

}  // namespace mullion::test
