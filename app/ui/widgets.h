// Controls that the views share. Text is shown as it is: never as a format, and never as an id.
#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ui/fonts.h"
#include "ui/theme.h"

namespace mullion::ui {

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
  return {a.x + b.x, a.y + b.y};
}

inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
  return {a.x - b.x, a.y - b.y};
}

/// A fixed region of the panel, open while this lives.
class Pane {
 public:
  Pane(const char* name, ImVec2 position, ImVec2 size, ImU32 background,
       ImGuiWindowFlags flags = 0);
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
  ~Pane() { ImGui::End(); }
};

/// A dialog in the middle of the panel, shown while `is_open`. The picture goes on behind it.
class Dialog {
 public:
  Dialog(const char* title, bool is_open, float width);
  Dialog(const Dialog&) = delete;
  Dialog& operator=(const Dialog&) = delete;
  ~Dialog();

  explicit operator bool() const { return is_shown_; }

 private:
  bool is_shown_;
};

void text(std::string_view words, ImU32 colour = kText, Font font = Font::kRegular);
void wrapped_text(std::string_view words, ImU32 colour = kText, Font font = Font::kRegular);
/// Cut to `width` with an ellipsis, and then shown whole as a tooltip.
void fitted_text(std::string_view words, float width, ImU32 colour = kText,
                 Font font = Font::kRegular);
/// On the same line as the last item, ending at `right` in the window.
void text_ending_at(float right, std::string_view words, ImU32 colour = kText,
                    Font font = Font::kRegular);

/// A tooltip for the last item, after a moment.
void explain(std::string_view help);

/// Logs where the last item is, at trace level, for tests that drive the panel with a mouse.
void locate(std::string_view name);

/// What is common to buttons and switches. With a `why_not`, it is disabled and says that.
struct Control {
  std::string_view label;
  std::string_view help;
  std::string_view why_not;
};

/// Runs `draw` as the control, then gives it its tooltip and its place.
template <typename Draw>
auto as_control(const Control& control, Draw draw) {
  ImGui::PushID(control.label.begin(), control.label.end());
  ImGui::BeginDisabled(!control.why_not.empty());
  auto result = draw();
  ImGui::EndDisabled();
  ImGui::PopID();
  explain(control.why_not.empty() ? control.help : control.why_not);
  locate(control.label);
  return result;
}

[[nodiscard]] float button_width(std::string_view label);
/// A `fill` of 0 is the usual one.
[[nodiscard]] bool button(const Control& control, ImU32 fill = 0);
/// Returns whether it was flipped.
[[nodiscard]] bool switch_control(const Control& control, bool is_on);

/// A track filled to `share`, from 0 to 1. Returns where it is pressed or dragged to.
[[nodiscard]] std::optional<double> bar(const Control& control, float width, double share);

/// A row of tabs. Returns the index of the one that is current now.
[[nodiscard]] std::size_t tabs(std::span<const std::string_view> labels, std::size_t current);

/// A drop-down list. Returns the index of what was picked.
struct Option {
  std::string label;
  std::string_view help;
};
[[nodiscard]] std::optional<std::size_t> choice(const Control& control, float width,
                                                std::span<const Option> options,
                                                std::size_t current);

/// A field that shows `shown`. Returns what was typed, once it is entered.
[[nodiscard]] std::optional<std::string> entry(std::string_view name, const std::string& shown,
                                               float width, const char* hint = "");

}  // namespace mullion::ui
