// The panel's fonts. Inter is compiled in, and letters that it lacks come from the system's fonts
// as text needs them. Main thread only.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mullion::ui {

enum class Font : std::uint8_t { kRegular, kBold, kSmall, kLarge };

/// Uses a font while it lives.
class WithFont {
 public:
  explicit WithFont(Font font);
  WithFont(const WithFont&) = delete;
  WithFont& operator=(const WithFont&) = delete;
  ~WithFont();
};

/// Users' text, made printable. Its letters are in the fonts from the next frame on.
[[nodiscard]] std::string legible(std::string_view text);

/// Rebuilds the fonts where the scale or the letters needed have changed. Call it between frames.
/// `density` is framebuffer pixels per unit of the window.
void update_fonts(float scale, float density);

}  // namespace mullion::ui
