#include "render/light_image.h"

#include "kernels/cpu/prepare.h"
#include "media/stills/image_file.h"

namespace mullion {

LightImage read_light_image(const Path& path, Size largest) {
  Frame frame;
  read_still(path, frame);
  const Orientation turn = frame.geometry.orientation;
  const auto turned = [&turn](Size size) {
    return turn.transposes ? Size{size.height, size.width} : size;
  };
  const Size whole = turned(frame.view().shape.size);
  LightImage image{{std::min(whole.width, largest.width), std::min(whole.height, largest.height)}};
  const auto [width, height] = image.size;
  const std::vector<float> stored = cpu::to_light_planes(frame.view(), turned(image.size));
  for (int channel = 0; channel < 3; ++channel) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const int column = turn.flips_x ? width - 1 - x : x;
        const int row = turn.flips_y ? height - 1 - y : y;
        const int texel = channel * width * height +
                          (turn.transposes ? column * height + row : row * width + column);
        image.planes.push_back(stored[static_cast<std::size_t>(texel)]);
      }
    }
  }
  return image;
}

}  // namespace mullion
