#include "display/texture_ring.h"

#include <algorithm>

namespace mullion {
namespace {

/// One being written, one on the outputs, and an older one that the panel is still reading.
constexpr std::size_t kUsualSets = 3;

bool is_unheld(const std::shared_ptr<TextureSet>& set) {
  return set.use_count() == 1;
}

}  // namespace

const gl::Texture* TextureSet::texture_of(std::size_t screen) const {
  const auto found = std::ranges::find(screens, screen);
  return found == screens.end() ? nullptr
                                : &textures[static_cast<std::size_t>(found - screens.begin())];
}

std::shared_ptr<TextureSet> TextureRing::acquire(std::span<const Size> sizes) {
  if (!sets_.empty() &&
      !std::ranges::equal(sets_.front()->textures, sizes, {}, &gl::Texture::size)) {
    discard_all();
  }
  std::erase_if(discarded_, is_unheld);

  const auto unheld = std::ranges::find_if(sets_, is_unheld);
  if (unheld != sets_.end() && sets_.size() >= kUsualSets) {
    std::rotate(unheld, unheld + 1, sets_.end());
    return sets_.back();
  }
  auto set = std::make_shared<TextureSet>();
  for (const Size size : sizes) set->textures.emplace_back(size);
  return sets_.emplace_back(std::move(set));
}

void TextureRing::finish(TextureSet& set) {
  set.written = gl::Fence::now();
  set.picture = ++pictures_;
}

void TextureRing::discard_all() {
  std::ranges::move(sets_, std::back_inserter(discarded_));
  sets_.clear();
}

}  // namespace mullion
