// Reads content on the CPU, in every format.
#if defined(MULLION_CPU_LINE_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLION_CPU_LINE_READER_INL_H
#undef MULLION_CPU_LINE_READER_INL_H
#else
#define MULLION_CPU_LINE_READER_INL_H
#endif

#include <algorithm>
#include <utility>

#include "kernels/cpu/tile.h"
#include "kernels/cpu/vector_ops-inl.h"
#include "kernels/lattice.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

HWY_INLINE LightRow light_row(ScratchRow& row) {
  return {row.data(), kSpan};
}

/// Turns runs of texels into floats: light for RGBA and linear content, and codes for YUV.
class LineReader {
 public:
  /// Reads the first plane's channels, or with `plane` 1, the two of chroma.
  LineReader(const ContentView& content, int plane, const Lattice& lattice, std::uint32_t* gathered)
      : content_(content), lattice_(lattice), gathered_(gathered), first_channel_(plane) {}

  [[nodiscard]] int channels() const { return content_.shape.is_yuv() ? 1 + first_channel_ : 3; }

  /// `count` is a whole number of vectors. Beyond any edge, the edge repeats.
  void read(int line, int first, int count, const LightRow& out) const {
    line = std::clamp(line, 0, lattice_.line_count - 1);
    if (content_.shape.format == Format::kRgba8) {
      read_rgba(line, first, count, out);
      return;
    }
    for (int channel = 0; channel < channels(); ++channel) {
      if (content_.shape.format == Format::kLinear) {
        read_plane<hwy::float16_t>(channel, line, first, count, out.plane(channel));
      } else if (content_.shape.format == Format::kYuv8) {
        read_plane<std::uint8_t>(first_channel_ + channel, line, first, count, out.plane(channel));
      } else {
        read_plane<std::uint16_t>(first_channel_ + channel, line, first, count, out.plane(channel));
      }
    }
  }

 private:
  /// The texels side by side: where they lie if they are so already, or else as a copy.
  template <typename T>
  [[nodiscard]] const T* run_of(int channel, int line, int first, int count) const {
    const T* texels =
        reinterpret_cast<const T*>(content_.start_of(static_cast<std::size_t>(channel)) +
                                   std::ptrdiff_t{line} * lattice_.line_step);
    const std::ptrdiff_t step = lattice_.texel_step / static_cast<int>(sizeof(T));
    const int length = lattice_.line_length;
    if (step == 1 && first >= 0 && first + count <= length) return texels + first;
    T* copy = reinterpret_cast<T*>(gathered_);
    const int begin = std::clamp(-first, 0, count);
    const int end = std::clamp(length - first, begin, count);
    std::fill_n(copy, begin, texels[0]);
    if (step == 1 && begin < end) {
      std::copy(texels + first + begin, texels + first + end, copy + begin);
    } else {
      for (int index = begin; index < end; ++index) copy[index] = texels[(first + index) * step];
    }
    std::fill(copy + end, copy + count, texels[(length - 1) * step]);
    return copy;
  }

  void read_rgba(int line, int first, int count, const LightRow out) const {
    const auto* texels = run_of<Rgba8>(0, line, first, count);
    // A tile's rows are too short for the hardware to prefetch.
    const std::byte* ahead =
        content_.planes[0] +
        std::ptrdiff_t{std::min(line + 2, lattice_.line_count - 1)} * lattice_.line_step +
        std::ptrdiff_t{std::clamp(first, 0, lattice_.line_length - 1)} * lattice_.texel_step;
    const Word byte = splat_word(0xffU);
    for (int x = 0; x < count; x += kLanes) {
      __builtin_prefetch(ahead + sizeof(Rgba8) * static_cast<std::size_t>(x));
      const Word words = hn::LoadU(WordTag{}, texels + x);
      out.set(x, {decode_code(words & byte), decode_code(shift_right<8>(words) & byte),
                  decode_code(shift_right<16>(words) & byte)});
    }
  }

  template <typename T>
  void read_plane(int channel, int line, int first, int count, float* out) const {
    const T* samples = run_of<T>(channel, line, first, count);
    for (int x = 0; x < count; x += kLanes) {
      const auto narrow = hn::LoadU(hn::Rebind<T, RealTag>{}, samples + x);
      if constexpr (std::is_integral_v<T>) {
        store(hn::ConvertTo(RealTag{}, hn::PromoteTo(IndexTag{}, narrow)), out + x);
      } else {
        store(hn::PromoteTo(RealTag{}, narrow), out + x);
      }
    }
  }

  const ContentView& content_;
  Lattice lattice_;
  std::uint32_t* gathered_;
  int first_channel_;
};

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
