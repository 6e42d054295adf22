// The scene that plays when there is no content.
#pragma once

#include <memory>

#include "media/clip.h"
#include "wall/layout.h"

namespace mullion {

/// In the wall's proportions, at up to about two megapixels.
[[nodiscard]] std::unique_ptr<Clip> make_demo(const Layout& layout, double frames_per_second);

}  // namespace mullion
