// Pixels in memory: RGBA8, top row first.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>

namespace mullion {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  bool operator==(const Size&) const = default;
};

constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr int round_up(int value, int multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Half-open: `right` and `bottom` are outside.
struct PixelRect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] constexpr int width() const { return right - left; }
  [[nodiscard]] constexpr int height() const { return bottom - top; }
  [[nodiscard]] constexpr bool contains(const PixelRect& other) const {
    return other.left >= left && other.top >= top && other.right <= right && other.bottom <= bottom;
  }
  [[nodiscard]] constexpr PixelRect cut_to(const PixelRect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  bool operator==(const PixelRect&) const = default;
};

/// Red in the low byte. The kernels ignore alpha on input and write it as 255.
using Rgba8 = std::uint32_t;
inline constexpr Rgba8 kOpaque = 0xff000000U;

constexpr Rgba8 rgba8(unsigned red, unsigned green, unsigned blue) {
  return red | green << 8U | blue << 16U | kOpaque;
}

/// Channel 0, 1 or 2 of a pixel.
constexpr int channel_of(Rgba8 pixel, int channel) {
  return static_cast<int>(pixel >> (8 * channel) & 0xffU);
}

struct Deallocate {
  static constexpr std::size_t kAlignment = 64;
  std::pmr::memory_resource* memory = nullptr;
  std::size_t bytes = 0;

  void operator()(std::byte* start) const { memory->deallocate(start, bytes, kAlignment); }
};
using Allocation = std::unique_ptr<std::byte, Deallocate>;

/// Uninitialised. `memory` must outlive the result.
[[nodiscard]] inline Allocation allocate(std::size_t bytes, std::pmr::memory_resource* memory) {
  return {static_cast<std::byte*>(memory->allocate(bytes, Deallocate::kAlignment)),
          {memory, bytes}};
}

/// Owned, tightly packed host pixels. They start uninitialised.
class Image {
 public:
  Image() = default;
  explicit Image(Size size, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : size_(size), bytes_(allocate(size.area() * sizeof(Rgba8), memory)) {}

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::span<Rgba8> pixels() { return {row(0), size_.area()}; }
  [[nodiscard]] std::span<const Rgba8> pixels() const { return {row(0), size_.area()}; }
  [[nodiscard]] Rgba8* row(int y) { return start_of(y); }
  [[nodiscard]] const Rgba8* row(int y) const { return start_of(y); }

 private:
  [[nodiscard]] Rgba8* start_of(int y) const {
    return reinterpret_cast<Rgba8*>(bytes_.get()) + std::ptrdiff_t{y} * size_.width;
  }

  Size size_;
  Allocation bytes_;
};

}  // namespace mullion
