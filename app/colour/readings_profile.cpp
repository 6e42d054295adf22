// A display's ICC profile, as the readings that it predicts.
#include "colour/lcms.h"
#include "colour/reading_formats.h"
#include "support/error.h"

namespace mullion {
namespace {

/// Ramps of grey and the primaries, and a grid through the whole cube.
std::vector<Triple> codes_to_ask() {
  constexpr int kRampSteps = 51;
  std::vector<Triple> codes = lattice_codes(9);
  for (const Triple& top : std::span(kBasicPatches).subspan(1)) {
    for (int step = 1; step < kRampSteps; ++step) codes.push_back(top * (1.0 * step / kRampSteps));
  }
  return codes;
}

const cmsCIEXYZ* xyz_tag(cmsHPROFILE profile, cmsTagSignature tag) {
  return static_cast<const cmsCIEXYZ*>(cmsReadTag(profile, tag));
}

/// A profile's colours are adapted to D50. Version 4 says how, and version 2 gives the white.
Matrix3 to_true_colours(cmsHPROFILE profile) {
  if (const auto* m = static_cast<const double*>(cmsReadTag(profile, cmsSigChromaticAdaptationTag)))
    return inverse({{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}});
  const Triple d50{cmsD50X, cmsD50Y, cmsD50Z};
  const cmsCIEXYZ* white = xyz_tag(profile, cmsSigMediaWhitePointTag);
  return adaptation(d50, white != nullptr ? xyz_of(xy_of({white->X, white->Y, white->Z})) : d50);
}

std::vector<double> card_curves_of(cmsHPROFILE profile) {
  std::vector<double> values;
  auto* const* curves = static_cast<cmsToneCurve**>(cmsReadTag(profile, cmsSigVcgtTag));
  for (std::size_t point = 0; curves != nullptr && point < 3 * kCardCurvePoints; ++point) {
    const float at = static_cast<float>(point % kCardCurvePoints) / (kCardCurvePoints - 1);
    const double value = cmsEvalToneCurveFloat(curves[point / kCardCurvePoints], at);
    values.push_back(value > 0 ? std::min(value, 1.0) : 0);
  }
  return values;
}

}  // namespace

Readings parse_profile(std::string_view bytes, std::string_view file) {
  const LcmsContext context;
  const LcmsHandle<cmsCloseProfile> profile(cmsOpenProfileFromMemTHR(
      context.get(), bytes.data(), static_cast<cmsUInt32Number>(bytes.size())));
  if (!profile) throw Error("{}: not an ICC profile: {}", file, context.complaint());
  if (cmsGetColorSpace(profile.get()) != cmsSigRgbData ||
      cmsGetDeviceClass(profile.get()) == cmsSigLinkClass)
    throw Error("{}: not the profile of an RGB display", file);
  const LcmsHandle<cmsCloseProfile> xyz(cmsCreateXYZProfileTHR(context.get()));
  const LcmsHandle<cmsDeleteTransform> transform(
      cmsCreateTransformTHR(context.get(), profile.get(), TYPE_RGB_DBL, xyz.get(), TYPE_XYZ_DBL,
                            INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE));
  if (!transform) throw Error("{}: the profile cannot be used: {}", file, context.complaint());

  const cmsCIEXYZ* tag = xyz_tag(profile.get(), cmsSigLuminanceTag);
  const double luminance = tag != nullptr ? tag->Y : 0;
  Readings readings{.is_absolute = luminance > 0,
                    .is_profile = true,
                    .card_curves = card_curves_of(profile.get())};
  const Matrix3 unadapt = to_true_colours(profile.get());
  for (const Triple& code : codes_to_ask()) {
    Triple colour{};
    cmsDoTransform(transform.get(), code.data(), colour.data(), 1);
    colour = unadapt * colour * (readings.is_absolute ? luminance : 100);
    if (!(dot(colour, colour) < kMaxLuminance * kMaxLuminance))
      throw Error("{}: the profile gives colours that cannot be", file);
    readings.patches.push_back({code, colour});
  }
  return readings;
}

}  // namespace mullion
