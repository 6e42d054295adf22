#include "wall/matched.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace mullion {
namespace {

void add_defaults(Command& command, Group group, Scope scope, const std::string& target) {
  for (const Parameter& parameter : parameters()) {
    const auto value = parameter.default_value();
    if (parameter.group == group && parameter.member.scope == scope && value)
      command.push_back({target, std::string(parameter.key), *value});
  }
}

}  // namespace

CommonGamut gamut_of(const Wall& wall) {
  const auto [x, y, luminance] = wall.matched_white;
  const std::array<double, 6>& p = wall.matched_primaries;
  const CommonGamut gamut{xyz_of({x, y}, luminance),
                          wall.matched_black,
                          {{{p[0], p[1]}, {p[2], p[3]}, {p[4], p[5]}}},
                          wall.matched_compression};
  const Triple white = inverse(gamut.to_xyz()) * gamut.white;
  if (!(std::abs(dot(white, white) - 3) < 1e-3))
    throw Error("the wall's matched_ values are missing or make no sense");
  return gamut;
}

Command clear_match() {
  Command command;
  add_defaults(command, Group::kMatched, Scope::kWall, "wall");
  add_defaults(command, Group::kMatched, Scope::kScreen, "all");
  return command;
}

Command stop_simulating(const Wall& wall) {
  const auto is_really_matched = [](const Screen& screen) {
    return is_matched(screen) && screen.simulated_panel == 0;
  };
  Command command =
      std::ranges::any_of(wall.screens, is_really_matched) ? Command() : clear_match();
  for (const Screen& screen : wall.screens) {
    if (screen.simulated_panel == 0) continue;
    add_defaults(command, Group::kMatched, Scope::kScreen, screen.name);
    command.push_back({screen.name, "simulated_panel", 0.0});
  }
  return command;
}

Wall uncorrected(Wall wall) {
  Command command = clear_match();
  for (const Group group :
       {Group::kBlend, Group::kDisplay, Group::kFiles, Group::kWhite, Group::kTone})
    add_defaults(command, group, Scope::kScreen, "all");
  command.insert(command.end(),
                 {{"all", "blend", false}, {"wall", "dither", false}, {"wall", "dimmer", 1.0}});
  return applied(std::move(wall), command);
}

}  // namespace mullion
