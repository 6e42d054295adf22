// The textures that a frame is rendered into, one per screen.
//
// OpenGL may not touch a texture while CUDA has it mapped. So there are several sets, and one is
// written only while nobody else holds it. A reader lets go only when the GPU has done its drawing.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "display/gl.h"

namespace mullion {

struct TextureSet {
  /// Null for a screen of another node, or one that was added since.
  [[nodiscard]] const gl::Texture* texture_of(std::size_t screen) const;

  std::vector<gl::Texture> textures;
  std::vector<std::size_t> screens;  // each texture's index in the wall
  bool has_10_bits =
      false;          // then each texel's four bytes hold three channels, as the kernel packs them
  gl::Fence written;  // readers wait for it
  std::uint64_t picture = 0;   // changes whenever the textures do
  std::shared_ptr<void> link;  // a back end's tie to the textures; last, so that it ends first
};

/// For the output thread, whose context must be current.
class TextureRing {
 public:
  /// A set of these sizes that no reader holds. It never waits: each reader holds one set at most,
  /// so a stalled one only makes the ring one longer. Throws Error.
  [[nodiscard]] std::shared_ptr<TextureSet> acquire(std::span<const Size> sizes);

  /// Call it when the set's writing has been queued.
  void finish(TextureSet& set);

  /// Hands out none of the present sets again. After a CUDA failure they may still be mapped.
  void discard_all();

 private:
  std::vector<std::shared_ptr<TextureSet>> sets_;  // the longest unused first
  std::vector<std::shared_ptr<TextureSet>> discarded_;
  std::uint64_t pictures_ = 0;
};

}  // namespace mullion
