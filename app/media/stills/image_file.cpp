#include "media/stills/image_file.h"

#include <stb_image.h>

#include <vector>

#include "media/stills/raster.h"
#include "media/video/video_clip.h"
#include "support/error.h"

namespace mullion {
namespace {

constexpr std::size_t kMaxFileBytes = 1024 * kMebibyte;

/// Feeds stb from memory, and notices when it asks for more than there is: for several formats it
/// would carry on with zeros, and show half a picture.
class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : left_(bytes) {}

  [[nodiscard]] bool ran_out() const { return ran_out_; }

  static const stbi_io_callbacks* callbacks() {
    static constexpr stbi_io_callbacks kCallbacks{
        .read =
            [](void* self, char* to, int count) {
              const std::string_view taken = static_cast<Bytes*>(self)->take(count);
              return static_cast<int>(taken.copy(to, taken.size()));
            },
        .skip = [](void* self, int count) { static_cast<Bytes*>(self)->take(count); },
        .eof = [](void* self) { return static_cast<Bytes*>(self)->left_.empty() ? 1 : 0; }};
    return &kCallbacks;
  }

 private:
  std::string_view take(int count) {
    const std::string_view taken = left_.substr(0, static_cast<std::size_t>(count));
    left_.remove_prefix(taken.size());
    ran_out_ |= count > 0 && taken.empty();
    return taken;
  }

  std::string_view left_;
  bool ran_out_ = false;
};

/// Nothing for a format that is not stb's.
std::optional<Raster> decode_with_stb(std::string_view file) {
  // Its PNM reader ignores the stated maximum, and overruns its buffer at 16 bits.
  if (file.starts_with("P5") || file.starts_with("P6")) return std::nullopt;
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const auto length = static_cast<int>(file.size());
  Raster raster;
  auto& [width, height] = raster.size;
  int channels = 0;
  if (stbi_info_from_memory(bytes, length, &width, &height, &channels) == 0) return std::nullopt;
  height = std::abs(height);  // a BMP stored top row first reports it as negative
  raster.has_16_bits = stbi_is_16_bit_from_memory(bytes, length) != 0;
  check_image_size(raster.size, raster.has_16_bits);
  Bytes body(file);
  if (raster.has_16_bits) {
    raster.samples.reset(
        stbi_load_16_from_callbacks(Bytes::callbacks(), &body, &width, &height, &channels, 4));
  } else {
    raster.samples.reset(
        stbi_load_from_callbacks(Bytes::callbacks(), &body, &width, &height, &channels, 4));
  }
  const std::string_view reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
  if (body.ran_out() || (!raster.samples && reason == "outofdata"))
    throw Error("the image is cut short");
  if (!raster.samples) throw Error("the image is broken ({})", reason);
  return raster;
}

}  // namespace

void read_still(const Path& path, Frame& frame) {
  std::string file = read_unnamed_file(path, kMaxFileBytes);
  if (file.empty()) throw Error("the file is empty");
  const ImageMetadata metadata = read_metadata(file);
  const std::optional<Raster> raster = decode_with_stb(file);
  std::string().swap(file);
  if (raster) {
    store_raster(*raster, metadata.colour, frame);
  } else {
    read_first_picture(path, metadata.colour, frame);
  }
  frame.geometry.orientation = metadata.orientation;
}

}  // namespace mullion
