// Steps 5 and 7 for a screen with a Grading. Included by formulas-inl.h, on its terms.

MULLION_PIXEL_FN Real largest_of(const Light& light) {
  return max(max(light.r, light.g), light.b);
}

MULLION_PIXEL_FN Real smallest_of(const Light& light) {
  return min(min(light.r, light.g), light.b);
}

MULLION_PIXEL_FN Real look_up(const float* curve, int nodes, const AxisMap& axis, Real value) {
  const Place at = cell_of(axis, value, nodes);
  return lerp(gather(curve, at.index), gather(curve + 1, at.index), at.share);
}

/// Tetrahedral interpolation, which keeps greys on the lattice's own diagonal. The way through a
/// cell goes first along the axis with the largest share, and last along that with the smallest.
MULLION_PIXEL_FN Light look_up(const Node* lattice, const Domain& domain, const Light& value) {
  const Place r = cell_of(domain.axes.r, value.r, domain.nodes);
  const Place g = cell_of(domain.axes.g, value.g, domain.nodes);
  const Place b = cell_of(domain.axes.b, value.b, domain.nodes);
  const auto side = static_cast<std::uint32_t>(domain.nodes);
  const Rgb<Word> step{splat_word(1), splat_word(side), splat_word(side * side)};
  const Light shares{r.share, g.share, b.share};
  const Real most = largest_of(shares);
  const Real least = smallest_of(shares);
  const Real middle = r.share + g.share + b.share - most - least;
  const Word first_step =
      where_less(r.share, most, where_less(g.share, most, step.b, step.g), step.r);
  const Word last_step =
      where_less(least, b.share, where_less(least, g.share, step.r, step.g), step.b);
  const Word start = b.index * step.b + g.index * step.g + r.index;
  const Word end = start + splat_word(1 + side + side * side);
  return mix_nodes(lattice, {start, start + first_step, end - last_step, end},
                   {splat(1) - most, most - middle, middle - least, least});
}

MULLION_PIXEL_FN Real decode(const Decoding& decoding, Real code) {
  const Real base = mul_add(code, splat(decoding.scale), splat(decoding.offset));
  return where_less(code, splat(decoding.toe_end), code * splat(decoding.toe_slope),
                    power(base, decoding.exponent) + splat(decoding.bias));
}

MULLION_PIXEL_FN Light decode(const Decoding& decoding, const Light& code) {
  return {decode(decoding, code.r), decode(decoding, code.g), decode(decoding, code.b)};
}

/// Step 5: from light to codes from 0 to 1, and through the user's LUT if there is one.
MULLION_PIXEL_FN Light through_lut(const Tables& tables, const Light& light) {
  const Grading& grading = *tables.grading;
  Light code = encode(grading.to_code, clamp_unit(light), splat(0));
  if (const float* curves = tables.lut_curves) {
    const auto [nodes, axes] = grading.lut_curves;
    code = {look_up(curves, nodes, axes.r, code.r), look_up(curves + nodes, nodes, axes.g, code.g),
            look_up(curves + nodes + nodes, nodes, axes.b, code.b)};
  }
  if (tables.lut_lattice != nullptr) code = look_up(tables.lut_lattice, grading.lut_lattice, code);
  return clamp_unit(code);
}

/// Step 5 for a measured display: from signed BT.709 to common RGB from 0 to 1.
MULLION_PIXEL_FN Light to_common_gamut(const Grading& grading, Light light) {
  light =
      clamp_unit(sum_of(transformed(grading.to_common, light), splat_light(grading.common_offset)));
  if (grading.compression == 0) return light;
  const Real spread = largest_of(light) - smallest_of(light);
  return scaled(light, splat(1) / mul_add(spread, splat(grading.compression), splat(1)));
}

MULLION_PIXEL_FN Light roots_of(const Light& drive) {
  return {sqrt(clamp_unit(drive.r)), sqrt(clamp_unit(drive.g)), sqrt(clamp_unit(drive.b))};
}

/// Step 7 for a measured display: from common RGB to codes, plus `bias`.
MULLION_PIXEL_FN Light drive_display(const Tables& tables, const Light& light, Real bias) {
  const Grading& grading = *tables.grading;
  Light drive = sum_of(transformed(grading.to_drive, light), splat_light(grading.black_drive));
  if (tables.display_residual != nullptr) {
    constexpr AxisMap kAxis{kDisplayResidualSide - 1, 0};
    drive = sum_of(drive, look_up(tables.display_residual,
                                  {kDisplayResidualSide, {kAxis, kAxis, kAxis}}, roots_of(drive)));
  }
  const Light root = roots_of(drive);
  const Real last = splat(kDisplayCurvePoints - 1);
  const float* curves = tables.display_curves;
  return {gather(curves, to_whole(mul_add(root.r, last, splat(0.5F)))) + bias,
          gather(curves + kDisplayCurvePoints, to_whole(mul_add(root.g, last, splat(0.5F)))) + bias,
          gather(curves + kDisplayCurvePoints + kDisplayCurvePoints,
                 to_whole(mul_add(root.b, last, splat(0.5F)))) +
              bias};
}
