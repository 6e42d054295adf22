#include "engine/wall_baker.h"

#include <algorithm>

#include "support/error.h"
#include "wall/matched.h"

namespace mullion {
namespace {

/// A screen that is new has none.
Wall with_files_of(const Wall& earlier, Wall wall) {
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const auto same = std::ranges::find(earlier.screens, wall.screens[index].name, &Screen::name);
    const Wall source{.screens = {same != earlier.screens.end() ? *same : Screen{}}};
    for (const Parameter& parameter : parameters()) {
      if (parameter.kind == Kind::kPath)
        parameter.member.set(wall, index, parameter.member.get(source, 0).value_or(""));
    }
  }
  return wall;
}

}  // namespace

bool WallBaker::update(Wall wall, const BakeOptions& options) {
  if (wall == wall_ && options == options_) return false;
  wall_ = std::move(wall);
  options_ = options;
  problem_ = try_to_bake(wall_, options_);
  if (problem_.empty()) {
    last_good_ = wall_;
  } else {
    bake_stand_in();
  }
  return true;
}

void WallBaker::look_at_files() {
  if (problem_.empty() && !baked_->is_stale()) return;
  problem_ = try_to_bake(wall_, options_);
  if (problem_.empty()) last_good_ = wall_;
}

std::string WallBaker::try_to_bake(const Wall& wall, const BakeOptions& options) try {
  baked_ = std::make_shared<const BakedWall>(wall, options, baked_.get());
  return "";
} catch (const Error& error) {
  return error.what();
}

void WallBaker::bake_stand_in() {
  if (!last_good_.screens.empty() &&
      (try_to_bake(with_files_of(last_good_, wall_), options_).empty() ||
       try_to_bake(last_good_, options_).empty()))
    return;
  BakeOptions dark = options_;
  dark.muted.set();
  try_to_bake(uncorrected(wall_), dark);
}

}  // namespace mullion
