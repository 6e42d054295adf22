// The side pane's rows, made from the parameter table. They act on the selected screens.
#pragma once

#include "ui/widgets.h"
#include "ui/workspace.h"

namespace mullion::ui {

/// Where a row's control starts, after its label.
[[nodiscard]] float control_left();
void row_label(std::string_view label, std::string_view help);
void heading(std::string_view words);

/// Whatever suits the parameter's kind: sliders, a switch, a list or fields.
void draw_parameter(Workspace& workspace, const Parameter& parameter);
void draw_parameter(Workspace& workspace, std::string_view screen_key);

/// A switch or a list, in a bar instead of a column.
void draw_parameter_inline(Workspace& workspace, const Parameter& parameter);

/// Side by side. Returns all the numbers once one has been entered.
[[nodiscard]] std::optional<Numbers> number_fields(std::string_view name, Numbers numbers,
                                                   Range range);

/// The selection's name and size. Without one, it says so and returns false.
[[nodiscard]] bool draw_selection_header(const Workspace& workspace);

/// Rows are tighter while this lives.
class CompactRows {
 public:
  CompactRows();
  CompactRows(const CompactRows&) = delete;
  CompactRows& operator=(const CompactRows&) = delete;
  ~CompactRows() { ImGui::PopStyleVar(2); }
};

}  // namespace mullion::ui
