// Starts a show at login, under systemd's watchdog. Each node has a unit of its own, and an empty
// `node` stands for a show without --node. Only files that Mullion wrote are replaced or removed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace mullion {

struct LoginUnit {
  Path path;
  std::string display;  // empty for that of the login
};

/// Writes a user unit that runs this program with `arguments`, and a desktop autostart entry that
/// starts the unit. Throws Error.
///
/// The unit keeps the present DISPLAY if that is local, and either `node` is given or it names an X
/// screen. Without a local DISPLAY, as over SSH, it keeps the display that it had.
LoginUnit start_at_login(const std::string& node, const std::vector<std::string>& arguments);
/// Stops that node, or with no value, all. Throws Error.
void stop_starting_at_login(const std::optional<std::string>& node);
/// Whether that node starts at login with these arguments.
[[nodiscard]] bool starts_at_login(const std::string& node,
                                   const std::vector<std::string>& arguments);
/// The names of the units that start at login, without ".service".
[[nodiscard]] std::vector<std::string> list_login_units();

}  // namespace mullion
