// Named commands that the wall keeps, such as "day" and "night".
#pragma once

#include "wall/commands.h"

namespace mullion {

inline constexpr std::size_t kMaxPresets = 100;

/// Throws Error, naming the nearest.
[[nodiscard]] const Command& find_preset(const Wall& wall, const std::string& name);

/// With every screen's sliders, as they stand, stored under `name`. Whatever else a preset of that
/// name sets stays in it. Throws Error.
[[nodiscard]] Wall with_preset_stored(Wall wall, const std::string& name);
/// Applies it. Lines for screens that the wall lacks are skipped with a warning, unless it has no
/// others. Throws Error.
[[nodiscard]] Wall recall_preset(const Wall& wall, const std::string& name);
/// Throws Error.
[[nodiscard]] Wall without_preset(Wall wall, const std::string& name);

/// Removes the presets' lines for screens that the wall does not have.
void prune_presets(Wall& wall);

/// Throws Error where the wall cannot take one more of that name.
void check_new_preset(const Wall& wall, const std::string& name);

}  // namespace mullion
