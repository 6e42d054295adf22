#include "media/frame.h"

namespace mullion {

Image& Frame::canvas(Size size) {
  buffer = {};
  is_on_device = false;
  if (image.size() != size) {
    image = {};  // first, so that two large stills are never held at once
    image = Image(size, memory);
  }
  return image;
}

ContentBuffer& Frame::planes(const ContentShape& shape) {
  image = {};
  is_on_device = false;
  buffer.reshape(shape, memory);
  return buffer;
}

ContentBuffer& Frame::device_planes() {
  image = {};
  is_on_device = true;
  return buffer;
}

}  // namespace mullion
