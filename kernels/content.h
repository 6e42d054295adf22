// Content as the kernels read it: RGBA, YUV or linear light, on the host or on a device.
#pragma once

#include <array>
#include <vector>

#include "kernels/screen_constants.h"

namespace mullion {

enum class Format : std::uint8_t {
  kRgba8,   // sRGB, in one plane
  kLinear,  // signed linear BT.709 as half floats, in three planes
  kYuv8,
  kYuv16,  // of any depth, in native byte order; the matrix knows the scale
};

struct ContentShape {
  Format format = Format::kRgba8;
  Size size;
  Size chroma;                      // YUV only
  bool interleaves_chroma = false;  // U and V take turns in one plane, as in NV12

  [[nodiscard]] constexpr bool is_yuv() const { return format >= Format::kYuv8; }
  [[nodiscard]] constexpr int plane_count() const {
    return format == Format::kRgba8 ? 1 : interleaves_chroma ? 2 : 3;
  }
  [[nodiscard]] constexpr Size size_of(int plane) const {
    return plane > 0 && is_yuv() ? chroma : size;
  }
  [[nodiscard]] constexpr int sample_bytes() const {
    return format == Format::kRgba8 ? 4 : format == Format::kYuv8 ? 1 : 2;
  }
  /// From one texel of a plane to the next.
  [[nodiscard]] constexpr int step_bytes(int plane) const {
    return sample_bytes() * (plane > 0 && interleaves_chroma ? 2 : 1);
  }
  [[nodiscard]] constexpr int row_bytes(int plane) const {
    return size_of(plane).width * step_bytes(plane);
  }
  bool operator==(const ContentShape&) const = default;
};

enum class VideoTransfer : std::uint8_t { kSdr, kPq, kHlg };

/// HDR's reference white (ITU-R BT.2408), which plays the part of SDR's.
inline constexpr float kReferenceWhiteNits = 203;

/// What the codes of a YUV picture mean.
struct VideoColour {
  // R'G'B' from 0 to 1 is luma · Y + from_u · U + from_v · V + offset.
  float luma = 0;
  Rgb<float> from_u{};
  Rgb<float> from_v{};
  Rgb<float> offset{};
  // From a luma texel's coordinate to the chroma planes', which is where siting enters.
  AxisMap chroma_x;
  AxisMap chroma_y;

  // The rest is for prepare alone, and counts only where `is_wide`.
  bool is_wide = false;
  VideoTransfer transfer = VideoTransfer::kSdr;
  float peak = 1;                                             // of HDR, in multiples of SDR white
  Rgb<Rgb<float>> to_bt709{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  // by rows
};

/// Borrowed content.
struct ContentView {
  ContentShape shape;
  std::array<const std::byte*, 3> planes{};
  std::array<int, 3> pitches{};  // in bytes; the second and third are equal
  VideoColour colour;

  /// Whether the fused kernel needs a linear copy of this size made first.
  [[nodiscard]] bool needs_prepare(Size wanted) const {
    return wanted != shape.size || (shape.is_yuv() && colour.is_wide);
  }
  /// Where channel 0, 1 or 2 starts, interleaved or not.
  [[nodiscard]] constexpr const std::byte* start_of(std::size_t channel) const {
    return channel == 2 && shape.interleaves_chroma ? planes[1] + shape.sample_bytes()
                                                    : planes[channel];
  }
};

[[nodiscard]] inline ContentView view_of(const Image& image) {
  return {.shape = {.size = image.size()},
          .planes = {reinterpret_cast<const std::byte*>(image.row(0))},
          .pitches = {4 * image.size().width}};
}

/// Owned content, with rows aligned to 64 bytes. It never touches its memory, which may therefore
/// be a device's.
class ContentBuffer {
 public:
  /// Leaves the texels undefined, and allocates only where the shape or the memory is new.
  /// `memory` must outlive the buffer.
  void reshape(const ContentShape& shape, std::pmr::memory_resource* memory);

  [[nodiscard]] const ContentView& view() const { return view_; }
  [[nodiscard]] VideoColour& colour() { return view_.colour; }
  [[nodiscard]] std::byte* row(int plane, int y);

 private:
  Allocation bytes_;
  ContentView view_;
};

/// The weights that shrink one axis: Mitchell's cubic (B = C = 1/3), widened by the ratio.
struct ShrinkTaps {
  ShrinkTaps() = default;
  ShrinkTaps(int from, int to);

  int count = 0;               // for each output
  std::vector<int> first;      // the texel of each output's first tap; all its taps are inside
  std::vector<float> weights;  // `count` for each output, summing to one
};

}  // namespace mullion
