// Small symbols, drawn as shapes so that they are sharp at every scale.
#pragma once

#include <cstdint>

#include "ui/widgets.h"

namespace mullion::ui {

enum class Icon : std::uint8_t {
  kPlay,
  kPause,
  kPrevious,
  kNext,
  kStepBack,
  kStepForward,
  kUp,
  kDown,
  kCross
};

/// The label is not shown.
[[nodiscard]] bool icon_button(const Control& control, Icon icon);

}  // namespace mullion::ui
