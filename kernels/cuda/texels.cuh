// Reads content on the GPU, in every format: light for RGBA and linear content, and codes for YUV.
//
// The texture unit is not used: its sRGB table is up to 0.43 code off, and it rounds the four
// bilinear weights to 1/256 each, which is up to 5.6 codes off beside a white texel.
#pragma once

#include <cuda_fp16.h>

#include "kernels/cuda/lane_ops.cuh"
#include "kernels/lattice.h"

namespace mullion::cuda {

inline constexpr int kThreads = 256;

/// Linear light for each code, in shared memory. With 32 copies, each lane of a warp has a bank to
/// itself; with one, a warp's lookups in a noisy picture take three turns or more.
class DecodeTable {
 public:
  static constexpr int kBytesPerCopy = 256 * sizeof(float);

  /// `copies` is 1 or 32.
  __device__ DecodeTable(void* memory, int copies)
      : light_(static_cast<float*>(memory)),
        copies_(copies),
        own_(static_cast<unsigned>(
            __cvta_generic_to_shared(light_ + (threadIdx.x & (copies - 1))))) {}

  /// The whole block calls it, and synchronises before the first lookup.
  template <int Threads = kThreads>
  __device__ void fill(float scale) const {
    const Real decoded = decode_code(count_from(threadIdx.x, Threads));
    for (int i = 0; i < 256 / Threads; ++i) {
      for (int copy = 0; copy < copies_; ++copy)
        light_[(threadIdx.x + i * Threads) * copies_ + ((threadIdx.x + copy) & (copies_ - 1))] =
            decoded.lane[i] * scale;
    }
  }

  __device__ Light operator()(Word texels) const {
    // A dot product picks a byte, scales it and adds the table's address, all at once.
    const auto channel = [&](int shift) {
      return each(
          [&](Rgba8 texel) {
            return *static_cast<const float*>(__cvta_shared_to_generic(
                __dp4a(texel, static_cast<unsigned>(4 * copies_) << shift, own_)));
          },
          texels);
    };
    return {channel(0), channel(8), channel(16)};
  }

 private:
  float* light_;
  int copies_;
  unsigned own_;
};

using Addresses = Lanes<const std::byte*>;

/// One instruction a lane. In C++, the optimiser would keep the products in registers of their own.
__device__ __forceinline__ Addresses advanced(Addresses start, Word count, int step) {
  return each(
      [step](const std::byte* address, unsigned steps) {
        asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(address) : "r"(steps), "r"(step));
        return address;
      },
      start, count);
}

__device__ __forceinline__ Addresses splat_address(const std::byte* address) {
  return {address, address, address, address};
}

template <typename T>
__device__ __forceinline__ Lanes<T> load(Addresses texels, std::ptrdiff_t more) {
  return each(
      [more](const std::byte* texel) { return __ldg(reinterpret_cast<const T*>(texel + more)); },
      texels);
}

// A reader gives kChannels channels of the texels that lie `more` bytes after some in its first
// plane. Along a row, they are kStep bytes apart.

struct RgbaReader {
  static constexpr int kChannels = 3;
  static constexpr int kStep = 4;
  DecodeTable table;

  __device__ Light operator()(Addresses texels, int more = 0) const {
    return table(load<Rgba8>(texels, more));
  }
};

template <typename T, int First, int Channels>
struct PlanarReader {
  static constexpr int kChannels = Channels;
  static constexpr int kStep = sizeof(T);
  const ContentView& content;

  __device__ Light operator()(Addresses texels, int more = 0) const {
    const auto channel = [&](int index) {
      if (index >= Channels) return Real{};
      const std::ptrdiff_t plane =
          index == 0 ? 0 : content.planes[First + index] - content.planes[First];
      return each([](T sample) { return static_cast<float>(sample); },
                  load<T>(texels, plane + more));
    };
    return {channel(0), channel(1), channel(2)};
  }
};

/// For U and V side by side, in one `Pair`.
template <typename Pair>
struct PairReader {
  static constexpr int kChannels = 2;
  static constexpr int kStep = sizeof(Pair);

  __device__ Light operator()(Addresses texels, int more = 0) const {
    const Lanes<Pair> pairs = load<Pair>(texels, more);
    // In the lowest bits of kWholePart, a sample is worth itself.
    const auto pick = [&](unsigned bytes) {
      return each(
          [bytes](unsigned pair) {
            return __uint_as_float(__byte_perm(pair, 0x4b000000U, bytes)) - kWholePart;
          },
          pairs);
    };
    return {pick(kStep == 2 ? 0x7440 : 0x7410), pick(kStep == 2 ? 0x7441 : 0x7432), {}};
  }
};

template <typename Visit>
__device__ __forceinline__ auto with_first_plane(const ContentView& content,
                                                 const DecodeTable& table, Visit visit) {
  if (content.shape.format == Format::kRgba8) return visit(RgbaReader{table});
  if (content.shape.format == Format::kYuv8)
    return visit(PlanarReader<std::uint8_t, 0, 1>{content});
  if (content.shape.format == Format::kYuv16)
    return visit(PlanarReader<std::uint16_t, 0, 1>{content});
  return visit(PlanarReader<__half, 0, 3>{content});
}

template <typename Visit>
__device__ __forceinline__ auto with_chroma(const ContentView& content, Visit visit) {
  const bool is_deep = content.shape.format == Format::kYuv16;
  if (content.shape.interleaves_chroma)
    return is_deep ? visit(PairReader<std::uint32_t>{}) : visit(PairReader<std::uint16_t>{});
  return is_deep ? visit(PlanarReader<std::uint16_t, 1, 2>{content})
                 : visit(PlanarReader<std::uint8_t, 1, 2>{content});
}

template <Scaler Kind>
inline constexpr int kTaps = Kind == Scaler::kBicubic    ? 4
                             : Kind == Scaler::kBilinear ? 2
                                                         : 1;
/// Counted from the texel at or before a position.
template <Scaler Kind>
inline constexpr int kFirstTap = Kind == Scaler::kBicubic ? -1 : 0;

/// `tap(i)` gives `Channels` channels of each of kTaps texels.
template <Scaler Kind, int Channels, typename Tap>
__device__ __forceinline__ Light interpolate(Real share, Tap tap) {
  Light light = tap(0);
  if constexpr (Kind == Scaler::kBilinear) {
    light = lerp(light, tap(1), share);
  } else if constexpr (Kind == Scaler::kBicubic) {
    const CubicWeights weights = cubic_weights(share);
    const Light a = light, b = tap(1), c = tap(2), d = tap(3);
    light = {cubic(weights, a.r, b.r, c.r, d.r), cubic(weights, a.g, b.g, c.g, d.g),
             cubic(weights, a.b, b.b, c.b, d.b)};
  }
  // The compiler may not drop arithmetic on zeros, unless nothing uses it.
  return {light.r, Channels > 1 ? light.g : Real{}, Channels > 2 ? light.b : Real{}};
}

/// With the edge texel repeating.
__device__ __forceinline__ Word shifted(Word texels, int shift, int extent) {
  return each(
      [=](unsigned texel) -> unsigned {
        return min(max(static_cast<int>(texel) + shift, 0), extent - 1);
      },
      texels);
}

}  // namespace mullion::cuda
