// Steps 1 and 6 for a screen with a Projection. Included by formulas-inl.h, on its terms.

struct Point {
  Real x;
  Real y;
};

/// One channel of a table, at raster pixels.
MULLION_PIXEL_FN Real sample_field(const Field& field, const float* table, int channel,
                                   const Point& pixel) {
  const auto [width, height] = field.nodes;
  const Place across = place(field.x, pixel.x, width);
  const Place down = place(field.y, pixel.y, height);
  const float* plane = table + std::ptrdiff_t{channel} * width * height;
  const Word lower = where_less(down.texel, splat(static_cast<float>(height - 1)),
                                down.index + splat_word(1), down.index);
  const Word stride = splat_word(static_cast<std::uint32_t>(width));
  const Word above = down.index * stride + across.index;
  const Word below = lower * stride + across.index;
  return lerp(lerp(fetch(plane, above), fetch(plane + 1, above), across.share),
              lerp(fetch(plane, below), fetch(plane + 1, below), across.share), down.share);
}

MULLION_PIXEL_FN Light sample_field(const Field& field, const float* table, const Point& pixel) {
  return {sample_field(field, table, 0, pixel), sample_field(field, table, 1, pixel),
          sample_field(field, table, 2, pixel)};
}

/// Step 1: from raster pixels to the picture. Beyond the corner pin's horizon, that is somewhere
/// far outside it.
MULLION_PIXEL_FN Point unwarp(const ScreenConstants& screen, const Point& pixel) {
  if (!screen.placement.warps) return pixel;
  const Projection& projection = *screen.tables.projection;
  const std::array<float, 9>& m = projection.to_picture;
  const Real scale =
      splat(1) /
      max(mul_add(pixel.x, splat(m[6]), mul_add(pixel.y, splat(m[7]), splat(m[8]))), splat(1e-6F));
  const Point at{mul_add(pixel.x, splat(m[0]), mul_add(pixel.y, splat(m[1]), splat(m[2]))) * scale,
                 mul_add(pixel.x, splat(m[3]), mul_add(pixel.y, splat(m[4]), splat(m[5]))) * scale};
  if (screen.tables.mesh == nullptr) return at;
  return {at.x + sample_field(projection.mesh, screen.tables.mesh, 0, pixel),
          at.y + sample_field(projection.mesh, screen.tables.mesh, 1, pixel)};
}

/// The product of a point's distances to a rectangle's four edges, and 0 outside it.
MULLION_PIXEL_FN Real depth_in(const Edges& edges, const Point& at) {
  return max((at.x - splat(edges.left)) * (splat(edges.right) - at.x), splat(0)) *
         max((at.y - splat(edges.top)) * (splat(edges.bottom) - at.y), splat(0));
}

/// Each screen's share of the light is its depth, to the power of the curve, over the sum of
/// those of all screens. So shares sum to one however many meet, and each fades out at its edge.
MULLION_PIXEL_FN Real blend_share(const Projection& projection, const Point& at) {
  // On an edge that two screens have in common, both depths would be zero.
  constexpr float kInset = 0.25F;
  const Edges& own = projection.own;
  const Point inside{min(max(at.x, splat(own.left + kInset)), splat(own.right - kInset)),
                     min(max(at.y, splat(own.top + kInset)), splat(own.bottom - kInset))};
  const Real per_own = splat(1) / depth_in(own, inside);
  Real sum = splat(1);
  for (int index = 0; index < projection.neighbour_count; ++index) {
    const Real ratio =
        depth_in(projection.neighbours[static_cast<std::size_t>(index)], inside) * per_own;
    if (any_above_zero(ratio)) sum = sum + power(min(ratio, splat(1e6F)), projection.blend_curve);
  }
  return splat(1) / sum;
}

MULLION_PIXEL_FN Light times(const Light& a, const Light& b) {
  return {a.r * b.r, a.g * b.g, a.b * b.b};
}

/// Step 6, after the letterbox. `at` is the pixel's place in the picture.
MULLION_PIXEL_FN Light blend(const Projection& projection, const Light& light, const Point& at) {
  if (projection.neighbour_count == 0) return light;
  const Real share = blend_share(projection, at);
  const Rgb<float>& bend = projection.blend_exponent;
  if (!projection.bends_blend) return scaled(light, share);
  return times(light, {power(share, bend.r), power(share, bend.g), power(share, bend.b)});
}

/// Step 6, after the blend: mask, uniformity and black uplift.
MULLION_PIXEL_FN Light apply_fields(const Tables& tables, Light light, const Point& pixel) {
  const Projection& projection = *tables.projection;
  if (tables.mask != nullptr)
    light = times(light, sample_field(projection.mask, tables.mask, pixel));
  if (tables.uniformity != nullptr)
    light = times(light, sample_field(projection.uniformity, tables.uniformity, pixel));
  if (tables.uplift != nullptr) {
    light = sum_of(times(light, splat_light(projection.room_above_uplift)),
                   sample_field(projection.uplift, tables.uplift, pixel));
  }
  return clamp_unit(light);
}
