// Everything that the panel can do at a stroke. One row gives its button, its key and its line on
// the sheet of shortcuts.
#pragma once

#include <span>

#include "ui/icons.h"
#include "ui/workspace.h"

namespace mullion::ui {

struct Action {
  std::string_view label;
  std::string_view shortcut;  // as shown
  KeyPress keys;
  std::string_view help;
  void (*run)(Workspace&);
  /// Null, or an empty answer, where it can be done.
  std::string (*why_not)(const Workspace&) = nullptr;
};

[[nodiscard]] std::span<const Action> actions();
/// The label must be in the table.
[[nodiscard]] const Action& action(std::string_view label);

/// Runs the action that has these keys, if one does.
void handle_key(Workspace& workspace, KeyPress keys);

/// Runs `step`, and turns an Error into a message.
void attempt(const std::function<void()>& step);

/// `label` replaces the action's own.
void action_button(Workspace& workspace, const Action& action, ImU32 fill = 0,
                   std::string_view label = {});
void action_icon(Workspace& workspace, const Action& action, Icon icon);
void action_switch(Workspace& workspace, const Action& action, bool is_on);

}  // namespace mullion::ui
