// The way of a pixel, written once for every back end.
//
// Include this inside a namespace that defines the following, lane-wise. It has no include guard
// because the CPU back end compiles it once per vector target.
//
//   MULLION_PIXEL_FN          how to declare an inline function
//   Real                      floats, with + - * /
//   Word                      32-bit unsigned integers, with + - * & |
//   splat(f), splat_word(u)   a constant in every lane
//   mul_add(a, b, c)          a * b + c
//   min, max, abs, sqrt, clamp_unit, and floor from 0 to 2^23
//   log2(x), exp2(x)          exact at 1 and 0, else good to 2e-5; exp2(k * log2(0)) is about 0
//   where_less(a, b, x, y)    a < b ? x : y, for Real or Word x and y
//   to_real(w), to_whole(x), from_bits(w), bits_of(x), shift_left<n>(w), shift_right<n>(w)

//   any_above_zero(x)         in any lane
//   gather(table, i)          table[i]
//   fetch(table, i)           the same, for i that rise slowly along a row
//   mix_nodes(table, i, w)    the sum of table[i[n]] * w[n], for four i
//   pack_second_bytes(rgb)    an opaque Rgba8 from bits 8 to 15 of three floats

using Light = Rgb<Real>;

MULLION_PIXEL_FN Real lerp(Real from, Real to, Real share) {
  return mul_add(to - from, share, from);
}

MULLION_PIXEL_FN Light lerp(const Light& from, const Light& to, Real share) {
  return {lerp(from.r, to.r, share), lerp(from.g, to.g, share), lerp(from.b, to.b, share)};
}

MULLION_PIXEL_FN Light scaled(const Light& light, Real factor) {
  return {light.r * factor, light.g * factor, light.b * factor};
}

MULLION_PIXEL_FN Light splat_light(const Rgb<float>& value) {
  return {splat(value.r), splat(value.g), splat(value.b)};
}

MULLION_PIXEL_FN Light sum_of(const Light& a, const Light& b) {
  return {a.r + b.r, a.g + b.g, a.b + b.b};
}

MULLION_PIXEL_FN Light clamp_unit(const Light& light) {
  return {clamp_unit(light.r), clamp_unit(light.g), clamp_unit(light.b)};
}

#include "kernels/pixel/sampling-inl.h"
// It needs the one above.
#include "kernels/pixel/projection-inl.h"

/// Step 3: the Gaussian's weight at a whole `distance`, and zero beyond its radius.
MULLION_PIXEL_FN Real blur_weight(const Filter& filter, Real distance) {
  const Real weight = splat(filter.peak) * exp2(distance * distance * splat(filter.falloff));
  return where_less(splat(static_cast<float>(filter.radius)), abs(distance), splat(0), weight);
}

/// Step 3 where the screen sharpens: moves `centre` away from its blurred surroundings.
MULLION_PIXEL_FN Light unsharp_mask(const Filter& filter, const Light& centre,
                                    const Light& blurred) {
  return lerp(centre, blurred, splat(-filter.sharpen));
}

MULLION_PIXEL_FN Light saturate(const Trim& trim, const Light& light) {
  const Real luminance = weighted_sum({0.2126F, 0.7152F, 0.0722F}, light);  // BT.709
  return lerp(Light{luminance, luminance, luminance}, light, splat(trim.saturation));
}

/// A power that keeps the sign, since light can be negative until it is encoded.
MULLION_PIXEL_FN Real signed_power(Real x, float exponent_less_one) {
  return x * power(max(abs(x), splat(1e-30F)), exponent_less_one);
}

/// Step 4. Without `Full`, the steps that a plain screen lacks are not even compiled.
template <bool Full>
MULLION_PIXEL_FN Light apply_trim(const Trim& trim, Light light) {
  if (Full && trim.saturates) light = saturate(trim, light);
  if (Full && trim.powers) {
    light = {signed_power(light.r, trim.exponent_less_one.r),
             signed_power(light.g, trim.exponent_less_one.g),
             signed_power(light.b, trim.exponent_less_one.b)};
  }
  return {mul_add(light.r, splat(trim.gain.r), splat(trim.offset.r)),
          mul_add(light.g, splat(trim.gain.g), splat(trim.offset.g)),
          mul_add(light.b, splat(trim.gain.b), splat(trim.offset.b))};
}

/// How much of a pixel lies from `first` up to `end`.
MULLION_PIXEL_FN Real coverage(Real pixel, int first, int end) {
  return clamp_unit(
      min(pixel - splat(static_cast<float>(first - 1)), splat(static_cast<float>(end)) - pixel));
}

/// Step 6: black outside the content and the crop.
MULLION_PIXEL_FN Light letterbox(const PixelRect& lit, const Light& light, const Point& at) {
  return scaled(light, coverage(at.x, lit.left, lit.right) * coverage(at.y, lit.top, lit.bottom));
}

/// Step 8: 2^15 plus the threshold that rounds a code, which is one half, or with dither one of 64
/// levels from the R2 sequence (Roberts, 2018). Floats just above 2^15 have eight fraction bits,
/// so adding a code leaves the rounded code in the second byte, with no conversion.
MULLION_PIXEL_FN Real rounding_bias(const Encoding& encoding, Word x, Word y) {
  const Word phase = x * splat_word(0xc13fa9a9U) + y * splat_word(0x91e10da5U);
  const Word level = shift_right<24>(phase) & splat_word(encoding.dither ? 0xfcU : 0U);
  return from_bits(level | splat_word(encoding.dither ? 0x47000002U : 0x47000080U));
}

/// Step 7: light from 0 to 1 to a code, plus `bias`.
MULLION_PIXEL_FN Real encode(const Encoding& encoding, Real light, Real bias) {
  return where_less(light, splat(encoding.toe_end), mul_add(light, splat(encoding.toe_slope), bias),
                    mul_add(power(light, encoding.exponent), splat(encoding.scale),
                            bias + splat(encoding.offset)));
}

MULLION_PIXEL_FN Light encode(const Encoding& encoding, const Light& light, Real bias) {
  return {encode(encoding, light.r, bias), encode(encoding, light.g, bias),
          encode(encoding, light.b, bias)};
}

#include "kernels/pixel/grading-inl.h"

MULLION_PIXEL_FN Word pack(const Encoding& encoding, const Rgb<Real>& codes) {
  if (!encoding.has_10_bits) return pack_second_bytes(codes);
  const Word code = splat_word(0x3ff00U);
  return shift_right<8>(bits_of(codes.r) & code) | shift_left<2>(bits_of(codes.g) & code) |
         shift_left<12>(bits_of(codes.b) & code);
}

/// Steps 5 to 7 with all their parts. `is_clear` says that no edge or blend is near.
template <bool Tabled>
MULLION_PIXEL_FN Light finish_fully(const ScreenConstants& screen, Light light, const Point& pixel,
                                    bool is_clear, Real bias) {
  const Tables& tables = screen.tables;
  const bool is_measured = Tabled && tables.display_curves != nullptr;
  const bool has_fields = Tabled && (tables.mask != nullptr || tables.uniformity != nullptr ||
                                     tables.uplift != nullptr);
  if (Tabled && tables.grading != nullptr && tables.grading->recodes) {
    const Light code = through_lut(tables, light);
    // With nothing to come in between, decoding and encoding would cancel.
    if (is_clear && !has_fields && !is_measured && screen.dimmer == 1)
      return sum_of(scaled(code, splat(tables.grading->code_range)), {bias, bias, bias});
    light = decode(tables.grading->to_light, code);
  }
  light = is_measured ? to_common_gamut(*tables.grading, light) : clamp_unit(light);
  light = scaled(light, splat(screen.dimmer));
  if (!is_clear) {
    const Point at = Tabled ? unwarp(screen, pixel) : pixel;
    light = letterbox(screen.lit, light, at);
    if (Tabled && tables.projection != nullptr) light = blend(*tables.projection, light, at);
  }
  if (has_fields) light = apply_fields(tables, light, pixel);
  return is_measured ? drive_display(tables, light, bias) : encode(screen.encoding, light, bias);
}

/// Steps 4 to 8: from filtered light to what is stored for raster pixels, all of which are within
/// `area`. `trim` is the screen's, unless a back end has folded a factor into it.
template <Steps Compiled>
MULLION_PIXEL_FN Word finish_pixel(const ScreenConstants& screen, const Trim& trim, Light light,
                                   Word x, Word y, const PixelRect& area) {
  constexpr bool kFull = Compiled >= Steps::kFull;
  constexpr bool kTabled = Compiled == Steps::kTabled;
  light = apply_trim<kFull>(trim, light);
  const Real bias = rounding_bias(screen.encoding, x, y);
  if (!kFull) return pack_second_bytes(encode(screen.encoding, clamp_unit(light), bias));
  const Light codes =
      finish_fully<kTabled>(screen, light, {to_real(x), to_real(y)}, screen.clear.contains(area),
                            bias + splat(screen.encoding.black));
  return pack(screen.encoding, codes);
}
