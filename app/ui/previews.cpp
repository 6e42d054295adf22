#include "ui/previews.h"

#include <bit>

namespace mullion::ui {

void Previews::refresh(std::span<const Size> sizes, bool as_light,
                       std::span<const std::shared_ptr<const Look>> looks) {
  if (std::exchange(is_light_, as_light) != as_light) previews_.clear();
  previews_.resize(sizes.size());
  const std::shared_ptr<const TextureSet> latest = queue_.latest();
  if (!latest) return;
  latest->written.wait_on_gpu();
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    const Size size = sizes[index];
    Preview& preview = previews_[index];
    const gl::Texture* texture = latest->texture_of(index);
    if (texture == nullptr) preview.picture = 0;
    if (size.area() == 0 || texture == nullptr) continue;
    if (preview.texture.size() != size) {
      preview.texture = gl::Texture(size, as_light);
      preview.framebuffer = gl::make_framebuffer(preview.texture);
      preview.picture = 0;
    }
    const std::shared_ptr<const Look> look = index < looks.size() ? looks[index] : nullptr;
    if (preview.picture == latest->picture && preview.look.look() == look.get()) continue;
    preview.picture = latest->picture;
    preview.look.show(look);
    painter_.draw(*texture, latest->has_10_bits, preview.framebuffer.name(),
                  {0, 0, size.width, size.height}, size.height, preview.look);
  }
  gl::Fence::now().wait_on_cpu();  // before letting go of the set
}

std::optional<ImTextureID> Previews::of(std::size_t screen) const {
  if (screen >= previews_.size() || previews_[screen].picture == 0) return std::nullopt;
  // A pointer in some versions of ImGui, and an integer in others.
  return std::bit_cast<ImTextureID>(std::uintptr_t{previews_[screen].texture.name()});
}

}  // namespace mullion::ui
