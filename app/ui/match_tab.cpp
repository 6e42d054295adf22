#include <algorithm>

#include "match/screen_readings.h"
#include "render/colour_probe.h"
#include "support/atomic_file.h"
#include "support/log.h"
#include "ui/actions.h"
#include "ui/parameter_rows.h"

namespace mullion::ui {
namespace {

bool has_match(const Workspace& workspace) {
  return std::ranges::any_of(workspace.wall().screens, is_matched);
}

/// After an undo or another wall, it would describe a match that is not there.
bool has_current_report(const Workspace& workspace) {
  const Wall& now = workspace.wall();
  const Wall& then = workspace.matching.reported;
  return workspace.matching.report && now.matched_white == then.matched_white &&
         now.matched_curve == then.matched_curve &&
         std::ranges::equal(now.screens, then.screens, {}, &Screen::fit_primaries,
                            &Screen::fit_primaries);
}

void draw_match_switch(Workspace& workspace) {
  action_switch(workspace, action("Show match"),
                has_match(workspace) && !workspace.session.controls().hides_match);
}

void draw_result(Workspace& workspace) {
  Matching& matching = workspace.matching;
  action_button(workspace, action("Match screens"), kAccentFill);
  ImGui::SameLine();
  const bool has_report = has_current_report(workspace);
  if (button({"Report…", "The figures for each screen and each pair.",
              has_report ? "" : "Match the screens to get one."}))
    matching.shows_report = true;
  ImGui::SameLine();
  if (button({"Remove match", "Take the match out of the wall. The readings stay.",
              has_match(workspace) ? "" : "The wall is not matched."}))
    workspace.edit(clear_match());
  draw_match_switch(workspace);
  ImGui::SameLine(0, px(16));
  if (switch_control(
          {"Preview as measured",
           "Draw each screen here as its readings say that it looks. The outputs do not change."},
          matching.previews_measured))
    matching.previews_measured = !matching.previews_measured;
  if (!matching.problem.empty()) {
    wrapped_text(matching.problem, kAlarm, Font::kSmall);
  } else if (has_report && matching.report) {
    for (const std::string& line : matching.report->summary)
      wrapped_text(line, kFaintText, Font::kSmall);
    constexpr std::size_t kMostNotes = 3;
    const std::span notes(matching.report->notes);
    for (const std::string& note : notes.first(std::min(notes.size(), kMostNotes)))
      wrapped_text(note, kAccent, Font::kSmall);
    if (notes.size() > kMostNotes)
      wrapped_text("The report has more notes.", kAccent, Font::kSmall);
  }
}

void start_guide(Workspace& workspace, Guide guide) {
  workspace.matching.guide = guide;
  workspace.matching.step = 0;
}

void show_export_dialog(Workspace& workspace, std::size_t screen) {
  const Path suggestion =
      Path(workspace.session.document().path())
          .replace_filename(workspace.wall().screens[screen].name + "-correction.cube");
  workspace.picker.show(
      {.title = "Export the screen's correction", .verb = "Save here", .extension = ".cube"},
      suggestion, [&workspace, screen](const Path& path) {
        check_not_in_use(workspace.wall(), path);
        write_atomically(path, export_cube(workspace.wall(), screen));
        log::info("Saved {}", path.string());
      });
}

void draw_screen(Workspace& workspace) {
  const std::size_t index = workspace.selected().front();
  const std::string_view needs_one = workspace.selected().size() == 1 ? "" : "Select one screen.";
  const Screen screen = workspace.wall().screens[index];
  draw_parameter(workspace, "measurements");
  row_label("No file", "");
  if (button({"Type readings…",
              "Show five patches on this screen, and type what the colorimeter says.", needs_one}))
    start_guide(workspace, Guide::kTypedReadings);
  if (const std::string source = source_of_readings(screen); screen.measurements.empty()) {
    ImGui::SameLine();
    fitted_text(source, ImGui::GetContentRegionAvail().x, kFaintText);
  }
  draw_parameter(workspace, "white_luminance");
  draw_parameter(workspace, "card_curves");
  heading("FILES THAT ACT AT ONCE");
  for (const std::string_view key : {"lut", "profile", "uniformity"})
    draw_parameter(workspace, key);
  row_label("Export", "");
  if (button({"Save as .cube…",
              "Its sliders, LUT and match in one table, for a LUT box or another player.",
              needs_one}))
    show_export_dialog(workspace, index);
}

}  // namespace

void draw_match_tab(Workspace& workspace) {
  if (workspace.matching.guide == Guide::kTypedReadings)
    return draw_typed_readings_guide(workspace);
  if (workspace.matching.guide == Guide::kByEye) return draw_by_eye_guide(workspace);
  const CompactRows compact;
  draw_result(workspace);
  heading("TARGET OF THE NEXT MATCH");
  for (const Parameter& parameter : parameters()) {
    if (parameter.group == Group::kTarget) draw_parameter(workspace, parameter);
  }
  row_label("No meter", "");
  if (button({"Match by eye…", "Step through white, grey and black with the sliders."}))
    start_guide(workspace, Guide::kByEye);
  heading("READINGS");
  if (draw_selection_header(workspace)) draw_screen(workspace);
}

void draw_simulation_bar(Workspace& workspace) {
  if (std::ranges::none_of(workspace.wall().screens, is_simulated)) return;
  ImGui::AlignTextToFramePadding();
  text("Simulated panels", kAccent, Font::kBold);
  explain("These screens are drawn as four imaginary displays would show them.");
  ImGui::SameLine(0, px(16));
  if (has_match(workspace)) {
    draw_match_switch(workspace);
  } else {
    action_button(workspace, action("Match screens"), kAccentFill, "Match them");
  }
  ImGui::SameLine(0, px(16));
  if (button({"Stop simulating", "Make them ordinary screens."}))
    workspace.edit(stop_simulating(workspace.wall()));
}

}  // namespace mullion::ui
