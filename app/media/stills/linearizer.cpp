#include "media/stills/linearizer.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>

namespace mullion {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

constexpr std::array kBt709{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

/// With no gamma, sRGB's curve.
Profile make_profile(const std::array<double, 8>& xy, std::optional<double> gamma) {
  constexpr std::array kSrgbCurve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      gamma ? cmsBuildGamma(nullptr, *gamma)
            : cmsBuildParametricToneCurve(nullptr, 4, kSrgbCurve.data()),
      cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const cmsCIExyY white{xy[0], xy[1], 1};
  const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  return {cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile};
}

Profile profile_for(const ColourTags& tags) {
  if (tags.icc_profile.empty())
    return make_profile(tags.chromaticities.value_or(kBt709), tags.gamma);
  return {cmsOpenProfileFromMem(tags.icc_profile.data(),
                                static_cast<unsigned>(tags.icc_profile.size())),
          cmsCloseProfile};
}

/// Null where the profile cannot serve.
void* make_transform(const Profile& from, bool is_grey) {
  if (!from) return nullptr;
  // A grey profile reads the first channel, and skips the other two.
  constexpr unsigned kGreyOfThree = TYPE_GRAY_FLT | EXTRA_SH(2);
  return cmsCreateTransform(from.get(), is_grey ? kGreyOfThree : TYPE_RGB_FLT,
                            make_profile(kBt709, 1).get(), TYPE_RGB_FLT,
                            INTENT_RELATIVE_COLORIMETRIC,
                            cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOCACHE);
}

Rgb<float> plus(const Rgb<float>& a, const Rgb<float>& b, float times = 1) {
  return {a.r + times * b.r, a.g + times * b.g, a.b + times * b.b};
}

}  // namespace

Linearizer::Linearizer(const ColourTags& tags, int top)
    : top_(top), transform_(nullptr, cmsDeleteTransform) {
  Profile profile = profile_for(tags);
  const bool is_grey = profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData;
  transform_.reset(make_transform(profile, is_grey));
  if (!transform_) {
    profile = profile_for({});
    transform_.reset(make_transform(profile, false));
  }
  if (!is_grey && cmsIsCLUT(profile.get(), INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT) != 0) return;

  const auto count = static_cast<std::size_t>(top) + 1;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    std::vector<Rgb<std::uint16_t>> ramp(count);
    const auto member =
        std::array{&Rgb<std::uint16_t>::r, &Rgb<std::uint16_t>::g, &Rgb<std::uint16_t>::b}.at(
            channel);
    for (std::size_t code = 0; code < count; ++code)
      ramp[code].*member = static_cast<std::uint16_t>(code);
    std::vector<Rgb<float>>& table = by_channel_.at(channel);
    table.resize(count);
    transform(ramp, table);
    const Rgb<float> black = table[0];  // the sum must count it only once
    if (channel > 0)
      std::ranges::transform(table, table.begin(),
                             [&](const auto& light) { return plus(light, black, -1); });
  }
}

void Linearizer::transform(std::span<const Rgb<std::uint16_t>> codes,
                           std::span<Rgb<float>> light) const {
  const float scale = 1 / static_cast<float>(top_);
  std::ranges::transform(codes, light.begin(), [scale](const Rgb<std::uint16_t>& code) {
    return plus(
        {}, {static_cast<float>(code.r), static_cast<float>(code.g), static_cast<float>(code.b)},
        scale);
  });
  cmsDoTransform(transform_.get(), light.data(), light.data(), static_cast<unsigned>(codes.size()));
}

void Linearizer::convert(std::span<const Rgb<std::uint16_t>> codes,
                         std::span<Rgb<float>> light) const {
  if (by_channel_[0].empty()) {
    transform(codes, light);
    return;
  }
  std::ranges::transform(codes, light.begin(), [this](const Rgb<std::uint16_t>& code) {
    return plus(plus(by_channel_[0][code.r], by_channel_[1][code.g]), by_channel_[2][code.b]);
  });
}

bool Linearizer::acts_as_srgb() const {
  static const Linearizer srgb({}, 255);
  // Profiles that call themselves sRGB differ from each other by about this much.
  const auto is_near = [](const Rgb<float>& a, const Rgb<float>& b) {
    const Rgb<float> error = plus(a, b, -1);
    return std::max({std::abs(error.r), std::abs(error.g), std::abs(error.b)}) <
           1e-4F + 0.004F * std::max({b.r, b.g, b.b});
  };
  return std::ranges::equal(by_channel_, srgb.by_channel_,
                            [&](const auto& ours, const auto& theirs) {
                              return std::ranges::equal(ours, theirs, is_near);
                            });
}

}  // namespace mullion
