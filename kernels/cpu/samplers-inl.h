// Steps 1 and 2 on the CPU, a row at a time, for a fixed run of columns.
#if defined(MULLION_CPU_SAMPLERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLION_CPU_SAMPLERS_INL_H
#undef MULLION_CPU_SAMPLERS_INL_H
#else
#define MULLION_CPU_SAMPLERS_INL_H
#endif

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/cpu/warped_resampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

/// Interpolates along lines, then across them. The lines in use are kept, so that each texel is
/// decoded once and each line resampled once.
class Resampler {
 public:
  /// Serves `count` columns, a whole number of vectors, from screen column `left`.
  Resampler(const ContentView& content, int plane, const Placement& placement, Scaler scaler,
            ResamplerScratch& scratch, int left, int count)
      : lattice_(lattice_for(content, plane, placement)),
        reader_(content, plane, lattice_, scratch.gathered.data()),
        scratch_(scratch),
        scaler_(scaler),
        left_(left),
        count_(count) {
    if (scaler == Scaler::kNone) return;
    const auto [lowest, highest] = std::minmax({texel_of(left), texel_of(left + count - 1)});
    first_read_ = lowest - 1;
    read_count_ = round_up(highest - lowest + 4, kLanes);
    for (int column = 0; column < count; column += kLanes) {
      const Place at =
          place(lattice_.along, to_real(count_from(left + column)), lattice_.line_length);
      hn::StoreU(hn::ConvertTo(IndexTag{}, at.texel) - hn::Set(IndexTag{}, first_read_), IndexTag{},
                 scratch.texel.data() + column);
      store(at.share, scratch.share.data() + column);
    }
  }

  void sample(int y, const LightRow& out) {
    if (scaler_ == Scaler::kNone) {
      reader_.read(y + static_cast<int>(lattice_.across.offset),
                   left_ + static_cast<int>(lattice_.along.offset), count_, out);
      return;
    }
    const Place at = place(lattice_.across, splat(static_cast<float>(y)), lattice_.line_count);
    const auto index = static_cast<int>(hn::GetLane(at.texel));
    const LightRow first = line(index);
    const LightRow second = line(index + 1);
    const bool is_cubic = scaler_ == Scaler::kBicubic;
    const LightRow before = is_cubic ? line(index - 1) : first;
    const LightRow after = is_cubic ? line(index + 2) : second;
    const CubicWeights weights = cubic_weights(at.share);
    for (int channel = 0; channel < reader_.channels(); ++channel) {
      const std::array rows{before.plane(channel), first.plane(channel), second.plane(channel),
                            after.plane(channel)};
      float* to = out.plane(channel);
      for (int x = 0, count = count_; x < count; x += kLanes) {
        store(is_cubic ? cubic(weights, load(rows[0] + x), load(rows[1] + x), load(rows[2] + x),
                               load(rows[3] + x))
                       : lerp(load(rows[1] + x), load(rows[2] + x), at.share),
              to + x);
      }
    }
  }

 private:
  [[nodiscard]] int texel_of(int pixel) const {
    return static_cast<int>(hn::GetLane(
        place(lattice_.along, splat(static_cast<float>(pixel)), lattice_.line_length).texel));
  }

  /// Four neighbouring lines differ in their low bits, so they never evict each other.
  LightRow line(int index) {
    index = std::clamp(index, 0, lattice_.line_count - 1);
    const auto slot = static_cast<std::size_t>(index & 3);
    const LightRow resampled = light_row(scratch_.lines[slot]);
    if (std::exchange(held_lines_[slot], index) == index) return resampled;
    reader_.read(index, first_read_, read_count_, light_row(scratch_.decoded));
    if (scaler_ == Scaler::kBicubic) {
      resample_along<true>(resampled);
    } else {
      resample_along<false>(resampled);
    }
    return resampled;
  }

  /// Content is never shrunk here, so a vector's texels nearly always lie within one vector's
  /// reach. Then a load and a shuffle replace the far slower gather.
  struct Shuffled {
    decltype(hn::IndicesFromVec(RealTag{}, Index{})) lanes;
    int lowest;
    HWY_INLINE Real operator()(const float* texels) const {
      return hn::TableLookupLanes(load(texels + lowest), lanes);
    }
  };
  struct Gathered {
    Index texels;
    HWY_INLINE Real operator()(const float* from) const {
      return hn::GatherIndex(RealTag{}, from, texels);
    }
  };

  template <bool Cubic>
  void resample_along(const LightRow out) const {
    const int channels = reader_.channels();
    for (int column = 0, count = count_; column < count; column += kLanes) {
      const std::int32_t* texels = scratch_.texel.data() + column;
      const Index wanted = hn::LoadU(IndexTag{}, texels);
      const auto [lowest, highest] = std::minmax({texels[0], texels[kLanes - 1]});
      if (HWY_LIKELY(highest - lowest < kLanes)) {
        const Shuffled pick{hn::IndicesFromVec(RealTag{}, wanted - hn::Set(IndexTag{}, lowest)),
                            lowest};
        interpolate<Cubic>(pick, column, channels, out);
      } else {
        interpolate<Cubic>(Gathered{wanted}, column, channels, out);
      }
    }
  }

  template <bool Cubic, typename Pick>
  HWY_INLINE void interpolate(const Pick& pick, int column, int channels,
                              const LightRow& out) const {
    const Real share = load(scratch_.share.data() + column);
    const CubicWeights weights = cubic_weights(share);
    for (int channel = 0; channel < channels; ++channel) {
      const float* texels = light_row(scratch_.decoded).plane(channel);
      store(Cubic
                ? cubic(weights, pick(texels - 1), pick(texels), pick(texels + 1), pick(texels + 2))
                : lerp(pick(texels), pick(texels + 1), share),
            out.plane(channel) + column);
    }
  }

  Lattice lattice_;
  LineReader reader_;
  ResamplerScratch& scratch_;
  Scaler scaler_;
  int left_;
  int count_;
  int first_read_ = 0;
  int read_count_ = 0;
  std::array<int, 4> held_lines_{-1, -1, -1, -1};
};

/// Rows of linear light, from content of any format.
class RowSampler {
 public:
  /// Serves `count` columns, a whole number of vectors, from screen column `left`.
  RowSampler(const ContentView& content, const ScreenConstants& screen, Scratch& scratch, int left,
             int count)
      : content_(content),
        screen_(screen),
        places_(light_row(scratch.places)),
        left_(left),
        count_(count) {
    const Placement& placement = screen.placement;
    for (int plane = 0; plane < (content.shape.is_yuv() ? 2 : 1); ++plane) {
      const Scaler scaler = plane == 0 ? placement.scaler : Scaler::kBilinear;
      ResamplerScratch& memory = plane == 0 ? scratch.first_plane : scratch.chroma;
      if (placement.warps) {
        warped_[static_cast<std::size_t>(plane)].emplace(content, plane, placement, scaler, memory);
      } else {
        straight_[static_cast<std::size_t>(plane)].emplace(content, plane, placement, scaler,
                                                           memory, left, count);
      }
    }
  }

  void sample(int y, const LightRow out) {
    if (screen_.placement.warps) find_places(y);
    for (std::size_t plane = 0; plane < 2; ++plane) {
      const LightRow channels{out.plane(static_cast<int>(plane)), out.stride};
      if (auto& resampler = straight_[plane]) resampler->sample(y, channels);
      if (auto& resampler = warped_[plane]) resampler->sample(places_, count_, channels);
    }
    if (!content_.shape.is_yuv()) return;
    if (content_.colour.is_wide) {
      decode_codes<true>(out);
    } else {
      decode_codes<false>(out);
    }
  }

 private:
  void find_places(int y) const {
    for (int x = 0; x < count_; x += kLanes) {
      const Point at =
          unwarp(screen_, {to_real(count_from(left_ + x)), splat(static_cast<float>(y))});
      store(at.x, places_.plane(0) + x);
      store(at.y, places_.plane(1) + x);
    }
  }

  template <bool Wide>
  void decode_codes(const LightRow row) const {
    const VideoColour colour = content_.colour;  // a copy cannot alias the stores below
    for (int x = 0, count = count_; x < count; x += kLanes) {
      const Light codes = row.at(x);
      row.set(x, decode_video<Wide>(colour, codes.r, codes.g, codes.b));
    }
  }

  const ContentView& content_;
  const ScreenConstants& screen_;
  // The first plane, then chroma.
  std::array<std::optional<Resampler>, 2> straight_;
  std::array<std::optional<WarpedResampler>, 2> warped_;
  LightRow places_;
  int left_;
  int count_;
};

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
