#include <fmt/core.h>

#include <cmath>

#include "ui/views.h"
#include "ui/widgets.h"

namespace mullion::ui {

void draw_nodes_bar(Workspace& workspace) {
  const Session& session = workspace.session;
  if (session.nodes.empty()) return;
  const float left = ImGui::GetCursorPosX();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(3)});
  for (const NodeStatus& node : session.nodes) {
    const bool leads = session.role() == Role::kLeader && &node == &session.nodes.front();
    fitted_text(node.name.empty() ? "This machine" : "Node " + node.name, px(130),
                node.is_in_contact ? kAccent : kAlarm, Font::kBold);
    locate("Node " + node.name);
    if (node.is_in_contact) {
      text_ending_at(left + px(200), fmt::format("{:.1f} fps", node.frames_per_second));
      text_ending_at(
          left + px(330),
          leads ? "leads" : fmt::format("clock ±{:.2f} ms", std::abs(node.clock_error_ms)));
      explain("The node's own estimate of how far its clock is from the leader's.");
      text_ending_at(left + px(440), fmt::format("{} missed", node.missed));
      explain("Refreshes that had no new frame, since the node started.");
    }
    const bool has_problem = !node.problem.empty() || !node.is_in_contact;
    if (!has_problem && session.role() == Role::kLeader) continue;
    ImGui::SameLine(left + px(node.is_in_contact ? 460 : 144));
    const std::string_view otherwise =
        has_problem ? "no contact" : "Following; make edits on the leader.";
    fitted_text(node.problem.empty() ? otherwise : node.problem, ImGui::GetContentRegionAvail().x,
                has_problem ? kAlarm : kFaintText);
  }
  ImGui::PopStyleVar();
}

}  // namespace mullion::ui
