#include "support/atomic_file.h"
#include "support/log.h"
#include "ui/widgets.h"
#include "ui/workspace.h"

namespace mullion::ui {
namespace {

void draw_table(const char* name, const TextTable& table) {
  if (table.empty()) return;
  ImGui::Spacing();
  if (!ImGui::BeginTable(name, static_cast<int>(table.front().size()),
                         ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_BordersInnerH |
                             ImGuiTableFlags_NoHostExtendX))
    return;
  for (const auto& row : table) {
    for (const std::string& cell : row) {
      ImGui::TableNextColumn();
      fitted_text(cell, px(150), &row == &table.front() ? kFaintText : kText);
      ImGui::SameLine(0, px(8));
      ImGui::Dummy({0, 0});
    }
  }
  ImGui::EndTable();
}

}  // namespace

void draw_match_report(Workspace& workspace) {
  Matching& matching = workspace.matching;
  const Dialog dialog("Screen match", matching.shows_report, px(820));
  if (!dialog || !matching.report) return;
  const MatchReport& report = *matching.report;
  ImGui::BeginChild("report", {0, std::min(px(480), 0.7F * ImGui::GetIO().DisplaySize.y)});
  for (const std::string& line : report.summary) wrapped_text(line);
  draw_table("screens", report.screens);
  draw_table("pairs", report.pairs);
  ImGui::Spacing();
  for (const std::string& note : report.notes) wrapped_text(note, kAccent);
  for (const std::string& note : report.method) wrapped_text(note, kFaintText, Font::kSmall);
  ImGui::EndChild();
  if (button({"Save as a page…", "With a chromaticity diagram and grey curves."})) {
    workspace.picker.show({.title = "Save the report", .verb = "Save here", .extension = ".html"},
                          Path(workspace.session.document().path()).replace_filename("match.html"),
                          [page = to_html(report)](const Path& path) {
                            write_atomically(path, page);
                            log::info("Saved {}", path.string());
                          });
  }
  ImGui::SameLine();
  if (button({"Close"})) matching.shows_report = false;
}

}  // namespace mullion::ui
