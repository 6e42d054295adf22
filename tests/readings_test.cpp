// Readings in every form, and the models fitted to them.
#include <fmt/format.h>

#include <numbers>
#include <regex>
#include <sstream>

#include "colour/display_fit.h"
#include "colour/white_point.h"
#include "tests/support/displays.h"

namespace mullion::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

class ReadingsFile : public ::testing::Test {
 protected:
  [[nodiscard]] Readings read(std::string_view text) const {
    return read_readings(folder.write("readings", text));
  }
  [[nodiscard]] std::string refusal(std::string_view text) const {
    return error_from([&] { static_cast<void>(read(text)); });
  }

  ScratchFolder folder;
};

constexpr std::string_view kFive =
    "R,G,B,X,Y,Z\n0,0,0,0.2,0.2,0.2\n255,0,0,82,42,4\n0,255,0,72,144,24\n0,0,255,36,14,190\n"
    "255,255,255,190,200,218\n";

std::string replaced(std::string_view text, const char* pattern, const char* by) {
  return std::regex_replace(std::string(text), std::regex(pattern), by);
}

TEST_F(ReadingsFile, ATableIsTheSameHoweverItWasSaved) {
  const Readings clean = read(kFive);
  EXPECT_THAT(clean.white(), ElementsAre(190, 200, 218));
  EXPECT_EQ(clean.patches[1], (Patch{{1, 0, 0}, {82, 42, 4}}));
  for (const std::string& text :
       {replaced(kFive, "\n", "\r\n"), replaced(kFive, "\n", "\r"), replaced(kFive, ",", "\t"),
        replaced(replaced(kFive, ",", ";"), "\\.", ","), replaced(kFive, "\n", "\n,,,,,\n\n"),
        "\xef\xbb\xbf" + std::string(kFive), "Foyer, left\n\n" + std::string(kFive),
        replaced(kFive, "R,G,B,X,Y,Z", "red,green,blue,x,y (cd/m²),z"),
        replaced(kFive, "255", "100"), replaced(kFive, "Z\n", "Z\n,,,nit,nit,nit\n"),
        replaced(kFive, "255", "1023"), replaced(replaced(kFive, "255", "235"), "\\b0,", "16,")})
    EXPECT_EQ(read(text).patches, clean.patches) << text;
}

TEST_F(ReadingsFile, ChromaticityIsToldFromXyzWithoutLetterCase) {
  const std::string rows =
      "\n0,0,0,0,0,0\n1,0,0,.64,.32,40\n0,1,0,.3,.6,150\n0,0,1,.15,.05,10\n1,1,1,.25,.25,200\n";
  for (const std::string header : {"R,G,B,x,y,Y", "r,g,b,x,y,y", "R,G,B,X,Y,Y", "R,G,B,x,y,Lv"})
    EXPECT_THAT(read(header + rows).white(), ElementsAre(200, 200, 400)) << header;
  EXPECT_NEAR(read("R,G,B,x,y,Y (fL)" + rows).white()[1], 685.25, 0.01);
  EXPECT_EQ(read("R,G,B,x,y,Y" + replaced(rows, "0,0,0,0,0,0", "0,0,0,,,0")).patches,
            read("R,G,B,x,y,Y" + rows).patches);
  const std::string both = replaced(replaced(kFive, "(\\d+),(\\d+)\n", "$1,$2,$1,0.3,0.3\n"),
                                    "0.2\n", "0.2,0.2,0.3,0.3\n");
  EXPECT_EQ(read(replaced(replaced(both, "Z\n", "Z,Y,x,y\n"), "0\\.2,0\\.2,0\\.2,.*",
                          "0.2,0.2,0.2,0.2,0.3,0.3"))
                .patches,
            read(kFive).patches);
}

TEST_F(ReadingsFile, AppliesStatedUnit) {
  const double foot_lambert = 1 / (std::numbers::pi * 0.3048 * 0.3048);
  const std::vector<std::pair<const char*, double>> headers{
      {"X,\"Y (nits, full field)\",Z", 1},
      {"X,Y (nits) after warm-up,Z", 1},
      {"X,Y [cd m-2],Z", 1},
      {"X,Y (cd/m\xb2),Z", 1},
      {"X,Y (CIE 1931),Z", 1},
      {"X,\"Y (cd/m², 100% window, CA-410)\",Z", 1},
      {"X,Y (candela per square metre),Z", 1},
      {"X,Y,Z\n,,,n/a,cd/m2,n/a", 1},
      {"X,Y,Z\n# units: FL", foot_lambert},
      {"X,Y (fL),Z", foot_lambert},
      {"X [ft-L],Y [ft-L],Z [ft-L]", foot_lambert},
      {"X,Y (Foot-Lamberts),Z", foot_lambert},
      {"X,Y,Z\n,,,,fL,", foot_lambert},
      {"X,Y (cd/ft²),Z", 1 / (0.3048 * 0.3048)},
      {"X,Y (kcd/m^2),Z", 1000}};
  for (const auto& [header, scale] : headers) {
    const Readings readings = read(replaced(kFive, "X,Y,Z", header));
    EXPECT_THAT(readings.white(), Pointwise(DoubleNear(0.001), Triple{190, 200, 218} * scale))
        << header;
    EXPECT_TRUE(readings.is_absolute);
  }
  EXPECT_NEAR(read(replaced(replaced(kFive, "\n", ",fL\n"), "Z,fL", "Z,Unit")).white()[1],
              200 * foot_lambert, 0.001);
  for (const char* title :
       {"Screen FL, room at 5 lux", "Community hall, 2nd fl.", "Unit: 3 at 100%"})
    EXPECT_EQ(read(fmt::format("{}\n{}", title, kFive)).white()[1], 200) << title;
  for (const char* heading : {"Y (lux)", "Y (%)", "Y (relative)"})
    EXPECT_FALSE(read(replaced(kFive, "Y", heading)).is_absolute) << heading;
}

TEST_F(ReadingsFile, RefusesUnknownOrConflictingUnit) {
  for (const char* heading :
       {"Y (asb)", "Y (cd/cm2)", "Y (0.01 cd/m2)", "Y (nits or fL)", "Y (log nits)", "Y (µcd/m²)",
        "Y (k nits)", "Y (fL x100)", "Y (英尺朗伯)"})
    EXPECT_THAT(refusal(replaced(kFive, "Y", heading)), HasSubstr("unknown unit")) << heading;
  for (const char* header : {"X (nits),Y (fL),Z", "X,Y (nits),Z\n,,,,fL,"})
    EXPECT_THAT(refusal(replaced(kFive, "X,Y,Z", header)), HasSubstr("two units")) << header;
  for (const char* title : {"ALL VALUES IN FL", "Target 14 fL", "Normalised to white", "Y in %"})
    EXPECT_THAT(refusal(fmt::format("{}\n{}", title, kFive)), HasSubstr("ambiguous")) << title;
  EXPECT_THAT(refusal(fmt::format("Units: lamberts\n{}", kFive)), HasSubstr("unknown unit"));
  EXPECT_THAT(refusal(replaced(replaced(kFive, "\n", ",asb\n"), "Z,asb", "Z,Unit")),
              HasSubstr("unknown unit"));
}

TEST_F(ReadingsFile, Ti3WithWhiteLuminanceIsNotScaledTwice) {
  const std::string text =
      "CTI3\nLUMINANCE_XYZ_CDM2 \"190 200 218\"\nNUMBER_OF_FIELDS 6\nBEGIN_DATA_FORMAT\n"
      "RGB_R RGB_G RGB_B XYZ_X XYZ_Y XYZ_Z\nEND_DATA_FORMAT\nNUMBER_OF_SETS 5\nBEGIN_DATA\n" +
      replaced(kFive.substr(kFive.find('\n') + 1), ",", " ") + "END_DATA\n";
  EXPECT_NEAR(read(text).white()[1], 200, 1e-9);
}

TEST_F(ReadingsFile, WhatCannotBeUsedIsNamed) {
  EXPECT_THAT(refusal(replaced(kFive, "255,255,255.*\n", "")), HasSubstr("no reading of white"));
  EXPECT_THAT(refusal(replaced(kFive, "\n0,0,0,.*", "")), HasSubstr("no reading of black"));
  EXPECT_THAT(refusal(replaced(kFive, "\n0,255,0,.*", "")), HasSubstr("no reading of green"));
  EXPECT_THAT(refusal(replaced(kFive, "255", "240")), HasSubstr("its highest code is 240"));
  EXPECT_THAT(refusal(replaced(kFive, "R,G", "G,R")), HasSubstr("red is not red"));
  EXPECT_THAT(refusal(replaced(kFive, "144", "n/a")), HasSubstr(":4: y must be a number"));
  EXPECT_THAT(refusal(replaced(kFive, "Z", "Y")), HasSubstr("columns 5 and 6 could both be Y"));
  EXPECT_THAT(refusal("R,G,B,X,Y,Z\n"), HasSubstr("no readings"));
  EXPECT_THAT(refusal(replaced(kFive, "82,42,4", "820,420,40")),
              HasSubstr("add up to 289% of its white"));
  EXPECT_THAT(refusal(replaced(TrueDisplay().as_ti3(), "CTI3", "CTI1")),
              HasSubstr("patches to measure"));
  EXPECT_THAT(refusal(TrueDisplay().as_ti3().substr(0, 900)), HasSubstr("readings:"));
}

TEST_F(ReadingsFile, ATi3IsBroughtToCandelas) {
  const TrueDisplay display{.luminance = 321};
  EXPECT_NEAR(read(display.as_ti3()).white()[1], 321, 1e-3);
  EXPECT_TRUE(read(display.as_ti3()).card_curves.empty());
  EXPECT_FALSE(read(display.as_ti3(false)).is_absolute);
  EXPECT_FALSE(read(TrueDisplay{.luminance = 100}.as_csv()).is_absolute);
  const std::string calibrated = display.as_ti3(true, 0.9);
  EXPECT_DOUBLE_EQ(read(calibrated).card_curves.at(2 * kCardCurvePoints - 1), 0.9);
  EXPECT_EQ(read("\xef\xbb\xbf" + replaced(calibrated, "\n", "\r\n")).patches,
            read(calibrated).patches);
}

TEST(RealReadings, HaveTheirPublishedValues) {
  MULLION_REQUIRE_CORPUS();
  struct Known {
    const char* name;
    std::size_t patches;
    double white;
    double last_green;
  };
  for (const Known& known :
       {Known{"aoc-q3279", 417, 216.1, 0.955}, Known{"dell-p2417h", 825, 214.1, 1},
        Known{"dell-u2718q", 588, 290.6, 0.951}, Known{"dell-u2913wm", 588, 314.9, 1},
        Known{"koios-k2418u", 417, 68.9, 0.982}}) {
    const Readings readings =
        read_readings(corpus() / "measurements" / (std::string(known.name) + ".ti3"));
    EXPECT_EQ(readings.patches.size(), known.patches);
    EXPECT_NEAR(readings.white()[1], known.white, 0.005 * known.white);
    EXPECT_NEAR(readings.card_curves.at(2 * kCardCurvePoints - 1), known.last_green, 0.001);
  }
  EXPECT_NEAR(read_readings(corpus() / "measurements/gpl/colorhug-measured.ti3").white()[1], 40.28,
              0.01);
  const auto refusal = [](const char* name) {
    return error_from([&] { static_cast<void>(read_readings(corpus() / "measurements" / name)); });
  };
  EXPECT_THAT(refusal("csv/colorchecker.csv"), HasSubstr("no columns R, G and B"));
  EXPECT_THAT(refusal("aoc-q3279.cal"), HasSubstr("no XYZ readings"));

  const Readings profile = read_readings(corpus() / "icc/aoc-q3279-v2-lut-vcgt.icm");
  EXPECT_NEAR(profile.white()[1], 216.1, 0.5);
  EXPECT_THAT(xy_of(profile.median_at({1, 0, 0})),
              Pointwise(DoubleNear(0.002), Pair{0.6710, 0.3183}));
  EXPECT_NEAR(profile.card_curves.back(), 0.9422, 1e-3);
  const Readings p3 = read_readings(corpus() / "icc/DisplayP3-v4.icc");
  EXPECT_FALSE(p3.is_absolute);
  EXPECT_THAT(xy_of(p3.white()), Pointwise(DoubleNear(3e-4), kD65));
  EXPECT_THAT(xy_of(p3.median_at({0, 1, 0})), Pointwise(DoubleNear(3e-4), Pair{0.265, 0.690}));
}

TEST(Ciede2000, PassesSharmasPairs) {
  MULLION_REQUIRE_CORPUS();
  std::istringstream lines(read_file(corpus() / "ciede2000/ciede2000_test_data.txt", kMebibyte));
  int pairs = 0;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    const std::vector<double> v(std::istream_iterator<double>(cells), {});
    if (v.size() < 20) continue;
    EXPECT_NEAR(ciede2000({v[2], v[3], v[4]}, {v[17], v[18], v[19]}), v[15], 1e-4) << line;
    ++pairs;
  }
  EXPECT_EQ(pairs, 34);
}

TEST(Colorimetry, AgreesWithTheStandards) {
  EXPECT_THAT(rgb_to_xyz(kBt709, xyz_of(kD65))[0],
              Pointwise(DoubleNear(1e-4), Triple{0.4124, 0.3576, 0.1805}));
  EXPECT_THAT(white_at(5003), Pointwise(DoubleNear(6e-4), Pair{0.3457, 0.3586}));
  EXPECT_NEAR(100 * PowerCurve::of(Curve::kBt1886).light(0.5), 18.946, 1e-3);
  EXPECT_NEAR(0.1 + 99.9 * PowerCurve::of(Curve::kBt1886, 0.001).light(0.5), 21.605, 1e-3);
}

double worst_error(const DisplayModel& model, const TrueDisplay& truth) {
  const DisplayResponse display(model);
  double worst = 0;
  for (const Triple& code : lattice_codes(12))
    worst = std::max(worst, difference(display.xyz(code), truth.xyz(code), display.white()));
  return worst;
}

TEST_F(ReadingsFile, AFitFindsTheDisplayBetweenItsReadings) {
  for (const TrueDisplay& truth : mismatched_displays()) {
    const DisplayFit fit = fit_display(read(truth.as_csv()), Curve::kSrgb);
    EXPECT_LT(worst_error(fit.model, truth), 0.3);
    EXPECT_TRUE(fit.model.residual.empty());
    EXPECT_TRUE(fit.bad_readings.empty());
  }
  const TrueDisplay dlp{.white_boost = 0.6};
  const DisplayFit fit = fit_display(read(dlp.as_csv()), Curve::kSrgb);
  EXPECT_LT(worst_error(fit.model, dlp), 1);
  EXPECT_TRUE(fit.bad_readings.empty());
}

TEST_F(ReadingsFile, ABadReadingIsNamedAndLeftOut) {
  const TrueDisplay truth = mismatched_displays()[0];
  // Full red, white, one from the middle, and a grey.
  for (const std::size_t bad : {5U, 215U, 100U, 230U}) {
    for (const double factor : {0.0, 0.7, 1.5}) {
      Readings readings = read(truth.as_csv());
      readings.patches[bad].xyz = readings.patches[bad].xyz * factor;
      if (bad == 215 && factor == 0) continue;  // which is refused as it is read
      const DisplayFit fit = fit_display(readings, Curve::kSrgb);
      EXPECT_THAT(fit.bad_readings, ElementsAre(bad)) << factor;
      EXPECT_LT(worst_error(fit.model, truth), 0.4) << bad << ' ' << factor;
    }
  }
}

TEST(TypedReadings, KeepTheirPrimariesUnderABoostedWhite) {
  const std::vector<double> numbers{0,     0,    0.2,  0.64, 0.33,   42.7,  0.3, 0.6,
                                    143.2, 0.15, 0.06, 14.6, 0.3127, 0.329, 300};
  const Readings readings = typed_readings(numbers);
  const DisplayResponse display(fit_display(readings, Curve::kSrgb).model);
  for (const Patch& patch : readings.patches)
    EXPECT_LT(difference(display.xyz(patch.code), patch.xyz, display.white()), 0.5);
  EXPECT_NEAR(display.xyz(all_three(0.5))[1], 0.2 + 299.8 * srgb_light(0.5), 1);
}

TEST(TypedReadings, TakeTheirCurveFromTransfer) {
  const TrueDisplay truth = mismatched_displays()[1];
  std::vector<double> numbers;
  for (const Triple& code : kBasicPatches) {
    const auto [x, y] = xy_of(truth.xyz(code));
    numbers.insert(numbers.end(), {x, y, truth.xyz(code)[1]});
  }
  EXPECT_LT(worst_error(fit_display(typed_readings(numbers), 2.4).model, truth), 0.15);
  numbers[8] = 0;
  EXPECT_THAT(error_from([&] { static_cast<void>(typed_readings(numbers)); }),
              HasSubstr("green has not been typed"));
}

}  // namespace
}  // namespace mullion::test
