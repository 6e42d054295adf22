// Steps 1 and 2: from a screen pixel to linear light. Included by formulas-inl.h, on its terms.

/// The texel at or before a position, and how far the position is on towards the next.
struct Place {
  Real texel;
  Word index;  // the same
  Real share;
};

/// Step 1. Beyond the content's `extent`, its edge texel repeats. Good to 1/400 texel.
MULLION_PIXEL_FN Place place(const AxisMap& axis, Real pixel, int extent) {
  const Real position = mul_add(pixel, splat(axis.scale), splat(axis.offset));
  const Real inside = min(max(position, splat(0)), splat(static_cast<float>(extent - 1)));
  const Real texel = floor(inside);
  return {texel, to_whole(inside), inside - texel};
}

/// As place(), but the texel after the one returned exists too. `extent` is at least 2.
MULLION_PIXEL_FN Place cell_of(const AxisMap& axis, Real pixel, int extent) {
  const Real position = mul_add(pixel, splat(axis.scale), splat(axis.offset));
  const Real inside = min(max(position, splat(0)), splat(static_cast<float>(extent - 2)));
  const Real texel = floor(inside);
  return {texel, to_whole(inside), clamp_unit(position - texel)};
}

/// Catmull and Rom's, for the texels at -1, 0, 1 and 2. Exactly 0, 1, 0, 0 at a share of 0.
struct CubicWeights {
  Real before;
  Real first;
  Real second;
  Real after;
};

MULLION_PIXEL_FN CubicWeights cubic_weights(Real share) {
  const Real rest = splat(1) - share;
  const Real dip = splat(-0.5F) * share * rest;
  const Real before = dip * rest;
  const Real after = dip * share;
  return {before, rest - before - before + after, share - after - after + before, after};
}

/// It stays between the two middle texels. In linear light, the undershoot beside anything bright
/// would otherwise draw a black line.
MULLION_PIXEL_FN Real cubic(const CubicWeights& weights, Real before, Real first, Real second,
                            Real after) {
  const Real sum = mul_add(
      before, weights.before,
      mul_add(after, weights.after, mul_add(second, weights.second, first * weights.first)));
  return min(max(sum, min(first, second)), max(first, second));
}

/// An sRGB value, 0 to 1, to linear light (IEC 61966-2-1). Above the linear toe, a minimax
/// polynomial stands for ((v + 0.055) / 1.055)^2.4, within 3.6e-5 of its value.
MULLION_PIXEL_FN Real decode_srgb(Real v) {
  Real curve = mul_add(v, splat(0.152490578F), splat(-0.572716504F));
  curve = mul_add(v, curve, splat(0.92142997F));
  curve = mul_add(v, curve, splat(-0.902370253F));
  curve = mul_add(v, curve, splat(0.883602539F));
  curve = mul_add(v, curve, splat(0.48111197F));
  curve = mul_add(v, curve, splat(0.0356414924F));
  curve = mul_add(v, curve, splat(0.000845858797F));
  return where_less(v, splat(0.04045F), v * splat(1 / 12.92F), curve);
}

MULLION_PIXEL_FN Real decode_code(Word code) {
  return decode_srgb(to_real(code) * splat(1.0F / 255));
}

MULLION_PIXEL_FN Real power(Real x, float exponent) {
  return exp2(log2(x) * splat(exponent));
}

MULLION_PIXEL_FN Real weighted_sum(const Rgb<float>& weights, const Light& light) {
  return mul_add(light.r, splat(weights.r),
                 mul_add(light.g, splat(weights.g), light.b * splat(weights.b)));
}

MULLION_PIXEL_FN Light transformed(const ColourMatrix& matrix, const Light& light) {
  return {weighted_sum(matrix.r, light), weighted_sum(matrix.g, light),
          weighted_sum(matrix.b, light)};
}

/// SMPTE ST 2084, to multiples of reference white.
MULLION_PIXEL_FN Real decode_pq(Real v) {
  const Real p = power(v, 1 / 78.84375F);
  const Real ratio =
      max(p - splat(0.8359375F), splat(0)) / mul_add(p, splat(-18.6875F), splat(18.8515625F));
  return power(ratio, 1 / 0.1593017578125F) * splat(10000 / kReferenceWhiteNits);
}

/// ITU-R BT.2100, to scene light from 0 to 1.
MULLION_PIXEL_FN Real decode_hlg(Real v) {
  const Real high = exp2((v - splat(0.55991073F)) * splat(1.442695041F / 0.17883277F));
  return where_less(v, splat(0.5F), v * v * splat(1.0F / 3),
                    (high + splat(0.28466892F)) * splat(1.0F / 12));
}

/// HLG as a display of 1000 nits shows it.
MULLION_PIXEL_FN Light hlg_to_display(const Light& v) {
  const Light scene{decode_hlg(v.r), decode_hlg(v.g), decode_hlg(v.b)};
  const Real luminance = weighted_sum({0.2627F, 0.6780F, 0.0593F}, scene);
  return scaled(scene, power(luminance, 0.2F) * splat(1000 / kReferenceWhiteNits));
}

/// Leaves light up to half of reference white alone, and bends the rest smoothly so that `peak`
/// arrives at one (Reinhard et al., 2002, with a white point). All channels take the brightest
/// one's factor, which keeps hues.
MULLION_PIXEL_FN Light tone_map(const Light& light, float peak) {
  constexpr float kKnee = 0.5F;
  const float top = (peak - kKnee) / (1 - kKnee);
  const Real brightest = max(max(light.r, light.g), max(light.b, splat(kKnee)));
  const Real above = min((brightest - splat(kKnee)) * splat(1 / (1 - kKnee)), splat(top));
  const Real bent = above * mul_add(above, splat(1 / (top * top)), splat(1)) / (above + splat(1));
  return scaled(light, mul_add(bent, splat(1 - kKnee), splat(kKnee)) / brightest);
}

/// Codes, already interpolated, to linear light. Only prepare compiles the `Wide` steps.
template <bool Wide>
MULLION_PIXEL_FN Light decode_video(const VideoColour& colour, Real y, Real u, Real v) {
  const Real luma = y * splat(colour.luma);
  const Light encoded{
      clamp_unit(mul_add(u, splat(colour.from_u.r),
                         mul_add(v, splat(colour.from_v.r), luma + splat(colour.offset.r)))),
      clamp_unit(mul_add(u, splat(colour.from_u.g),
                         mul_add(v, splat(colour.from_v.g), luma + splat(colour.offset.g)))),
      clamp_unit(mul_add(u, splat(colour.from_u.b),
                         mul_add(v, splat(colour.from_v.b), luma + splat(colour.offset.b))))};
  Light light{decode_srgb(encoded.r), decode_srgb(encoded.g), decode_srgb(encoded.b)};
  if (!Wide || !colour.is_wide) return light;
  if (colour.transfer == VideoTransfer::kPq)
    light = {decode_pq(encoded.r), decode_pq(encoded.g), decode_pq(encoded.b)};
  if (colour.transfer == VideoTransfer::kHlg) light = hlg_to_display(encoded);
  light = transformed(colour.to_bt709, light);
  return colour.transfer == VideoTransfer::kSdr ? light : tone_map(light, colour.peak);
}
