// Built-in content: the demo, and patterns for calibrating by eye.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "media/clip.h"
#include "wall/layout.h"

namespace mullion {

struct Pattern {
  std::string_view name;  // on the command line, as pattern:NAME
  std::string_view label;
  std::string_view help;
  /// One that moves does so at `frames_per_second`.
  std::unique_ptr<Clip> (*make)(const Layout& layout, double frames_per_second);
  bool tints_screens = false;  // see BakeOptions
};

/// The first is the demo.
[[nodiscard]] std::span<const Pattern> patterns();

/// Throws Error, naming them all.
[[nodiscard]] const Pattern& find_pattern(std::string_view name);

}  // namespace mullion
