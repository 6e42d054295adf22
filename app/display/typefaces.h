// Inter, which is compiled in, and the system's fonts for the letters that it lacks. Main thread
// only.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/image.h"

namespace mullion {

/// Its bytes last as long as the process.
struct Typeface {
  std::string_view bytes;
  int index = 0;  // within a collection
};

[[nodiscard]] Typeface regular_typeface();
[[nodiscard]] Typeface bold_typeface();
/// The system's most suitable one that has this letter.
[[nodiscard]] std::optional<Typeface> typeface_with(unsigned letter);

/// One line of white text on a dark plate, about `height` pixels tall.
[[nodiscard]] Image make_label(const std::string& text, int height);

}  // namespace mullion
