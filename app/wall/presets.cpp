#include "wall/presets.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion {
namespace {

bool targets_missing_screen(const Assignment& assignment, const Wall& wall) {
  return is_name(assignment.target) && !screen_named(wall, assignment.target);
}

}  // namespace

const Command& find_preset(const Wall& wall, const std::string& name) {
  if (const auto found = wall.presets.find(name); found != wall.presets.end()) return found->second;
  if (wall.presets.empty()) throw Error("the wall has no presets");
  std::vector<std::string_view> names;
  for (const auto& [each, command] : wall.presets) names.emplace_back(each);
  const std::string shown = shortened(name);
  throw Error(R"(no preset is named "{}"; the nearest is "{}")", shown, nearest(shown, names));
}

Wall with_preset_stored(Wall wall, const std::string& name) {
  if (!wall.presets.contains(name)) check_new_preset(wall, name);
  Command& command = wall.presets[name];
  std::erase_if(command, [](const Assignment& assignment) {
    return parameter_of(assignment.target, assignment.key).is_calibration();
  });
  // Each screen by name, and never "all", which would reach a screen that is added later.
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    std::ranges::move(copy_calibration(wall.screens[index], wall, ScreenSet().set(index)),
                      std::back_inserter(command));
  }
  return wall;
}

Wall recall_preset(const Wall& wall, const std::string& name) {
  const Command& stored = find_preset(wall, name);
  // After a rename within the preset, a missing name may yet appear.
  if (std::ranges::count(stored, "name", &Assignment::key) > 0) return applied(wall, stored);
  Command command = stored;
  std::set<std::string> missing_screens;
  std::erase_if(command, [&](const Assignment& assignment) {
    const bool is_missing = targets_missing_screen(assignment, wall);
    if (is_missing) missing_screens.insert(assignment.target);
    return is_missing;
  });
  Wall recalled = applied(wall, command.empty() ? stored : command);
  if (!missing_screens.empty()) {
    log::warning("preset {}: skipped the screens that the wall does not have: {}", name,
                 fmt::join(missing_screens, ", "));
  }
  return recalled;
}

Wall without_preset(Wall wall, const std::string& name) {
  static_cast<void>(find_preset(wall, name));
  wall.presets.erase(name);
  return wall;
}

void prune_presets(Wall& wall) {
  for (auto& [name, command] : wall.presets)
    std::erase_if(command,
                  [&](const Assignment& each) { return targets_missing_screen(each, wall); });
}

void check_new_preset(const Wall& wall, const std::string& name) {
  if (!is_name(name))
    throw Error("a preset's name must be {}, not \"{}\"", kNameRule, shortened(name));
  if (wall.presets.size() >= kMaxPresets) throw Error("a wall has at most {} presets", kMaxPresets);
}

}  // namespace mullion
