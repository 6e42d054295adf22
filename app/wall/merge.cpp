#include "wall/merge.h"

#include <algorithm>
#include <utility>

#include "wall/presets.h"

namespace mullion {
namespace {

using Places = std::vector<std::optional<std::size_t>>;

/// Where each screen of `from` is in `to`. In a file, a screen with no name of its own is
/// renumbered when another is put above it, so there its name is the weakest clue.
Places counterparts(const Wall& from, const Wall& to, bool is_from_a_file) {
  Places places(from.screens.size());
  const auto pair_up = [&](auto are_same) {
    for (std::size_t old = 0; old < places.size(); ++old) {
      for (std::size_t now = 0; now < to.screens.size() && !places[old]; ++now) {
        if (std::ranges::count(places, now) == 0 &&
            are_same(from.screens[old], to.screens[now], old, now))
          places[old] = now;
      }
    }
  };
  using S = const Screen&;
  using I = std::size_t;
  const bool has_same_count = from.screens.size() == to.screens.size();
  pair_up([&](S a, S b, I old, I) {
    return a.name == b.name && (!is_from_a_file || a.name != default_screen_name(old) || a == b);
  });
  if (is_from_a_file) {
    pair_up([](S a, S b, I, I) { return !a.monitor_id.empty() && a.monitor_id == b.monitor_id; });
    pair_up([&](Screen a, S b, I, I) {
      a.name = b.name;
      return !has_same_count && a == b;
    });
    pair_up([](S a, S b, I, I) { return a.name == b.name; });
  }
  pair_up([&](S, S, I old, I now) { return has_same_count && old == now; });
  return places;
}

void retarget_presets(Wall& wall, const std::map<std::string, std::string>& new_names) {
  for (auto& [name, command] : wall.presets) {
    for (Assignment& each : command) {
      if (new_names.contains(each.target) && !screen_named(wall, each.target))
        each.target = new_names.at(each.target);
    }
  }
}

std::optional<Command> find_command(const Wall& wall, const std::string& preset_name) {
  const auto found = wall.presets.find(preset_name);
  return found != wall.presets.end() ? std::optional(found->second) : std::nullopt;
}

class Merger {
 public:
  /// Without `takes_shape`, only those of our changes count that cannot clash with another key.
  Merger(const Wall& base, const Wall& ours, const Wall& theirs, bool takes_shape)
      : base_(base), ours_(ours), theirs_(theirs), takes_shape_(takes_shape), merged_{theirs} {}

  Merged merge() && {
    merge_keys(Scope::kWall, 0, 0, 0);
    merge_presets();
    merge_screens();
    return std::move(merged_);
  }

 private:
  void merge_keys(Scope scope, std::size_t in_base, std::size_t in_ours, std::size_t in_theirs) {
    for (const Parameter& parameter : parameters()) {
      if (parameter.member.scope != scope) continue;
      const auto before = parameter.member.get(base_, in_base);
      const auto mine = parameter.member.get(ours_, in_ours);
      const auto other = parameter.member.get(theirs_, in_theirs);
      if (mine == before || mine == other) continue;
      const bool is_shape = parameter.group == Group::kLayout || parameter.group == Group::kWarp;
      if (mine && other == before && (takes_shape_ || !is_shape)) {
        parameter.member.set(merged_.wall, in_theirs, *mine);
      } else {
        const std::string owner = scope == Scope::kWall ? "wall" : ours_.screens[in_ours].name;
        merged_.overridden.push_back(owner + '.' + std::string(parameter.key));
      }
    }
  }

  void merge_screens() {
    const Places in_ours = counterparts(base_, ours_, false);
    const Places in_theirs = counterparts(base_, theirs_, true);
    std::vector<Screen>& screens = merged_.wall.screens;
    ScreenSet removed;
    std::map<std::string, std::string> new_names;
    for (std::size_t index = 0; index < base_.screens.size(); ++index) {
      const Screen& before = base_.screens[index];
      const auto mine = in_ours[index];
      const auto other = in_theirs[index];
      if (mine && other) {
        merge_keys(Scope::kScreen, index, *mine, *other);
        new_names[before.name] = screens[*other].name;
      } else if (other && theirs_.screens[*other] == before && takes_shape_) {
        removed.set(*other);
      } else if (other || (mine && ours_.screens[*mine] != before)) {
        merged_.overridden.push_back("screen " + before.name);
      }
    }
    std::size_t place = 0;
    std::erase_if(screens, [&](const Screen&) { return removed[place++]; });
    for (std::size_t index = 0; index < ours_.screens.size(); ++index) {
      if (std::ranges::count(in_ours, index) == 0) add(ours_.screens[index]);
    }
    retarget_presets(merged_.wall, new_names);
  }

  void add(const Screen& added) {
    const auto other = screen_named(merged_.wall, added.name);
    if (!other && takes_shape_) {
      merged_.wall.screens.push_back(added);
    } else if (!other || merged_.wall.screens[*other] != added) {
      merged_.overridden.push_back("screen " + added.name);
    }
  }

  void merge_presets() {
    auto all = base_.presets;
    all.insert(ours_.presets.begin(), ours_.presets.end());
    for (const auto& entry : all) {
      const std::string& name = entry.first;
      const auto in_base = find_command(base_, name);
      const auto in_ours = find_command(ours_, name);
      const auto in_theirs = find_command(merged_.wall, name);
      if (in_ours == in_base || in_ours == in_theirs) continue;
      if (in_theirs != in_base) {
        merged_.overridden.push_back("preset " + name);
      } else if (in_ours) {
        merged_.wall.presets[name] = *in_ours;
      } else {
        merged_.wall.presets.erase(name);
      }
    }
  }

  const Wall& base_;
  const Wall& ours_;
  const Wall& theirs_;
  bool takes_shape_;
  Merged merged_;
};

}  // namespace

Merged merge(const Wall& base, const Wall& ours, const Wall& theirs) {
  if (theirs == base) return {ours};
  Merged merged = Merger(base, ours, theirs, true).merge();
  const bool is_a_wall = !merged.wall.screens.empty() && !find_conflict(merged.wall);
  return is_a_wall ? merged : Merger(base, ours, theirs, false).merge();
}

Wall merge_leader_wall(const Wall& saved, Wall leader) {
  const Places leader_indices = counterparts(saved, leader, true);
  std::map<std::string, std::string> new_names;
  for (std::size_t index = 0; index < saved.screens.size(); ++index) {
    const auto leader_index = leader_indices[index];
    if (!leader_index) continue;
    const Screen& own = saved.screens[index];
    Screen& screen = leader.screens[*leader_index];
    new_names[own.name] = screen.name;
    if (!own.measurements.empty()) screen.measurements = own.measurements;
    if (screen.readings.empty()) screen.readings = own.readings;
    if (screen.monitor_id.empty() && screen.monitor == own.monitor)
      screen.monitor_id = own.monitor_id;
  }
  for (const auto& preset : std::exchange(leader.presets, saved.presets)) {
    if (leader.presets.size() < kMaxPresets) leader.presets.insert(preset);
  }
  retarget_presets(leader, new_names);
  return leader;
}

}  // namespace mullion
