// The panel's look. Its greys are neutral because people judge colour next to it.
#pragma once

#include <imgui.h>

namespace mullion::ui {

inline constexpr ImU32 kStage = IM_COL32(22, 22, 22, 255);
inline constexpr ImU32 kSurface = IM_COL32(36, 36, 36, 255);
inline constexpr ImU32 kWell = IM_COL32(26, 26, 26, 255);
inline constexpr ImU32 kRaised = IM_COL32(54, 54, 54, 255);
inline constexpr ImU32 kHovered = IM_COL32(72, 72, 72, 255);
inline constexpr ImU32 kFaintText = IM_COL32(152, 152, 152, 255);
inline constexpr ImU32 kText = IM_COL32(228, 228, 228, 255);
inline constexpr ImU32 kAccent = IM_COL32(96, 168, 255, 255);
inline constexpr ImU32 kAccentFill = IM_COL32(40, 96, 168, 255);
inline constexpr ImU32 kAlarm = IM_COL32(240, 104, 96, 255);  // errors and recording, nothing else

/// Sets colours and sizes for `scale` times the size on a 96 dpi monitor.
void apply_theme(float scale);

/// A length at the present scale, in whole pixels.
[[nodiscard]] float px(float length);

}  // namespace mullion::ui
