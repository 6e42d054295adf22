#include "ui/slider.h"

#include <algorithm>
#include <cmath>

#include "support/log.h"
#include "support/text.h"
#include "ui/widgets.h"

namespace mullion::ui {
namespace {

constexpr double kFineShare = 0.1;

/// Maps values to a place from 0 to 1 along the track. Neutral is in the middle, unless it is an
/// end of the range.
class Travel {
 public:
  explicit Travel(const Slider& slider)
      : range_(slider.parameter.range), taper_(slider.parameter.taper), neutral_(slider.neutral) {}

  [[nodiscard]] double origin() const {
    if (neutral_ == range_.max) return 1;
    return neutral_ == range_.min ? 0 : 0.5;
  }

  [[nodiscard]] double place_of(double value) const {
    const bool is_above = value >= neutral_ && neutral_ < range_.max;
    const double share = (value - neutral_) / ((is_above ? range_.max : range_.min) - neutral_);
    return std::lerp(origin(), is_above ? 1.0 : 0.0, std::pow(share, 1 / taper_));
  }

  [[nodiscard]] double value_at(double place) const {
    const bool is_above = place >= origin() && neutral_ < range_.max;
    const double share = (place - origin()) / ((is_above ? 1 : 0) - origin());
    return std::lerp(neutral_, is_above ? range_.max : range_.min, std::pow(share, taper_));
  }

 private:
  Range range_;
  double taper_;
  double neutral_;
};

/// For the track just drawn, which runs `length` from `left`.
std::optional<SliderEdit> handle_track(const Slider& slider, float left, float length) {
  // Only one slider is dragged at a time. Its place is kept finer than its value's steps.
  static double dragged_place = 0;
  static bool is_dragging = false;
  const Parameter& parameter = slider.parameter;
  const Travel travel(slider);
  const ImGuiIO& io = ImGui::GetIO();
  const double before = travel.place_of(slider.value);
  if (ImGui::IsItemActivated()) {
    is_dragging = !ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (!is_dragging) return SliderEdit{slider.neutral, false};
    const double pointed = (io.MousePos.x - left) / length;
    const bool is_grabbed = io.KeyShift || std::abs(pointed - before) * length < px(8);
    dragged_place = is_grabbed ? before : pointed;
    if (is_grabbed) return std::nullopt;
  } else if (ImGui::IsItemActive() && is_dragging && io.MouseDelta.x != 0) {
    dragged_place += io.MouseDelta.x / length * (io.KeyShift ? kFineShare : 1);
  } else if (ImGui::IsItemHovered() && slider.nudge != 0) {
    return SliderEdit{round_to_decimals(parameter, slider.value + slider.nudge * parameter.step),
                      true};
  } else {
    return std::nullopt;
  }
  const double value = travel.value_at(std::clamp(dragged_place, 0.0, 1.0));
  return SliderEdit{
      round_to_decimals(parameter, std::round(value / parameter.step) * parameter.step), true};
}

std::optional<SliderEdit> draw_track(const Slider& slider, float width) {
  const float radius = px(6);
  const float height = ImGui::GetFrameHeight();
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(radius, std::floor(height / 2));
  const float length = width - 2 * radius;
  ImGui::InvisibleButton("track", {width, height});
  locate(slider.name);
  const auto edit = handle_track(slider, start.x, length);

  const Travel travel(slider);
  const auto at = [&](double place) {
    return start + ImVec2(static_cast<float>(place) * length, 0);
  };
  const ImVec2 origin = at(travel.origin());
  const ImVec2 knob = at(travel.place_of(slider.value));
  const ImVec2 half(0, px(1.6F));
  const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(start - half, at(1) + half, kRaised, half.y);
  draw.AddRectFilled(origin - ImVec2(px(1), px(4)), origin + ImVec2(px(1), px(4)), kHovered);
  draw.AddRectFilled(ImVec2(std::min(origin.x, knob.x), start.y) - half,
                     ImVec2(std::max(origin.x, knob.x), start.y) + half,
                     ImGui::GetColorU32(slider.colour));
  draw.AddCircleFilled(knob, is_lit ? radius : radius - px(1),
                       ImGui::GetColorU32(is_lit || slider.is_changed ? kText : kFaintText));
  return edit;
}

std::optional<SliderEdit> draw_entry(const Slider& slider, float width) {
  const Parameter& parameter = slider.parameter;
  const std::string shown =
      slider.is_mixed ? "mixed" : fmt::format("{:.{}f}", slider.value, count_decimals(parameter));
  const auto number = number_entry(parameter, slider.name, shown, width);
  return number ? std::optional(SliderEdit{*number, false}) : std::nullopt;
}

bool draw_reset(const Slider& slider, float width) {
  const ImVec2 size(width, ImGui::GetFrameHeight());
  if (!slider.is_changed) {
    ImGui::Dummy(size);
    return false;
  }
  const ImVec2 middle = ImGui::GetCursorScreenPos() + ImVec2(size.x / 2, size.y / 2);
  const bool is_pressed = ImGui::InvisibleButton("reset", size);
  explain(fmt::format("Changed. Click to reset it to {}.", slider.neutral));
  locate(slider.name + " reset");
  ImGui::GetWindowDrawList()->AddCircleFilled(middle, px(ImGui::IsItemHovered() ? 5 : 3), kAccent);
  return is_pressed;
}

}  // namespace

std::optional<double> number_entry(const Parameter& parameter, std::string_view name,
                                   const std::string& shown, float width) {
  const auto typed = entry(fmt::format("{} value", name), shown, width);
  if (!typed) return std::nullopt;
  std::string_view digits = trimmed(*typed);
  if (ascii_lower(digits).ends_with(ascii_lower(parameter.unit)))
    digits.remove_suffix(parameter.unit.size());
  const auto number = parse_number(digits);
  if (number && *number >= parameter.range.min && *number <= parameter.range.max) return number;
  log::error("{} must be a number from {} to {}, not \"{}\"", parameter.key, parameter.range.min,
             parameter.range.max, *typed);
  return std::nullopt;
}

std::optional<SliderEdit> draw_slider(const Slider& slider) {
  const float left = ImGui::GetCursorPosX();
  const float right = left + ImGui::GetContentRegionAvail().x;
  const float track_left = left + px(92);
  const float entry_left = right - px(96);
  const bool is_channel = slider.label != slider.parameter.label;
  ImGui::PushID(slider.name.c_str());

  ImGui::AlignTextToFramePadding();
  if (is_channel) ImGui::SetCursorPosX(left + px(12));
  text(slider.label, is_channel && !slider.is_changed ? kFaintText : kText);
  explain(slider.parameter.help);
  ImGui::SameLine(track_left);
  std::optional<SliderEdit> edit = draw_track(slider, entry_left - track_left - px(6));
  ImGui::SameLine(entry_left);
  if (const auto typed = draw_entry(slider, px(62))) edit = typed;
  ImGui::SameLine(0, px(4));
  text(slider.parameter.unit, kFaintText);
  ImGui::SameLine(right - px(12));
  if (draw_reset(slider, px(12))) edit = {slider.neutral, false};

  ImGui::PopID();
  return edit;
}

}  // namespace mullion::ui
