#include "ui/panel.h"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include "ui/actions.h"
#include "ui/notices.h"
#include "ui/panel_window.h"
#include "ui/performance_view.h"
#include "ui/views.h"
#include "ui/wall_view.h"
#include "ui/warp_editor.h"

namespace mullion::ui {
namespace {

std::array<int, 2> nudge_from(std::span<const KeyPress> keys) {
  std::array<int, 2> nudge{};
  for (const KeyPress& press : keys) {
    const int steps = press.modifiers == 0 ? 1 : press.modifiers == GLFW_MOD_SHIFT ? 10 : 0;
    if (press.key == GLFW_KEY_LEFT) nudge[0] -= steps;
    if (press.key == GLFW_KEY_RIGHT) nudge[0] += steps;
    if (press.key == GLFW_KEY_UP) nudge[1] -= steps;
    if (press.key == GLFW_KEY_DOWN) nudge[1] += steps;
  }
  return nudge;
}

void draw_side_pane(Workspace& workspace) {
  // In the order of Tab.
  constexpr std::array<std::string_view, 8> kLabels{"Colour", "Match", "Layout",   "Output",
                                                    "Warp",   "Blend", "Playlist", "Show"};
  constexpr std::array kViews{draw_colour_tab, draw_match_tab, draw_layout_tab,   draw_output_tab,
                              draw_warp_tab,   draw_blend_tab, draw_playlist_tab, draw_show_tab};
  const std::size_t tab = tabs(kLabels, static_cast<std::size_t>(workspace.tab));
  workspace.tab = static_cast<Tab>(tab);
  kViews.at(tab)(workspace);
}

void show_handles_on_output(Workspace& workspace) {
  Overlays& overlays = workspace.session.controls().overlays;
  overlays.handles.clear();
  if (workspace.tab != Tab::kWarp || workspace.selected().empty()) return;
  overlays.handled_screen = workspace.selected().front();
  overlays.handles = warp_handles(workspace);
}

class Panel {
 public:
  Panel(Display& display, Session& session, const Host& host)
      : window_(display), workspace_(session, host), wall_view_(display.queue()) {
    update_matching(workspace_);
  }

  bool run() {
    while (!workspace_.is_done && workspace_.host.does_chores()) run_frame();
    return workspace_.is_done;
  }

 private:
  void run_frame() {
    PanelWindow::Input input = window_.begin_frame(workspace_.zoom);
    std::ranges::copy(workspace_.session.take_output_keys(), std::back_inserter(input.keys));
    if (workspace_.is_asking())
      std::erase_if(input.keys, [](KeyPress press) { return press.key != GLFW_KEY_ESCAPE; });
    // A value that is still being typed is entered first, so that a save or a quit includes it.
    const bool has_command = !input.keys.empty() || !input.dropped.empty() || input.wants_to_close;
    if (has_command && ImGui::GetIO().WantTextInput) ImGui::ClearActiveID();
    workspace_.nudge = nudge_from(input.keys);
    draw();
    for (const KeyPress& press : input.keys) handle_key(workspace_, press);
    if (!input.dropped.empty()) attempt([&] { workspace_.open(input.dropped); });
    if (input.wants_to_close) action("Quit").run(workspace_);
    show_handles_on_output(workspace_);
    update_matching(workspace_);
    workspace_.session.update();
    const bool has_outputs = workspace_.session.outputs().is_open();
    if (!has_outputs) is_under_outputs_ = true;
    if (std::exchange(workspace_.toggles_panel, false)) {
      window_.set_in_front(std::exchange(is_under_outputs_, false) || !window_.is_in_front() ||
                           !has_outputs);
    }
    // It must never be out of reach: not with the outputs gone, nor with a question to ask.
    if (window_.is_hidden() && (!has_outputs || workspace_.is_asking())) window_.set_in_front(true);
    if (!ImGui::IsAnyItemActive()) workspace_.session.document().end_step();
    window_.end_frame();
  }

  void draw() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    const float side = size.x - px(412);
    const float bottom = size.y - px(176);
    constexpr ImGuiWindowFlags kFixed =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    // The gaps of one pixel between panes are the rules between them.
    {
      const Pane pane("inspector", {side + 1, top + 1}, size - ImVec2(side + 1, top + 1), kSurface);
      draw_side_pane(workspace_);
    }
    {
      const Pane pane("toolbar", {0, 0}, {size.x, top}, kSurface, kFixed);
      draw_toolbar(workspace_);
    }
    {
      const Pane pane("wall", {0, top + 1}, {side, bottom - top - 1}, kStage, kFixed);
      draw_content_bar(workspace_);
      draw_simulation_bar(workspace_);
      draw_nodes_bar(workspace_);
      const float transport = has_transport(workspace_) ? ImGui::GetFrameHeight() : 0;
      const ImVec2 room = ImGui::GetContentRegionAvail() - ImVec2(0, transport);
      const ImVec2 below = ImGui::GetCursorScreenPos() + ImVec2(0, room.y);
      wall_view_.draw(workspace_, room);
      ImGui::SetCursorScreenPos(below);
      if (transport > 0) draw_transport_bar(workspace_);
      ImGui::Dummy({0, 0});
    }
    {
      const Pane pane("performance", {0, bottom + 1}, {side, size.y - bottom - 1}, kSurface,
                      kFixed);
      performance_view_.draw(workspace_);
    }
    notices_.draw({px(14), bottom - px(has_transport(workspace_) ? 44 : 12)}, side - px(56));
    draw_dialogs(workspace_);
  }

  PanelWindow window_;
  Workspace workspace_;
  WallView wall_view_;
  PerformanceView performance_view_;
  Notices notices_;

  bool is_under_outputs_ = false;  // outputs open over the panel, yet leave it the keyboard
};

}  // namespace

bool run_panel(Display& display, Session& session, const Host& host) {
  return Panel(display, session, host).run();
}

}  // namespace mullion::ui
