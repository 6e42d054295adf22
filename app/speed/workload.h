// Jobs to time, and the CPU's time for them.
#pragma once

#include <functional>

#include "render/backend.h"

namespace mullion::speed {

inline constexpr Size k8K{7680, 4320};
inline constexpr Size k4K{3840, 2160};

/// Noise is the worst case for every table. A picture is smooth, with some grain.
enum class Pixels : std::uint8_t { kNoise, kPicture };

/// RGBA, or else NV12 or P010.
[[nodiscard]] std::shared_ptr<Frame> make_frame(Size size, Format format, Pixels pixels);

/// 2 by 2 of 4K unless told otherwise, with brightness, temperature and gain all different.
[[nodiscard]] Wall standard_wall(Size grid = {2, 2}, Size screen = k4K, double bezel = 0);
[[nodiscard]] std::size_t pixels_of(const Wall& wall);
/// The size at which its sharpest screen is at 1:1, unless most of that would fall between screens.
[[nodiscard]] Size best_content_size(const Wall& wall);
/// The largest blur with this radius.
[[nodiscard]] Assignment blur_of_radius(int radius);

/// A frame on a wall, through the product's own bake.
struct Workload {
  Workload(const Wall& wall, std::shared_ptr<const Frame> content);

  /// One that uploads and prepares its frame anew.
  [[nodiscard]] RenderJob job(TextureSet* textures = nullptr) const {
    return {frame, plan, textures, true};
  }

  std::shared_ptr<const Frame> frame;
  std::shared_ptr<const BakedWall> baked;
  RenderPlan plan;
};

[[nodiscard]] double median(std::vector<double> values);
/// The median by the clock, over at least five runs and a fifth of a second, after one to warm up.
[[nodiscard]] double milliseconds_for(const std::function<void()>& work);
/// From the frame in host memory to the pictures in host memory.
[[nodiscard]] double milliseconds_on(Backend& backend, const Workload& workload);

}  // namespace mullion::speed
