// One row of the inspector: label, track, typed value, unit and a reset mark.
#pragma once

#include <imgui.h>

#include <optional>

#include "wall/slider_values.h"

namespace mullion::ui {

struct Slider {
  const Parameter& parameter;
  std::string name;  // unique in the panel
  std::string_view label;
  ImU32 colour;
  double value;
  double neutral;
  bool is_mixed;    // it stands for several values that differ
  bool is_changed;  // one of them is not neutral
  int nudge;        // steps asked for by keys; they go to the slider under the pointer
};

struct SliderEdit {
  double value;
  /// Dragged or nudged, so the values behind it move together; see move_with_group().
  bool is_relative;
};

[[nodiscard]] std::optional<SliderEdit> draw_slider(const Slider& slider);

/// A field for a number in the parameter's range, with or without its unit. Anything else that is
/// entered becomes a message.
[[nodiscard]] std::optional<double> number_entry(const Parameter& parameter, std::string_view name,
                                                 const std::string& shown, float width);

}  // namespace mullion::ui
