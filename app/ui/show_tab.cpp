#include <fmt/core.h>

#include "media/collect.h"
#include "service/autostart.h"
#include "support/error.h"
#include "support/log.h"
#include "ui/actions.h"
#include "ui/parameter_rows.h"
#include "ui/views.h"
#include "wall/presets.h"

namespace mullion::ui {
namespace {

void draw_preset(Workspace& workspace, const std::string& name) {
  const auto change = [&](auto with_change) {
    attempt(
        [&] { workspace.session.document().replace_apart(with_change(workspace.wall(), name)); });
  };
  const float buttons = ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x - px(176);
  ImGui::PushID(name.c_str());
  ImGui::AlignTextToFramePadding();
  fitted_text(name, buttons - px(24));
  ImGui::SameLine(buttons);
  if (button({"Recall", "Apply it, as one edit."})) change(recall_preset);
  ImGui::SameLine(0, px(4));
  if (button({"Update", "Store every screen's sliders in it, as they are now."}))
    change(with_preset_stored);
  ImGui::SameLine(0, px(4));
  if (icon_button({"Delete preset", "Delete it."}, Icon::kCross)) change(without_preset);
  ImGui::PopID();
}

void draw_presets(Workspace& workspace) {
  heading("PRESETS");
  Texts names;  // a copy, since a button may change them
  for (const auto& [name, command] : workspace.wall().presets) names.push_back(name);
  for (const std::string& name : names) draw_preset(workspace, name);
  const auto typed = entry("New preset", "", ImGui::GetContentRegionAvail().x,
                           "a name, to store the screens' sliders");
  if (typed && !typed->empty())
    workspace.replace([&] { return with_preset_stored(workspace.wall(), *typed); });
}

void draw_autostart(Workspace& workspace) {
  Session& session = workspace.session;
  const Path& file = session.document().path();
  std::string why_not = file.empty() ? "Save the wall first." : "";
  if (session.content().stream == "-") why_not = "Standard input cannot be played at login.";
  const Texts arguments = why_not.empty() ? show_arguments(file, session.controls().content,
                                                           workspace.host.lasting_options)
                                          : Texts();
  const bool is_on = why_not.empty() && starts_at_login(session.node(), arguments);
  if (!switch_control({"Start at login",
                       "Show this wall and content at every login, with this run's remote control, "
                       "and start it again if it fails.",
                       why_not},
                      is_on))
    return;
  attempt([&] {
    if (is_on) return stop_starting_at_login(session.node());
    start_at_login(session.node(), arguments);
    log::info("{} starts at login", file.filename().string());
  });
}

void start_collecting(Workspace& workspace, const Path& parent) {
  const Document& document = workspace.session.document();
  if (!is_folder(parent)) throw Error("{} is no folder", parent.string());
  const Path wanted = parent / (document.path().empty() ? "wall" : document.path().stem());
  int number = 1;
  while (is_present(numbered(wanted, number))) ++number;
  workspace.is_collecting = true;
  workspace.collector =
      std::jthread([document, folder = numbered(wanted, number),
                    &is_collecting = workspace.is_collecting](const std::stop_token& stop) {
        attempt([&] { log::info("Collected into {}", collect(document, folder, stop).string()); });
        is_collecting = false;
      });
}

void draw_collect(Workspace& workspace) {
  if (button({workspace.is_collecting ? "Collecting…" : "Collect…",
              "Copy the wall, its playlist and its calibration files into one new folder.",
              workspace.is_collecting ? "The files are being copied." : ""})) {
    workspace.picker.show({"Collect into a new folder within", "Collect here", "Collect here",
                           [](const Path& /*name*/) { return false; }},
                          workspace.session.document().path(), [&workspace](const Path& parent) {
                            start_collecting(workspace, parent);
                          });
  }
  if (workspace.session.controls().content) {
    wrapped_text("What is playing now is not in the wall's playlist, so it is not collected.",
                 kFaintText, Font::kSmall);
  }
}

}  // namespace

void draw_show_tab(Workspace& workspace) {
  heading("WHOLE WALL");
  draw_parameter(workspace, find_parameter(Scope::kWall, "dimmer"));
  draw_presets(workspace);
  heading("UNATTENDED");
  draw_autostart(workspace);
  draw_collect(workspace);
  heading("REMOTE CONTROL");
  for (const std::string& port : workspace.host.ports) wrapped_text(port);
  if (workspace.host.ports.empty())
    wrapped_text("Off. Start Mullion with --http or --osc to turn it on.", kFaintText);
}

}  // namespace mullion::ui
