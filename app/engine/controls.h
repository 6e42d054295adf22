#pragma once

#include "display/output_windows.h"
#include "engine/content.h"
#include "telemetry/frame_record.h"

namespace mullion {

/// All that the user steers besides the wall. None of it is undone or saved.
struct Controls {
  std::optional<Content> content;    // plays in place of the wall's playlist
  const Pattern* pattern = nullptr;  // shown in the content's place
  BackendKind backend = BackendKind::kCuda;
  bool paused = false;
  bool uncapped = false;
  bool shows_outputs = false;
  ScreenSet bypassed;  // shown without their calibration
  ScreenSet muted;
  ScreenSet soloed;
  bool is_blacked_out = false;
  bool hides_match = false;
  std::optional<std::size_t> measured_screen;  // alone, with codes sent as they are
  Overlays overlays;
  int comparisons_asked = 0;

  [[nodiscard]] ScreenSet dark_screens() const {
    if (is_blacked_out) return ~ScreenSet();
    if (measured_screen) return ~ScreenSet().set(*measured_screen);
    return soloed.any() ? ~soloed : muted;
  }
  bool operator==(const Controls&) const = default;
  [[nodiscard]] Content content_for(const Wall& wall) const {
    return content.value_or(Content::of(wall));
  }
};

}  // namespace mullion
