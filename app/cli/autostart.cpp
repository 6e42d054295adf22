#include "service/autostart.h"

#include <fmt/format.h>

#include "cli/arguments.h"
#include "media/video/location.h"
#include "support/error.h"
#include "support/text.h"
#include "wall/memory.h"

namespace mullion::cli {
namespace {

void print_login_units() {
  const std::vector<std::string> units = list_login_units();
  if (units.empty()) {
    fmt::print("No show starts at login.\n");
  } else {
    fmt::print("Units that start at login: {}\n",
               printable(fmt::to_string(fmt::join(units, ", "))));
  }
}

}  // namespace

int autostart(const PlayArguments& arguments, bool turns_off) {
  if (turns_off) {
    const std::string& node = arguments.wall.node;
    stop_starting_at_login(node.empty() ? std::nullopt : std::optional(node));
    print_login_units();
    return node.empty() && !list_login_units().empty() ? kFailure : kSuccess;
  }
  const Path file = arguments.wall.file.empty() ? last_wall() : Path(arguments.wall.file);
  if (file.empty()) throw UsageError("which wall? Give --wall FILE.toml");
  // What is wrong is said now, and not in the morning.
  const Wall wall = Document::open(file).wall();
  static_cast<void>(BakedWall(wall));
  if (network_options(arguments.remote).role == Role::kAlone) check_node(wall, arguments.wall.node);
  if (!arguments.log.empty() && !is_folder(std::filesystem::absolute(arguments.log).parent_path()))
    throw Error("cannot record to {}: there is no such folder", arguments.log);
  std::optional<Content> content;
  if (!arguments.content.empty()) content = parse_content(arguments.content);
  for (const Path& path : content.value_or(Content{}).paths) {
    if (!is_present(path) && Location::of(path).kind == Location::Kind::kFile)
      throw Error("{}: no such file or folder", path.string());
  }
  const LoginUnit unit = start_at_login(arguments.wall.node,
                                        show_arguments(file, content, lasting_options(arguments)));
  fmt::print("{} starts at login{}, from {}\n", printable(file.string()),
             unit.display.empty() ? "" : " on display " + unit.display,
             printable(unit.path.string()));
  print_login_units();
  return kSuccess;
}

}  // namespace mullion::cli
