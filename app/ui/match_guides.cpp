#include <fmt/core.h>

#include <algorithm>

#include "match/by_eye.h"

#include "support/error.h"
#include "ui/actions.h"
#include "ui/parameter_rows.h"

namespace mullion::ui {
namespace {

void warn_without_outputs(const Workspace& workspace) {
  if (!workspace.session.outputs().is_open())
    wrapped_text("Turn Outputs on to see this on the wall.", kAccent, Font::kSmall);
}

void draw_typed_row(Workspace& workspace, const Screen& screen, std::size_t patch) {
  const std::string_view name = kBasicPatchNames.at(patch);
  std::size_t& step = workspace.matching.step;
  if (button({name, "Show this patch."}, step == patch ? kAccentFill : 0)) step = patch;
  ImGui::SameLine(control_left());
  Numbers all = screen.readings;
  all.resize(3 * kBasicPatches.size());
  const auto row = std::span(all).subspan(3 * patch, 3);
  ImGui::BeginGroup();
  const auto typed = number_fields(name, {row.begin(), row.end()}, {0, kMaxLuminance});
  ImGui::EndGroup();
  if (ImGui::IsItemActive()) step = patch;
  if (!typed) return;
  if (typed->back() != row.back()) step = std::min(patch + 1, kBasicPatches.size() - 1);
  std::ranges::copy(*typed, row.begin());
  workspace.edit({{screen.name, "readings", all}});
}

void draw_verdict(const Screen& screen) try {
  if (screen.readings.empty() || screen.readings.back() == 0) return;
  static_cast<void>(typed_readings(screen.readings));
  wrapped_text("These readings are complete.", kFaintText, Font::kSmall);
} catch (const Error& error) {
  wrapped_text(fmt::format("Not usable: {}", error.what()), kAlarm, Font::kSmall);
}

struct EyeStep {
  std::string_view title;
  std::string_view pattern;
  std::string_view advice;
  std::array<std::string_view, 2> keys;
};

// clang-format off
constexpr auto kEyeSteps = std::to_array<EyeStep>({
  {"The reference", "white", "Stand where the audience will, and click the dimmest screen. The others come down to it.", {}},
  {"White", "white", "Select each other screen. Lower its brightness until it is as bright as the reference, then lower the colour that it has too much of.", {"brightness", "gain"}},
  {"Mid-grey", "grey", "Move gamma until the greys are as light, then one channel to cure a tint. White stays as it is.", {"gamma"}},
  {"Near-black", "near-black", "Raise the lift of the screens whose darkest steps are deeper, the reference's too. White and mid-grey stay as they are.", {"lift"}},
});
// clang-format on

void draw_eye_sliders(Workspace& workspace, const EyeStep& step) {
  if (!draw_selection_header(workspace)) return;
  const Wall before = workspace.wall();
  for (const std::string_view key : step.keys) {
    if (!key.empty()) draw_parameter(workspace, key);
  }
  for (const std::size_t index : workspace.selected()) {
    const Screen screen = workspace.wall().screens[index];
    if (screen.lift != before.screens[index].lift) {
      const Triple gamma = gamma_keeping_grey(before.screens[index], screen.lift);
      workspace.edit({{screen.name, "gamma", Numbers(gamma.begin(), gamma.end())}});
    }
    if (screen.name == workspace.matching.reference)
      wrapped_text(fmt::format("Screen {} is the reference.", screen.name), kAccent, Font::kSmall);
  }
  for (const Screen& screen : workspace.wall().screens) {
    if (const std::string clipping = describe_clipping(screen); !clipping.empty())
      wrapped_text(fmt::format("Screen {}: {}", screen.name, clipping), kAlarm, Font::kSmall);
  }
}

}  // namespace

void draw_typed_readings_guide(Workspace& workspace) {
  if (workspace.selected().size() != 1)
    workspace.selection = ScreenSet().set(workspace.session.controls().measured_screen.value_or(0));
  const std::size_t index = workspace.selected().front();
  const Screen screen = workspace.wall().screens[index];
  fitted_text("Readings of screen " + screen.name, ImGui::GetContentRegionAvail().x, kText,
              Font::kBold);
  wrapped_text(
      "It shows each patch uncorrected, with the others dark. Measure its middle, and "
      "type x, y and Y; Tab moves on. For black, Y alone will do.",
      kFaintText, Font::kSmall);
  warn_without_outputs(workspace);
  const float column = (ImGui::GetContentRegionAvail().x - px(92)) / 3;
  float left = control_left();
  text("Patch", kFaintText, Font::kSmall);
  for (const std::string_view label : {"x", "y", "Y, cd/m²"}) {
    ImGui::SameLine(std::exchange(left, left + column));
    text(label, kFaintText, Font::kSmall);
  }
  for (std::size_t patch = 0; patch < kBasicPatches.size(); ++patch)
    draw_typed_row(workspace, workspace.wall().screens[index], patch);
  draw_verdict(workspace.wall().screens[index]);
  if (!screen.measurements.empty()) {
    wrapped_text(
        fmt::format("Its file, {}, counts instead of these.", last_name_in(screen.measurements)),
        kAccent, Font::kSmall);
    if (button({"Drop the file"})) workspace.edit({{screen.name, "measurements", ""}});
  }
  Controls& controls = workspace.session.controls();
  if (std::exchange(controls.measured_screen, index) != index) workspace.matching.step = 0;
  controls.pattern = &find_pattern(kBasicPatchNames.at(workspace.matching.step));

  action_button(workspace, action("Next screen"));
  ImGui::SameLine();
  if (button({"Clear readings", "", screen.readings.empty() ? "None are typed." : ""}))
    workspace.edit({{screen.name, "readings", Numbers{}}});
  ImGui::SameLine();
  if (button({"Done"}, kAccentFill)) end_guide(workspace);
}

void draw_by_eye_guide(Workspace& workspace) {
  Matching& matching = workspace.matching;
  const EyeStep& step = kEyeSteps.at(matching.step);
  workspace.session.controls().pattern = &find_pattern(step.pattern);
  text(fmt::format("By eye, {} of {}: {}", matching.step + 1, kEyeSteps.size(), step.title), kText,
       Font::kBold);

  if (button({"Back", "", matching.step == 0 ? "This is the first step." : ""})) --matching.step;
  ImGui::SameLine();
  if (&step == &kEyeSteps.front()) {
    const std::vector<std::size_t> selected = workspace.selected();
    if (button({"This one is the dimmest", "", selected.size() == 1 ? "" : "Select one screen."},
               kAccentFill)) {
      matching.reference = workspace.wall().screens[selected.front()].name;
      action("Next screen").run(workspace);
      ++matching.step;
    }
  } else if (&step != &kEyeSteps.back() && button({"Next step"}, kAccentFill)) {
    ++matching.step;
  }
  if (&step != &kEyeSteps.back()) ImGui::SameLine();
  if (button({"Done"}, &step == &kEyeSteps.back() ? kAccentFill : 0)) end_guide(workspace);
  wrapped_text(step.advice, kFaintText);
  warn_without_outputs(workspace);
  const CompactRows compact;
  draw_eye_sliders(workspace, step);
}

}  // namespace mullion::ui
