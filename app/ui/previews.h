// The panel's own small copies of the outputs, so that it holds the real ones only briefly.
#pragma once

#include <imgui.h>

#include <span>

#include "display/present_queue.h"
#include "display/texture_painter.h"

namespace mullion::ui {

/// The panel's context must be current, from construction to destruction.
class Previews {
 public:
  explicit Previews(const PresentQueue& queue) : queue_(queue) {}

  /// One size for each screen; an empty one is not needed. With `as_light`, sampling them decodes
  /// their codes, so that they can be added up.
  void refresh(std::span<const Size> sizes, bool as_light,
               std::span<const std::shared_ptr<const Look>> looks = {});

  /// Nothing until that screen has had a frame. Its rows run upwards.
  [[nodiscard]] std::optional<ImTextureID> of(std::size_t screen) const;

 private:
  struct Preview {
    gl::Texture texture;
    gl::Object framebuffer;
    LookTexture look;
    std::uint64_t picture = 0;
  };

  const PresentQueue& queue_;
  TexturePainter painter_;
  std::vector<Preview> previews_;
  bool is_light_ = false;
};

}  // namespace mullion::ui
