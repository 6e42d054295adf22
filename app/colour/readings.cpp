#include "colour/readings.h"

#include <algorithm>
#include <cmath>

#include "colour/reading_formats.h"
#include "support/error.h"

namespace mullion {
namespace {

bool is_near(const Triple& a, const Triple& b) {
  return dot(a - b, a - b) < 1e-6;
}

/// Files count codes to 1, 100, 255 and more, and never say which.
void normalise_codes(Readings& readings) {
  Pair span{kMaxLuminance, 0};
  for (const Patch& patch : readings.patches) {
    span = {std::min(span[0], std::ranges::min(patch.code)),
            std::max(span[1], std::ranges::max(patch.code))};
  }
  constexpr std::array<Pair, 8> kScales{
      {{0, 1}, {0, 100}, {0, 255}, {0, 1023}, {0, 4095}, {0, 65535}, {16, 235}, {64, 940}}};
  const auto* scale = std::ranges::find_if(kScales, [&](const Pair& known) {
    return span[0] >= known[0] && std::abs(span[1] / known[1] - 1) < 1e-4;
  });
  if (scale == kScales.end()) {
    throw Error("it has no reading of white: its highest code is {}, not 1, 100, 255 or 1023",
                span[1]);
  }
  for (Patch& patch : readings.patches)
    patch.code = (patch.code - all_three((*scale)[0])) * (1 / (span[1] - (*scale)[0]));
}

void check_basic_patches(const Readings& readings) {
  const Triple white = readings.white();
  const Triple black = readings.median_at({});
  if (std::ranges::min(white) <= 0 || white[1] < 5 * black[1])
    throw Error("its white, at {:.4g}, is hardly brighter than its black", white[1]);
  const Matrix3 to_bt709 = inverse(bt709_to_xyz());
  for (std::size_t channel = 0; channel < 3; ++channel) {
    // The brightest will do, since not every set of patches takes a primary to the top.
    const auto amount = [channel](const Patch& patch) {
      return 2 * patch.code[channel] - dot(patch.code, {1, 1, 1});
    };
    const Patch& purest = *std::ranges::max_element(readings.patches, {}, amount);
    const std::string_view name = kBasicPatchNames.at(channel + 1);
    if (amount(purest) < 0.5) throw Error("it has no reading of {}", name);
    const Triple rgb = to_bt709 * (purest.xyz - black);
    if (readings.patches.size() >= kLeastToDoubt) continue;  // it can do without a bad one
    if (rgb[channel] <= 1.2 * std::max(rgb[(channel + 1) % 3], rgb[(channel + 2) % 3]))
      throw Error("its reading of {0} is not {0}; are the readings in order?", name);
  }
  const double sum = 1 - readings.white_beyond_primaries().value_or(Triple{})[1] / white[1];
  if (readings.patches.size() < kLeastToDoubt && (sum < 0.25 || sum > 1.3)) {
    throw Error(
        "its red, green and blue add up to {:.0f}% of its white; is a decimal point misplaced?",
        100 * sum);
  }
}

Readings checked(Readings readings, const Path& path) try {
  if (readings.patches.empty()) throw Error("it has no readings");
  if (readings.patches.size() > kMaxReadings) throw Error("it has over {} readings", kMaxReadings);
  normalise_codes(readings);
  check_basic_patches(readings);
  // A file that gives the luminance of white need not have normalized its patches to 100.
  if (const double expected = readings.stated_white_luminance;
      expected > 0 && std::abs(readings.white()[1] / expected - 1) > 0.05)
    readings.scale_white_to(expected);
  if (card_curve_distance(readings.card_curves, {}) < 0.1 / 255) readings.card_curves.clear();
  return readings;
} catch (const Error& error) {
  throw Error("{}: {}", path.string(), error.what());
}

bool is_profile(std::string_view bytes) {
  constexpr std::size_t kSignatureAt = 36;
  return bytes.size() > kSignatureAt && bytes.substr(kSignatureAt).starts_with("acsp");
}

}  // namespace

Triple Readings::median_at(const Triple& code) const {
  std::vector<Triple> found;
  for (const Patch& patch : patches) {
    if (is_near(patch.code, code)) found.push_back(patch.xyz);
  }
  if (found.empty()) throw Error("it has no reading of {}", code[0] > 0 ? "white" : "black");
  std::ranges::sort(found, {}, [](const Triple& xyz) { return xyz[1]; });
  return found[found.size() / 2];
}

std::optional<Triple> Readings::white_beyond_primaries() const {
  Triple extra = white() + median_at({}) * 2;
  for (const Triple& primary : std::span(kBasicPatches).subspan(1, 3)) {
    if (std::ranges::none_of(patches,
                             [&](const Patch& patch) { return is_near(patch.code, primary); }))
      return std::nullopt;
    extra = extra - median_at(primary);
  }
  return extra;
}

void Readings::scale_white_to(double luminance) {
  const double factor = luminance / white()[1];
  for (Patch& patch : patches) patch.xyz = patch.xyz * factor;
  is_absolute = true;
}

double card_curve_distance(std::span<const double> a, std::span<const double> b) {
  double largest = 0;
  for (std::size_t point = 0; point < 3 * kCardCurvePoints; ++point) {
    const double straight = static_cast<double>(point % kCardCurvePoints) / (kCardCurvePoints - 1);
    largest = std::max(
        largest, std::abs((a.empty() ? straight : a[point]) - (b.empty() ? straight : b[point])));
  }
  return largest;
}

Readings read_readings(const Path& path) {
  if (is_profile(read_file(path, kMaxReadingsBytes))) return read_profile(path);
  const std::string text = read_text_file(path, kMaxReadingsBytes);
  if (text.contains("BEGIN_DATA_FORMAT")) return checked(parse_cgats(text, path.string()), path);
  Readings readings = checked(parse_readings_table(text, path.string()), path);
  // No instrument gives these exactly.
  readings.is_absolute &= std::ranges::none_of(readings.patches, [](const Patch& patch) {
    return is_near(patch.code, all_three(1)) && (patch.xyz[1] == 1 || patch.xyz[1] == 100);
  });
  return readings;
}

Readings read_profile(const Path& path) {
  return checked(parse_profile(read_file(path, kMaxReadingsBytes), path.string()), path);
}

Readings typed_readings(std::span<const double> numbers) {
  Readings readings;
  for (std::size_t index = 0; index < kBasicPatches.size(); ++index) {
    const auto [x, y, luminance] =
        Triple{numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
    const std::string_view name = kBasicPatchNames.at(index);
    if (index > 0 && luminance == 0) throw Error("its reading of {} has not been typed", name);
    // Many instruments give no colour for black, and white's then stands in.
    const bool has_colour = index > 0 || x > 0 || y > 0;
    const Pair xy = has_colour ? Pair{x, y} : Pair{numbers[12], numbers[13]};
    if (has_colour && (y <= 0 || x + y > 1.01))
      throw Error("its reading of {} has x {} and y {}, which is no colour", name, x, y);
    readings.patches.push_back({kBasicPatches.at(index), xyz_of(xy, luminance)});
  }
  check_basic_patches(readings);
  return readings;
}

}  // namespace mullion
