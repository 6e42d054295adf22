#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "display/texture_ring.h"
#include "kernels/image.h"

namespace mullion {

/// One image per screen, kept from frame to frame.
class HostPictures {
 public:
  explicit HostPictures(std::pmr::memory_resource* memory) : memory_(memory) {}

  /// `screens` is a range of anything that `size_of` turns into a Size.
  template <typename Screens, typename SizeOf>
  std::span<Image> fit(const Screens& screens, SizeOf size_of) {
    if (!std::ranges::equal(images_, screens, {}, &Image::size, size_of)) {
      images_.clear();
      for (const auto& screen : screens)
        images_.emplace_back(std::invoke(size_of, screen), memory_);
    }
    return images_;
  }

  void upload_to(const TextureSet& set) const {
    for (std::size_t index = 0; index < images_.size(); ++index) {
      set.textures[index].upload(images_[index]);
    }
  }

  [[nodiscard]] std::span<const Image> images() const { return images_; }

 private:
  std::pmr::memory_resource* memory_;
  std::vector<Image> images_;
};

}  // namespace mullion
