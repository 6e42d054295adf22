#include <fmt/core.h>

#include "ui/actions.h"
#include "ui/parameter_rows.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

void draw_monitor_choice(Workspace& workspace, const Screen& screen, const Binding& binding) {
  const std::vector<Monitor>& monitors = workspace.session.outputs().monitors();
  std::vector<Option> options{{"A window"}};
  std::size_t current = 0;
  for (const Monitor& monitor : monitors) {
    if (binding.monitor == monitor) current = options.size();
    options.push_back(
        {fmt::format("{}: {} × {}", monitor.name, monitor.area.width(), monitor.area.height()),
         monitor.identity});
  }
  if (binding.state == Binding::State::kWaiting) {
    current = options.size();
    options.push_back({screen.monitor + ", not connected"});
  }
  const Parameter& parameter = find_parameter(Scope::kScreen, "monitor");
  row_label(parameter.label, parameter.help);
  const auto picked =
      choice({parameter.label, parameter.help}, ImGui::GetContentRegionAvail().x, options, current);
  if (!picked || *picked > monitors.size()) return;
  const Monitor* monitor = *picked == 0 ? nullptr : &monitors[*picked - 1];
  Command command;
  for (std::size_t index = 0; index < workspace.wall().screens.size(); ++index) {
    const Screen& each = workspace.wall().screens[index];
    // One that followed this display from another connector would be parted from it otherwise.
    const bool is_there = monitor != nullptr && !each.monitor_id.empty() &&
                          each.monitor_id == monitor->identity &&
                          std::ranges::count(monitors, each.monitor_id, &Monitor::identity) == 1;
    if (workspace.selection[index] || is_there)
      std::ranges::move(put_on_monitor(each, monitor), std::back_inserter(command));
  }
  workspace.edit(command);
}

void draw_binding_notes(Workspace& workspace, const Screen& screen, const Binding& binding) {
  if (!binding.monitor) return;
  const Size pixels{binding.monitor->area.width(), binding.monitor->area.height()};
  if (pixels != screen.resolution) {
    wrapped_text(fmt::format("The monitor is {} × {}. A screen alone on it is scaled to fit; "
                             "screens that share it are placed by their offsets.",
                             pixels.width, pixels.height),
                 kFaintText, Font::kSmall);
  }
  if (binding.state != Binding::State::kReplaced) return;
  wrapped_text("Another display is on this connector, so the calibration is not its own.", kAlarm);
  if (button({"Accept this display", "Do this once you have calibrated it."}))
    workspace.edit(put_on_monitor(screen, &*binding.monitor));
}

}  // namespace

void draw_output_tab(Workspace& workspace) {
  const Controls& controls = workspace.session.controls();
  const OutputManager& outputs = workspace.session.outputs();
  action_switch(workspace, action("Identify"), controls.overlays.identifies);
  ImGui::SameLine(0, px(14));
  action_switch(workspace, action("Blackout"), controls.is_blacked_out);
  if (const std::string rates = describe_mismatched_rates(outputs.bindings()); !rates.empty())
    wrapped_text("Note: " + rates + ".", kAlarm);
  if (workspace.session.has_10_bits())
    wrapped_text("The outputs have 10 bits a channel.", kFaintText);
  ImGui::Separator();

  if (!draw_selection_header(workspace)) return;
  action_switch(
      workspace, action("Solo"),
      controls.soloed.any() && (controls.soloed & workspace.selection) == workspace.selection);
  ImGui::SameLine(0, px(14));
  action_switch(workspace, action("Mute"),
                (controls.muted & workspace.selection) == workspace.selection);
  ImGui::SameLine(0, px(14));
  action_button(workspace, action("Swap monitors"));

  const CompactRows compact;
  const std::size_t first = workspace.selected().front();
  const Screen screen = workspace.wall().screens[first];
  const Binding binding = first < outputs.bindings().size() ? outputs.bindings()[first] : Binding{};
  draw_parameter(workspace, "node");
  if (binding.state == Binding::State::kElsewhere) {
    draw_parameter(workspace, "monitor");  // typed, since that node's monitors are not seen here
  } else {
    draw_monitor_choice(workspace, screen, binding);
  }
  draw_parameter(workspace, "monitor_offset");
  draw_parameter(workspace, "range");
  draw_binding_notes(workspace, screen, binding);
}

}  // namespace mullion::ui
