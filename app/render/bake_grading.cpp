#include "render/bake_grading.h"

#include <oneapi/tbb/parallel_for.h>
#include <algorithm>

#include "colour/cube.h"
#include "colour/display_fit.h"
#include "support/error.h"
#include "wall/matched.h"

namespace mullion {
namespace {

struct BakedLut {
  Domain curves_domain;
  Domain lattice_domain;
  Table curves;
  Table lattice;
};

struct Profile {
  DisplayModel model;
  std::vector<double> card_curves;
};

ColourMatrix narrow_matrix(const Matrix3& m, double factor = 1) {
  return {narrow(m[0] * factor), narrow(m[1] * factor), narrow(m[2] * factor)};
}

Domain domain_of(const CubeTable& table) {
  const auto axis = [&table](std::size_t c) {
    const double scale = (table.size - 1) / (table.domain_max[c] - table.domain_min[c]);
    return AxisMap{narrow(scale), narrow(-table.domain_min[c] * scale)};
  };
  return {table.size, {axis(0), axis(1), axis(2)}};
}

BakedLut bake_lut(const Cube& cube) {
  std::vector<float> planes;
  for (std::size_t c = 0; c < 3; ++c) {
    for (const auto& row : cube.curves.rows) planes.push_back(row.at(c));
  }
  std::vector<Node> nodes;
  for (const auto& [r, g, b] : cube.lattice.rows) nodes.push_back({r, g, b});
  return {domain_of(cube.curves), domain_of(cube.lattice), make_table(std::move(planes)),
          make_table(std::move(nodes))};
}

/// From the drive of an additive display with the same corners, to XYZ above black.
Matrix3 ideal_matrix(const DisplayResponse& display) {
  return rgb_to_xyz(display.primaries(), display.white() - display.black());
}

Table bake_display_curves(const DisplayResponse& display, std::span<const double> card_curves,
                          double code_range) {
  std::vector<float> planes;
  for (std::size_t c = 0; c < 3; ++c) {
    for (int point = 0; point < kDisplayCurvePoints; ++point) {
      const double root = 1.0 * point / (kDisplayCurvePoints - 1);
      double code = display.code_for(c, root * root);
      if (!card_curves.empty())
        code = interpolate(card_curves.subspan(c * kCardCurvePoints, kCardCurvePoints), code);
      planes.push_back(narrow(code * code_range));
    }
  }
  return make_table(std::move(planes));
}

Table bake_display_residual(const DisplayResponse& display) {
  if (display.model().residual.empty()) return {};
  const Matrix3 to_xyz = ideal_matrix(display);
  const std::vector<Triple> roots = lattice_codes(kDisplayResidualSide);
  std::vector<Node> nodes(roots.size());
  tbb::parallel_for(std::size_t{0}, roots.size(), [&](std::size_t index) {
    const auto [r, g, b] = roots[index];
    const Triple ideal{r * r, g * g, b * b};
    const Rgb<float> more = narrow(display.drive_for(display.black() + to_xyz * ideal) - ideal);
    nodes[index] = {more.r, more.g, more.b};
  });
  return make_table(std::move(nodes));
}

std::shared_ptr<const BakedDisplay> bake_display(Profile profile, double code_range,
                                                 const BakedGrading* before) {
  const BakedDisplay* last = before != nullptr ? before->display.get() : nullptr;
  if (last != nullptr && last->response.model() == profile.model &&
      last->card_curves == profile.card_curves && last->code_range == code_range)
    return before->display;
  const DisplayResponse response(std::move(profile.model));
  return std::make_shared<const BakedDisplay>(
      BakedDisplay{response, profile.card_curves, code_range,
                   bake_display_curves(response, profile.card_curves, code_range),
                   bake_display_residual(response)});
}

/// From linear BT.709, with its white at 1, 1, 1.
ColourMatrix from_bt709(const Matrix3& to_xyz) {
  return narrow_matrix(inverse(to_xyz) * adaptation(xyz_of(kD65), to_xyz * all_three(1)) *
                       bt709_to_xyz());
}

Decoding decoding_for(const PowerCurve& curve) {
  return {narrow(curve.toe_end), narrow(curve.toe_slope), narrow(curve.scale),
          narrow(curve.offset),  narrow(curve.exponent),  narrow(curve.bias)};
}

void aim_at_gamut(Grading& grading, const Wall& wall, const DisplayResponse& display,
                  const GradingInputs& inputs) {
  const CommonGamut gamut = gamut_of(wall);
  const Triple black = inputs.uplifted_black.value_or(gamut.black);
  const double floor = std::ranges::min(black);
  const Matrix3 to_drive = inverse(ideal_matrix(display));
  // What uniformity takes from the middle is given back, as far as the display has it to give.
  double gain = 1 / inputs.middle_gain;
  if (gain > 1)
    gain = std::clamp(brightest_white(display, xy_of(gamut.white)) / gamut.white[1], 1.0, gain);
  grading.recodes |= wall.matched_curve != Transfer(Curve::kSrgb);
  grading.to_common = from_bt709(gamut.to_xyz());
  grading.compression = narrow(gamut.compression);
  grading.common_offset = narrow((all_three(floor) - black) * (1 / (1 - floor)));
  grading.to_drive =
      narrow_matrix(to_drive * gamut.to_xyz(), inputs.uplifted_black ? gain : gain * (1 - floor));
  if (!inputs.uplifted_black)
    grading.black_drive = narrow(to_drive * (gamut.to_xyz() * black - display.black()));
  grading.to_light = decoding_for(PowerCurve::of(wall.matched_curve, std::min(floor, kMostBlack)));
}

Profile profile_of(const Screen& screen, const GradingInputs& inputs, FileCache& files) {
  Profile profile = *files.get(screen.profile, "profile", [&screen] {
    const Readings readings = read_profile(screen.profile);
    return Profile{fit_display(readings, Curve::kSrgb).model, readings.card_curves};
  });
  const bool is_left_to_desktop = screen.card_curves == CardCurves::kAuto
                                      ? !inputs.has_straight_ramp
                                      : screen.card_curves == CardCurves::kDesktop;
  if (is_left_to_desktop) profile.card_curves.clear();
  return profile;
}

}  // namespace

Encoding encoding_for(const PowerCurve& curve, double code_range) {
  return {.toe_end = narrow(curve.toe_end * curve.toe_slope),
          .toe_slope = curve.toe_end > 0 ? narrow(code_range / curve.toe_slope) : 0,
          .exponent = narrow(1 / curve.exponent),
          .scale = narrow(code_range / curve.scale),
          .offset = narrow(-code_range * curve.offset / curve.scale)};
}

BakedGrading bake_grading(const Wall& wall, const Screen& screen, const GradingInputs& inputs,
                          const BakedGrading* before, FileCache& files) {
  BakedGrading baked;
  const bool is_measured = is_matched(screen) || !screen.profile.empty();
  if (!is_measured && screen.lut.empty()) return baked;
  const PowerCurve curve = is_measured ? kSrgbCurve : PowerCurve::of(screen.transfer);
  Grading grading{.to_code = encoding_for(curve, 1),
                  .to_light = decoding_for(curve),
                  .code_range = narrow(inputs.code_range)};
  if (!screen.lut.empty()) {
    const auto lut = files.get(screen.lut, "lut", [&] { return bake_lut(read_cube(screen.lut)); });
    grading.recodes = true;
    grading.lut_curves = lut->curves_domain;
    grading.lut_lattice = lut->lattice_domain;
    baked.lut_curves = lut->curves;
    baked.lut_lattice = lut->lattice;
  }
  if (is_matched(screen)) {
    try {
      baked.display =
          bake_display({model_of(screen), screen.fit_card_curves}, inputs.code_range, before);
      aim_at_gamut(grading, wall, baked.display->response, inputs);
    } catch (const Error& error) {
      throw Error("its match cannot be used, since {}; match the wall again", error.what());
    }

  } else if (is_measured) {
    baked.display = bake_display(profile_of(screen, inputs, files), inputs.code_range, before);
    grading.to_common = from_bt709(ideal_matrix(baked.display->response));
    grading.to_drive = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  }
  baked.grading = make_table(std::vector{grading});
  return baked;
}

}  // namespace mullion
