#include "wall/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"
#include "wall/toml_value.h"

namespace mullion {
namespace {

/// Presets follow it.
void rename_screen(Wall& wall, std::size_t index, const std::string& name) {
  for (auto& [preset, command] : wall.presets) {
    for (Assignment& assignment : command) {
      if (assignment.target == wall.screens[index].name) assignment.target = name;
    }
  }
  wall.screens[index].name = name;
}

void apply(Wall& wall, const Assignment& assignment) {
  const Parameter& parameter = parameter_of(assignment.target, assignment.key);
  const Value value = parameter.checked(assignment.value);
  const auto set = [&](std::size_t index) {
    if (parameter.kind == Kind::kName) {
      rename_screen(wall, index, std::get<std::string>(value));
    } else {
      parameter.member.set(wall, index, value);
    }
  };
  if (assignment.target == "all") {
    for (std::size_t index = 0; index < wall.screens.size(); ++index) set(index);
  } else {
    set(assignment.target == "wall" ? 0 : index_of_screen(wall, assignment.target));
  }
}

}  // namespace

const Parameter& parameter_of(std::string_view target, std::string_view key) {
  return find_parameter(target == "wall" ? Scope::kWall : Scope::kScreen, key);
}

std::optional<std::size_t> screen_named(const Wall& wall, std::string_view name) {
  const auto found = std::ranges::find(wall.screens, name, &Screen::name);
  if (found == wall.screens.end()) return std::nullopt;
  return found - wall.screens.begin();
}

std::size_t index_of_screen(const Wall& wall, std::string_view name) {
  if (const auto index = screen_named(wall, name)) return *index;
  std::vector<std::string_view> targets(wall.screens.size());
  std::ranges::transform(wall.screens, targets.begin(), &Screen::name);
  targets.insert(targets.end(), {"all", "wall"});
  const std::string shown = shortened(name);
  throw Error(R"(no screen is named "{}"; the nearest is "{}")", shown, nearest(shown, targets));
}

Assignment parse_assignment(std::string_view text) {
  const std::size_t dot = text.find('.');
  const std::size_t equals = text.find('=', dot);
  // A URL in place of an assignment would be split, and its parts would escape redaction.
  if (equals == std::string_view::npos || text.find('/') < equals) {
    throw Error("expected SCREEN.KEY=VALUE, such as all.blur=2 or wall.fit=cover");
  }
  const std::string_view target = text.substr(0, dot);
  const Parameter& parameter =
      parameter_of(target, trimmed(text.substr(dot + 1, equals - dot - 1)));
  const std::string bare(trimmed(text.substr(equals + 1)));
  Value value = from_toml(bare).value_or(bare);
  if (std::holds_alternative<std::string>(value) && parameter.range.min < parameter.range.max) {
    if (const auto number = parse_number(bare)) value = *number;  // such as .5, which TOML lacks
  }
  const bool takes_text = parameter.kind == Kind::kText || parameter.kind == Kind::kPath ||
                          parameter.kind == Kind::kName;
  if (takes_text && !std::holds_alternative<std::string>(value)) value = bare;
  return {std::string(target), std::string(parameter.key), parameter.checked(value)};
}

std::string to_text(const Assignment& assignment) {
  return fmt::format("{}.{}={}", assignment.target, assignment.key, to_toml(assignment.value));
}

Wall applied(Wall wall, const Command& command) {
  for (const Assignment& assignment : command) apply(wall, assignment);
  if (const auto conflict = find_conflict(wall)) throw Error("{}", conflict->message);
  return wall;
}

Command copy_calibration(const Screen& source, const Wall& wall, ScreenSet targets) {
  const Wall of_source{.screens = {source}};
  Command command;
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    if (!targets[index]) continue;
    for (const Parameter& parameter : parameters()) {
      const auto value = parameter.member.get(of_source, 0);
      if (!parameter.is_calibration() || !value) continue;
      command.push_back({wall.screens[index].name, std::string(parameter.key), *value});
    }
  }
  return command;
}

Command difference(const Wall& before, const Wall& after) {
  Command command;
  const auto compare = [&](Scope scope, std::size_t index, std::string target) {
    for (const Parameter& parameter : parameters()) {
      if (parameter.member.scope != scope) continue;
      const auto value = parameter.member.get(after, index);
      if (!value || value == parameter.member.get(before, index)) continue;
      command.push_back({target, std::string(parameter.key), *value});
      if (parameter.kind == Kind::kName) target = after.screens[index].name;
    }
  };
  compare(Scope::kWall, 0, "wall");
  for (std::size_t index = 0; index < before.screens.size(); ++index) {
    compare(Scope::kScreen, index, before.screens[index].name);
  }
  return command;
}

ScreenSet screens_elsewhere(const Wall& wall, std::string_view node) {
  ScreenSet elsewhere;
  for (std::size_t index = 0; index < wall.screens.size(); ++index)
    elsewhere[index] = !node.empty() && wall.screens[index].node != node;
  return elsewhere;
}

void check_node(const Wall& wall, const std::string& node) {
  if (screens_elsewhere(wall, node).count() < wall.screens.size()) return;
  std::set<std::string> nodes;
  for (const Screen& screen : wall.screens) nodes.insert(screen.node);
  nodes.erase("");
  if (nodes.empty()) throw Error(R"(no screen has node = "{}", or any other node)", node);
  throw Error(R"(no screen has node = "{}"; the wall's nodes are {})", node,
              fmt::join(nodes, ", "));
}

bool is_calibrated(const Screen& screen) {
  const Wall wall{.screens = {screen}};
  return std::ranges::any_of(parameters(), [&](const Parameter& parameter) {
    return parameter.is_calibration() && parameter.member.get(wall, 0) != parameter.default_value();
  });
}

}  // namespace mullion
