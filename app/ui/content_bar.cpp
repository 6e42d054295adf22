#include <fmt/core.h>

#include "ui/parameter_rows.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

void draw_source(Controls& controls, const Content& content) {
  // The content comes first. Where it is a pattern itself, that is not listed twice.
  std::vector<Option> options{{content.label(), "The content."}};
  std::vector<const Pattern*> meanings{nullptr};
  std::size_t current = 0;
  for (const Pattern& pattern : patterns()) {
    if (Content{.pattern = &pattern} == content) continue;
    if (&pattern == controls.pattern) current = options.size();
    options.push_back({std::string(pattern.label), pattern.help});
    meanings.push_back(&pattern);
  }
  const Control control{"Showing",
                        "The content, or a pattern for calibrating by eye. (P, Shift+P)"};
  ImGui::AlignTextToFramePadding();
  text(control.label, kFaintText);
  ImGui::SameLine();
  if (const auto picked = choice(control, px(210), options, current))
    controls.pattern = meanings[*picked];
}

}  // namespace

void draw_content_bar(Workspace& workspace) {
  draw_source(workspace.session.controls(), workspace.session.content());
  for (const Parameter& parameter : parameters()) {
    if (parameter.group != Group::kWall) continue;
    ImGui::SameLine(0, px(20));
    draw_parameter_inline(workspace, parameter);
  }
  const EngineStatus& status = workspace.session.status();
  std::string note = fmt::format("{} × {}{}", status.content.width, status.content.height,
                                 status.decodes_on_gpu ? ", NVDEC" : "");
  if (status.content.height == 1) note.clear();  // a flat field has no size to speak of
  if (workspace.session.controls().pattern == nullptr && !workspace.session.playback().item)
    note = "waiting for content…";
  if (workspace.session.is_opening()) note = "opening…";
  const float right = ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x;
  if (ImGui::GetItemRectMax().x + px(150) < right) text_ending_at(right, note, kFaintText);
}

}  // namespace mullion::ui
