// Step 2 on the CPU for a warped screen, whose pixels lie on no grid of the content.
#if defined(MULLION_CPU_WARPED_RESAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLION_CPU_WARPED_RESAMPLER_INL_H
#undef MULLION_CPU_WARPED_RESAMPLER_INL_H
#else
#define MULLION_CPU_WARPED_RESAMPLER_INL_H
#endif

#include "kernels/cpu/line_reader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

/// A gather for each tap would be many times slower than this. A vector's pixels mostly lie on one
/// line of the content and within one vector's reach, and then shuffles serve them all; the others
/// take further rounds. Lines are decoded in blocks, which a small cache keeps.
class WarpedResampler {
 public:
  WarpedResampler(const ContentView& content, int plane, const Placement& placement, Scaler scaler,
                  ResamplerScratch& scratch)
      : lattice_(lattice_for(content, plane, placement)),
        reader_(content, plane, lattice_, scratch.gathered.data()),
        scratch_(scratch),
        scaler_(scaler) {
    scratch.block_tags.fill(-1);
  }

  /// `places` holds each column's x and y in the picture, in its first two planes.
  void sample(const LightRow& places, int count, const LightRow& out) {
    for (int column = 0; column < count; column += kLanes) {
      const Place along =
          place(lattice_.along, load(places.plane(0) + column), lattice_.line_length);
      const Place across =
          place(lattice_.across, load(places.plane(1) + column), lattice_.line_count);
      if (scaler_ == Scaler::kBicubic) {
        sample_vector<true>(along, across, {out.red + column, out.stride});
      } else {
        sample_vector<false>(along, across, {out.red + column, out.stride});
      }
    }
  }

 private:
  /// The decoded block that holds `texel`, from that texel on. One texel before it is there too,
  /// and a vector and two after it.
  HWY_INLINE LightRow texels_from(int line, int texel) {
    line = std::clamp(line, 0, lattice_.line_count - 1);
    const int block = texel / kBlockTexels;
    const int place = line % kCachedLines * kCachedBlocks + block % kCachedBlocks;
    const auto slot = static_cast<std::size_t>(place);
    const LightRow decoded{scratch_.blocks[slot].data(), kBlockSpan};
    const int tag = line << 8 | block;
    if (std::exchange(scratch_.block_tags[slot], tag) != tag)
      reader_.read(line, block * kBlockTexels - 1, kBlockSpan, decoded);
    return {decoded.red + 1 + texel % kBlockTexels, kBlockSpan};
  }

  template <bool Cubic>
  HWY_INLINE void sample_vector(const Place& along, const Place& across, const LightRow& out) {
    const RealTag tag;
    constexpr std::size_t kFirstTap = Cubic ? 0 : 1;
    constexpr std::size_t kEndTap = Cubic ? 4 : 3;
    const Real beyond = splat(1e9F);
    const CubicWeights along_weights = cubic_weights(along.share);
    const CubicWeights across_weights = cubic_weights(across.share);
    for (Real waiting = across.texel; !hn::AllTrue(tag, waiting == beyond);) {
      const Real line = hn::MinOfLanes(tag, waiting);
      const Real first = hn::MinOfLanes(tag, hn::IfThenElse(waiting == line, along.texel, beyond));
      const auto is_served = hn::And(waiting == line, along.texel < first + splat(kLanes));
      const auto lanes = hn::IndicesFromVec(
          tag, hn::ConvertTo(IndexTag{}, hn::IfThenElseZero(is_served, along.texel - first)));
      std::array<LightRow, 4> lines{};
      for (std::size_t tap = kFirstTap; tap < kEndTap; ++tap) {
        lines[tap] = texels_from(first_lane(line) + static_cast<int>(tap) - 1, first_lane(first));
      }
      for (int channel = 0; channel < reader_.channels(); ++channel) {
        std::array<Real, 4> rows{};
#pragma GCC unroll 4
        for (std::size_t tap = kFirstTap; tap < kEndTap; ++tap) {
          const float* texels = lines[tap].plane(channel);
          const Real at = hn::TableLookupLanes(load(texels), lanes);
          const Real next = hn::TableLookupLanes(load(texels + 1), lanes);
          rows[tap] = Cubic ? cubic(along_weights, hn::TableLookupLanes(load(texels - 1), lanes),
                                    at, next, hn::TableLookupLanes(load(texels + 2), lanes))
                            : lerp(at, next, along.share);
        }
        const Real value = Cubic ? cubic(across_weights, rows[0], rows[1], rows[2], rows[3])
                                 : lerp(rows[1], rows[2], across.share);
        store(hn::IfThenElse(is_served, value, load(out.plane(channel))), out.plane(channel));
      }
      waiting = hn::IfThenElse(is_served, beyond, waiting);
    }
  }

  Lattice lattice_;
  LineReader reader_;
  ResamplerScratch& scratch_;
  Scaler scaler_;
};

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
