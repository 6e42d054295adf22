#pragma once

#include <array>
#include <vector>

#include "display/gl.h"

namespace mullion {

/// A table from a screen's signal to the sRGB codes that show how that screen looks.
struct Look {
  static constexpr int kSide = 33;

  std::vector<float> codes;  // red, green and blue at each node, red fastest
};

/// A look on the card.
class LookTexture {
 public:
  /// Uploads it if it is new. Null for none.
  void show(const std::shared_ptr<const Look>& look);
  [[nodiscard]] const Look* look() const { return look_.get(); }
  [[nodiscard]] unsigned name() const { return texture_.name(); }

 private:
  std::shared_ptr<const Look> look_;
  gl::Object texture_;
};

/// Draws textures in the context that was current when it was made.
class TexturePainter {
 public:
  TexturePainter();

  /// Fills `area` of a framebuffer (0 for the window's) that is `height` pixels tall. At the
  /// texture's own size, and with no look, every code arrives unchanged.
  void draw(const gl::Texture& texture, bool has_10_bits, unsigned framebuffer,
            const PixelRect& area, int height, const LookTexture& look = {});

 private:
  static constexpr int kMostTaps = 6;

  gl::Object vertex_array_;
  std::array<gl::Object, std::size_t{4} * (kMostTaps + 1)>
      programs_;  // each compiled when first needed
};

}  // namespace mullion
