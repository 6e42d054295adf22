// The control panel.
#pragma once

#include <functional>

#include "engine/session.h"

namespace mullion::ui {

/// What the panel needs from the rest of the program.
struct Host {
  std::function<bool()> does_chores;         // once a frame; it returns whether to go on
  std::vector<std::string> lasting_options;  // for a show at login
  std::vector<std::string> ports;            // a line for each
};

/// Returns whether it was the user who ended it, having settled any unsaved edits.
bool run_panel(Display& display, Session& session, const Host& host);

}  // namespace mullion::ui
