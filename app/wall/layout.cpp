#include "wall/layout.h"

#include <algorithm>

namespace mullion {
namespace {

Rect enclosing(const Rect& a, const Rect& b) {
  const double left = std::min(a.left, b.left);
  const double top = std::min(a.top, b.top);
  return {left, top, std::max(a.right(), b.right()) - left, std::max(a.bottom(), b.bottom()) - top};
}

}  // namespace

Layout Layout::mapped_to(const Rect& frame) const {
  const double across = frame.width / bounds.width;
  const double down = frame.height / bounds.height;
  Layout mapped{.bounds = frame, .density = density / across};
  for (const Rect& rect : screens) {
    mapped.screens.push_back({frame.left + (rect.left - bounds.left) * across,
                              frame.top + (rect.top - bounds.top) * down, rect.width * across,
                              rect.height * down});
  }
  return mapped;
}

Layout lay_out(const Wall& wall) {
  Layout layout{.density = 0};
  Rect previous;
  for (const Screen& screen : wall.screens) {
    Pair pixels{static_cast<double>(screen.resolution.width),
                static_cast<double>(screen.resolution.height)};
    if (screen.is_turned_sideways()) std::swap(pixels[0], pixels[1]);
    const auto [width, height] = screen.size.value_or(pixels);
    const auto [left, top] = screen.position.value_or(Pair{previous.right(), previous.top});
    previous = {left, top, width, height};
    layout.bounds = layout.screens.empty() ? previous : enclosing(layout.bounds, previous);
    layout.density = std::max({layout.density, pixels[0] / width, pixels[1] / height});
    layout.screens.push_back(previous);
  }
  return layout;
}

Rect fit_into(const Rect& frame, double width, double height, Fit fit) {
  if (fit == Fit::kStretch) return frame;
  const auto [smaller, larger] = std::minmax({frame.width / width, frame.height / height});
  const double scale = fit == Fit::kContain ? smaller : larger;
  return {frame.left + (frame.width - width * scale) / 2,
          frame.top + (frame.height - height * scale) / 2, width * scale, height * scale};
}

}  // namespace mullion
