// The pixel formulas over Highway vectors. Compiled once per target, hence the toggling guard.
#if defined(MULLION_CPU_VECTOR_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MULLION_CPU_VECTOR_OPS_INL_H
#undef MULLION_CPU_VECTOR_OPS_INL_H
#else
#define MULLION_CPU_VECTOR_OPS_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/content.h"
#include "kernels/grading.h"
#include "kernels/projection.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::ScalableTag<float>;
using WordTag = hn::RebindToUnsigned<RealTag>;
using IndexTag = hn::RebindToSigned<RealTag>;
using Real = hn::Vec<RealTag>;
using Word = hn::Vec<WordTag>;
using Index = hn::Vec<IndexTag>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(RealTag{}));

#undef MULLION_PIXEL_FN
#define MULLION_PIXEL_FN HWY_INLINE

// clang-format off
HWY_INLINE Real splat(float value) { return hn::Set(RealTag{}, value); }
HWY_INLINE Word splat_word(std::uint32_t value) { return hn::Set(WordTag{}, value); }
HWY_INLINE Real load(const float* from) { return hn::LoadU(RealTag{}, from); }
HWY_INLINE void store(Real value, float* to) { hn::StoreU(value, RealTag{}, to); }
HWY_INLINE Real mul_add(Real a, Real b, Real c) { return hn::MulAdd(a, b, c); }
HWY_INLINE Real min(Real a, Real b) { return hn::Min(a, b); }
HWY_INLINE Real max(Real a, Real b) { return hn::Max(a, b); }
HWY_INLINE Real abs(Real x) { return hn::Abs(x); }
HWY_INLINE Real floor(Real x) { return hn::Floor(x); }
HWY_INLINE Real sqrt(Real x) { return hn::Sqrt(x); }
HWY_INLINE Real clamp_unit(Real x) { return min(max(x, splat(0)), splat(1)); }
HWY_INLINE Real where_less(Real a, Real b, Real x, Real y) { return hn::IfThenElse(a < b, x, y); }
HWY_INLINE Word where_less(Real a, Real b, Word x, Word y) { return hn::IfThenElse(hn::RebindMask(WordTag{}, a < b), x, y); }
HWY_INLINE Word to_whole(Real x) { return hn::BitCast(WordTag{}, hn::ConvertTo(IndexTag{}, x)); }
HWY_INLINE Real to_real(Word x) { return hn::ConvertTo(RealTag{}, hn::BitCast(IndexTag{}, x)); }
HWY_INLINE Real from_bits(Word bits) { return hn::BitCast(RealTag{}, bits); }
HWY_INLINE Word bits_of(Real x) { return hn::BitCast(WordTag{}, x); }
template <int Bits> HWY_INLINE Word shift_right(Word x) { return hn::ShiftRight<Bits>(x); }
template <int Bits> HWY_INLINE Word shift_left(Word x) { return hn::ShiftLeft<Bits>(x); }
HWY_INLINE int first_lane(Real x) { return static_cast<int>(hn::GetLane(x)); }
HWY_INLINE bool any_above_zero(Real x) { return !hn::AllFalse(RealTag{}, splat(0) < x); }
// clang-format on

HWY_INLINE Real gather(const float* table, Word index) {
  return hn::GatherIndex(RealTag{}, table, hn::BitCast(IndexTag{}, index));
}

HWY_INLINE Rgb<Real> mix_nodes(const Node* table, const std::array<Word, 4>& indices,
                               const std::array<Real, 4>& weights) {
  Rgb<Real> sum{splat(0), splat(0), splat(0)};
  for (std::size_t i = 0; i < 4; ++i) {
    const Word first = shift_left<2>(indices[i]);
    sum = {mul_add(gather(&table->r, first), weights[i], sum.r),
           mul_add(gather(&table->g, first), weights[i], sum.g),
           mul_add(gather(&table->b, first), weights[i], sum.b)};
  }
  return sum;
}

/// Where the indices are within one vector's reach, a load and a shuffle replace the gather.
HWY_INLINE Real fetch(const float* table, Word index) {
  const std::uint32_t first = hn::GetLane(index);
  const Index on = hn::BitCast(IndexTag{}, index - splat_word(first));
  if (!hn::AllTrue(IndexTag{}, on < hn::Set(IndexTag{}, kLanes))) return gather(table, index);
  return hn::TableLookupLanes(load(table + first), hn::IndicesFromVec(RealTag{}, on));
}

/// `first`, `first` + 1, ...
HWY_INLINE Word count_from(int first) {
  return hn::Iota(WordTag{}, 0) + splat_word(static_cast<std::uint32_t>(first));
}

/// For x >= 0, within 1.5e-5; about -127 at zero. A minimax polynomial on [√½, √2).
HWY_INLINE Real log2(Real x) {
  constexpr std::uint32_t kRootHalfBits = 0x3f3504f3U;
  const Word from_root_half = bits_of(x) - splat_word(kRootHalfBits);
  const Index exponent = hn::ShiftRight<23>(hn::BitCast(IndexTag{}, from_root_half));
  const Word mantissa = (from_root_half & splat_word(0x7fffffU)) + splat_word(kRootHalfBits);
  const Real m = from_bits(mantissa) - splat(1);
  Real series = mul_add(m, splat(0.252660706F), splat(-0.394575408F));
  series = mul_add(m, series, splat(0.486686082F));
  series = mul_add(m, series, splat(-0.720241804F));
  series = mul_add(m, series, splat(1.44257801F));
  return mul_add(m, series, hn::ConvertTo(RealTag{}, exponent));
}

/// For x < 128, within 2.9e-6 of its value. Never below 2^-60, so that no slow subnormal follows.
HWY_INLINE Real exp2(Real x) {
  const Real rounder = splat(0x1.8p23F);  // adding it leaves the nearest integer in the low bits
  const Real bounded = max(x, splat(-60));
  const Real whole = bounded + rounder;
  const Real f = bounded - (whole - rounder);
  Real series = mul_add(f, splat(0.00958285552F), splat(0.0559064248F));
  series = mul_add(f, series, splat(0.240240986F));
  series = mul_add(f, series, splat(0.693124193F));
  return from_bits(bits_of(mul_add(f, series, splat(1))) + hn::ShiftLeft<23>(bits_of(whole)));
}

HWY_INLINE Word pack_second_bytes(const Rgb<Real>& codes) {
  const Word red = shift_right<8>(bits_of(codes.r)) & splat_word(0xffU);
  const Word green = bits_of(codes.g) & splat_word(0xff00U);
  const Word blue = hn::ShiftLeft<8>(bits_of(codes.b)) & splat_word(0xff0000U);
  return red | green | blue | splat_word(kOpaque);
}

#include "kernels/pixel/formulas-inl.h"

/// One row of linear light, as three planes `stride` floats apart. It borrows its memory.
struct LightRow {
  float* red = nullptr;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] HWY_INLINE float* plane(int channel) const { return red + channel * stride; }
  [[nodiscard]] HWY_INLINE Light at(int x) const {
    return {load(plane(0) + x), load(plane(1) + x), load(plane(2) + x)};
  }
  HWY_INLINE void set(int x, const Light& light) const {
    store(light.r, plane(0) + x);
    store(light.g, plane(1) + x);
    store(light.b, plane(2) + x);
  }
};

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
