// Step 3 on the CPU: a separable blur that slides down a tile through a ring of rows.
#if defined(MULLION_CPU_BLUR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLION_CPU_BLUR_INL_H
#undef MULLION_CPU_BLUR_INL_H
#else
#define MULLION_CPU_BLUR_INL_H
#endif

#include <array>

#include "kernels/cpu/samplers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

class SlidingBlur {
 public:
  /// Blurs rows of `width` pixels, a whole number of groups.
  SlidingBlur(const Filter& filter, Scratch& scratch, int width)
      : scratch_(scratch),
        radius_(filter.radius),
        rows_per_pass_(filter.radius <= kMostForOneRow ? 1 : kRowsPerPass),
        ring_rows_(2 * filter.radius + rows_per_pass_),
        width_(width) {
    for (int index = 0; index <= 2 * (radius_ + kRowsPerPass); index += kLanes) {
      const Real distance = to_real(count_from(index - radius_ - kRowsPerPass));
      store(blur_weight(filter, distance), weights_.data() + index);
    }
  }

  /// Takes the next row, which has a halo of the radius on both sides, and blurs it sideways.
  void push(const LightRow& padded) {
    const LightRow blurred = ring_row(pushed_++);
    for (int channel = 0; channel < 3; ++channel) {
      for (int x = 0; x < width_; x += kChains * kLanes) {
        blur_run([middle = padded.plane(channel) + radius_ +
                           x](int distance) { return middle + distance; },
                 blurred.plane(channel) + x);
      }
    }
  }

  [[nodiscard]] int rows_per_pass() const { return rows_per_pass_; }

  /// Blurs down the last 2 · radius + rows_per_pass() rows pushed, into `Scratch::blurred`.
  void blur_down() {
    std::array<const float*, kMaxRingRows> rows;
    for (int row = 0; row < ring_rows_; ++row) {
      rows[static_cast<std::size_t>(row)] = ring_row(pushed_ + row).red;
    }
    if (rows_per_pass_ > 1) {
      for (int x = 0; x < width_; x += kLanes) blur_columns(rows.data(), x);
      return;
    }
    for (int channel = 0; channel < 3; ++channel) {
      for (int x = channel * kSpan; x < channel * kSpan + width_; x += kChains * kLanes) {
        blur_run([middle = rows.data() + radius_, x](int distance) { return middle[distance] + x; },
                 scratch_.blurred[0].data() + x);
      }
    }
  }

 private:
  /// Independent sums in flight, to hide the latency of a multiply-add.
  static constexpr int kChains = 4;
  /// Up to this radius, a pass of one row keeps the whole ring in the first-level cache.
  static constexpr int kMostForOneRow = 2;

  /// The weight at distance 0. Zeros follow the radius on both sides, for kRowsPerPass taps.
  [[nodiscard]] const float* centre_weight() const {
    return weights_.data() + radius_ + kRowsPerPass;
  }

  LightRow ring_row(int row) {
    return light_row(scratch_.ring[static_cast<std::size_t>(row % ring_rows_)]);
  }

  /// Of kChains vectors. `run_at(distance)` is where their neighbours at that distance start.
  template <typename RunAt>
  HWY_INLINE void blur_run(RunAt run_at, float* out) const {
    const float* weights = centre_weight();
    std::array<Real, kChains> sums{};
#pragma GCC unroll 4
    for (std::size_t chain = 0; chain < kChains; ++chain) {
      sums[chain] = load(run_at(0) + chain * kLanes) * splat(weights[0]);
    }
    for (int distance = 1; distance <= radius_; ++distance) {
      const Real weight = splat(weights[distance]);
#pragma GCC unroll 4
      for (std::size_t chain = 0; chain < kChains; ++chain) {
        const Real pair =
            load(run_at(-distance) + chain * kLanes) + load(run_at(distance) + chain * kLanes);
        sums[chain] = mul_add(pair, weight, sums[chain]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t chain = 0; chain < kChains; ++chain) store(sums[chain], out + chain * kLanes);
  }

  HWY_INLINE void blur_columns(const float* const* rows, int x) const {
    const Light zero{splat(0), splat(0), splat(0)};
    std::array<Light, kRowsPerPass> sums{zero, zero, zero, zero};
    for (int row = 0; row < ring_rows_; ++row) {
      const float* red = rows[row] + x;
      const Light light{load(red), load(red + kSpan), load(red + kSpan + kSpan)};
      const float* weight_in_first = centre_weight() + row - radius_;
#pragma GCC unroll 4
      for (std::size_t out = 0; out < kRowsPerPass; ++out) {
        const Real weight = splat(*(weight_in_first - out));
        sums[out] = {mul_add(light.r, weight, sums[out].r), mul_add(light.g, weight, sums[out].g),
                     mul_add(light.b, weight, sums[out].b)};
      }
    }
#pragma GCC unroll 4
    for (std::size_t out = 0; out < kRowsPerPass; ++out) {
      light_row(scratch_.blurred[out]).set(x, sums[out]);
    }
  }

  Scratch& scratch_;
  int radius_;
  int rows_per_pass_;
  int ring_rows_;
  int width_;
  int pushed_ = 0;
  std::array<float, 2 * (kMaxBlurRadius + kRowsPerPass) + kLanes> weights_{};
};

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
