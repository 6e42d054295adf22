// The pixel formulas over four pixels in one CUDA thread. They then share each test of a setting
// and each load of a constant, which would otherwise cost more than the arithmetic.
#pragma once

#include "kernels/content.h"
#include "kernels/grading.h"
#include "kernels/projection.h"

#define MULLION_PIXEL_FN __device__ __forceinline__

namespace mullion::cuda {

inline constexpr int kLanes = 4;

template <typename T>
struct Lanes {
  T lane[kLanes];
};

using Real = Lanes<float>;
using Word = Lanes<std::uint32_t>;

template <typename Function, typename... Each>
MULLION_PIXEL_FN auto each(Function function, const Each&... all) {
  return Lanes<decltype(function(all.lane[0]...))>{
      {function(all.lane[0]...), function(all.lane[1]...), function(all.lane[2]...),
       function(all.lane[3]...)}};
}

/// Adding it leaves a float's whole part in the low bits, at four times a conversion's rate.
inline constexpr float kWholePart = 0x1p23F;

// clang-format off
template <typename T> MULLION_PIXEL_FN Lanes<T> operator+(Lanes<T> a, Lanes<T> b) { return each([](T x, T y) { return x + y; }, a, b); }
template <typename T> MULLION_PIXEL_FN Lanes<T> operator*(Lanes<T> a, Lanes<T> b) { return each([](T x, T y) { return x * y; }, a, b); }
template <typename T> MULLION_PIXEL_FN Lanes<T> operator-(Lanes<T> a, Lanes<T> b) { return each([](T x, T y) { return x - y; }, a, b); }
MULLION_PIXEL_FN Word operator&(Word a, Word b) { return each([](unsigned x, unsigned y) { return x & y; }, a, b); }
MULLION_PIXEL_FN Word operator|(Word a, Word b) { return each([](unsigned x, unsigned y) { return x | y; }, a, b); }
MULLION_PIXEL_FN Real splat(float value) { return {value, value, value, value}; }
MULLION_PIXEL_FN Word splat_word(std::uint32_t value) { return {value, value, value, value}; }
MULLION_PIXEL_FN Real mul_add(Real a, Real b, Real c) { return each([](float x, float y, float z) { return fmaf(x, y, z); }, a, b, c); }
MULLION_PIXEL_FN Real min(Real a, Real b) { return each([](float x, float y) { return fminf(x, y); }, a, b); }
MULLION_PIXEL_FN Real max(Real a, Real b) { return each([](float x, float y) { return fmaxf(x, y); }, a, b); }
MULLION_PIXEL_FN Real abs(Real a) { return each([](float x) { return fabsf(x); }, a); }
MULLION_PIXEL_FN Real floor(Real a) { return each([](float x) { return __fadd_rz(x, kWholePart) - kWholePart; }, a); }
MULLION_PIXEL_FN Real clamp_unit(Real a) { return each([](float x) { return __saturatef(x); }, a); }
template <typename T> MULLION_PIXEL_FN Lanes<T> where_less(Real a, Real b, Lanes<T> x, Lanes<T> y) { return each([](float p, float q, T r, T s) { return p < q ? r : s; }, a, b, x, y); }
MULLION_PIXEL_FN Real to_real(Word a) { return each([](unsigned x) { return static_cast<float>(static_cast<int>(x)); }, a); }
MULLION_PIXEL_FN Word to_whole(Real a) { return each([](float x) { return __float_as_uint(__fadd_rz(x, kWholePart)) - 0x4b000000U; }, a); }
MULLION_PIXEL_FN Real from_bits(Word a) { return each([](unsigned x) { return __uint_as_float(x); }, a); }
MULLION_PIXEL_FN Word bits_of(Real a) { return each([](float x) { return __float_as_uint(x); }, a); }
template <int Bits> MULLION_PIXEL_FN Word shift_right(Word a) { return each([](unsigned x) { return x >> Bits; }, a); }
template <int Bits> MULLION_PIXEL_FN Word shift_left(Word a) { return each([](unsigned x) { return x << Bits; }, a); }
MULLION_PIXEL_FN bool any_above_zero(Real a) { return fmaxf(fmaxf(a.lane[0], a.lane[1]), fmaxf(a.lane[2], a.lane[3])) > 0; }

// One special-function instruction each; the library's versions add fix-ups for subnormals.
MULLION_PIXEL_FN Real log2(Real a) { return each([](float x) { asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }, a); }
MULLION_PIXEL_FN Real exp2(Real a) { return each([](float x) { asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }, a); }
MULLION_PIXEL_FN Real sqrt(Real a) { return each([](float x) { asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }, a); }
MULLION_PIXEL_FN Real operator/(Real a, Real b) { return a * each([](float x) { asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }, b); }
// clang-format on

using ::max;
using ::min;

/// `first`, `first` + `step`, ...
MULLION_PIXEL_FN Word count_from(int first, int step = 1) {
  return splat_word(first) + Word{0, 1, 2, 3} * splat_word(step);
}

MULLION_PIXEL_FN Real gather(const float* table, Word index) {
  return each([table](unsigned at) { return __ldg(table + at); }, index);
}

MULLION_PIXEL_FN Real fetch(const float* table, Word index) {
  return gather(table, index);
}

MULLION_PIXEL_FN Rgb<Real> mix_nodes(const Node* table, const std::array<Word, 4>& indices,
                                     const std::array<Real, 4>& weights) {
  Rgb<Real> sum{};
#pragma unroll
  for (std::size_t corner = 0; corner < 4; ++corner) {
#pragma unroll
    for (int i = 0; i < kLanes; ++i) {
      const float4 node = __ldg(reinterpret_cast<const float4*>(table) + indices[corner].lane[i]);
      sum.r.lane[i] = fmaf(node.x, weights[corner].lane[i], sum.r.lane[i]);
      sum.g.lane[i] = fmaf(node.y, weights[corner].lane[i], sum.g.lane[i]);
      sum.b.lane[i] = fmaf(node.z, weights[corner].lane[i], sum.b.lane[i]);
    }
  }
  return sum;
}

MULLION_PIXEL_FN Word pack_second_bytes(const Rgb<Real>& codes) {
  return each([](unsigned r, unsigned g,
                 unsigned b) { return __byte_perm(__byte_perm(r, g, 0x51), b, 0x510) | kOpaque; },
              bits_of(codes.r), bits_of(codes.g), bits_of(codes.b));
}

#include "kernels/pixel/formulas-inl.h"

}  // namespace mullion::cuda
