// Matching, judged by what the displays would then emit.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <thread>

#include "match/by_eye.h"
#include "match/match_report.h"
#include "render/colour_probe.h"
#include "tests/support/displays.h"
#include "tests/support/process.h"
#include "wall/document.h"
#include "wall/wall_writer.h"

namespace mullion::test {
namespace {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::Pointwise;

constexpr Size kSize{64, 48};

/// Greys from 0 to 255, and then noise.
Image test_picture() {
  Image picture = noise_image(kSize, 9);
  for (unsigned code = 0; code < 256; ++code) picture.pixels()[code] = rgba8(code, code, code);
  return picture;
}

/// The XYZ of each pixel of each screen.
using Lights = std::vector<std::vector<Triple>>;

/// Between every two screens.
Differences differences_in(const Lights& lights) {
  std::vector<double> all;
  for (std::size_t a = 0; a < lights.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t pixel = 256; pixel < kSize.area(); ++pixel)
        all.push_back(difference(lights[a][pixel], lights[b][pixel], lights[0][255]));
    }
  }
  std::ranges::sort(all);
  return {std::reduce(all.begin(), all.end()) / static_cast<double>(all.size()),
          all[all.size() * 99 / 100]};
}

Wall real_wall(const std::vector<std::string>& names) {
  Wall wall = make_grid({static_cast<int>(names.size()), 1}, kSize);
  for (std::size_t index = 0; index < names.size(); ++index)
    wall.screens[index].measurements = corpus() / "measurements" / (names[index] + ".ti3");
  return wall;
}

const std::vector<std::string> kFourMonitors{"aoc-q3279", "dell-p2417h", "dell-u2718q",
                                             "dell-u2913wm"};

class Matched : public OnEachBackend {
 protected:
  [[nodiscard]] Wall wall(const std::vector<std::string>& settings = {}) const {
    return with(
        with_readings(with(make_grid({3, 1}, kSize), {"wall.dither=false"}), displays, folder),
        settings);
  }

  [[nodiscard]] Lights lights(const Wall& shown) const {
    Lights all;
    for (const Image& signal : render_on_each(*backend, picture, shown)) {
      const TrueDisplay& display = displays.at(all.size());
      std::vector<Triple>& screen = all.emplace_back();
      for (const Rgba8 pixel : signal.pixels()) screen.push_back(display.xyz(pixel));
    }
    return all;
  }

  ScratchFolder folder;
  std::array<TrueDisplay, 3> displays = mismatched_displays();
  Image picture = test_picture();
};

TEST_P(Matched, ScreensAgreeOverTheWholeCubeAndTheProofKnowsIt) {
  const Differences before = differences_in(lights(wall()));
  const Differences after = differences_in(lights(matched(wall())));
  EXPECT_GT(before.mean, 5);
  EXPECT_LT(after.mean, 0.3);  // most of which is rounding to 8 bits
  EXPECT_LT(after.p99, 0.9);
  const Proof proof = match_and_report(wall()).proof;
  EXPECT_EQ(proof.pairs.size(), 2U);
  EXPECT_NEAR(proof.before.mean, before.mean, 1.5);
  EXPECT_LT(proof.after.mean, 0.15);
}

TEST_P(Matched, WhiteIsTheBrightestAndBlackTheDarkestThatAllReach) {
  double reach = 1e9;
  for (const TrueDisplay& display : displays) {
    const Matrix3 to_drive =
        inverse(rgb_to_xyz(display.primaries, display.xyz(~0U) - display.black));
    const Triple per_candela = to_drive * xyz_of(kD65);
    for (std::size_t c = 0; c < 3; ++c)
      reach = std::min(reach, (1 + (to_drive * display.black)[c]) / per_candela[c]);
  }
  for (const std::vector<Triple>& screen : lights(matched(wall()))) {
    EXPECT_NEAR(screen[255][1], reach, 0.006 * reach);
    EXPECT_NEAR(screen[0][1], 1.0, 0.03);
    for (std::size_t code = 1; code < 256; ++code) {
      EXPECT_GE(screen[code][1], screen[code - 1][1]) << code;
      if (code < 8) continue;  // black keeps its tint
      const Triple grey =
          xyz_of(kD65, std::lerp(1.0, reach, srgb_light(static_cast<double>(code) / 255)));
      // Half a code in each channel is worth this much.
      EXPECT_LT(difference(screen[code], grey, xyz_of(kD65, reach)), 1.5) << code;
    }
  }
}

TEST_P(Matched, ColoursThatAllCanShowAreSrgb) {
  for (Rgba8& pixel : picture.pixels().subspan(256)) pixel = (pixel & 0xff3f3f3fU) + 0x707070U;
  const Wall result = matched(wall());
  const Triple white = xyz_of(kD65, result.matched_white[2]);
  const std::vector<Triple> seen = lights(result)[0];
  for (std::size_t index = 256; index < seen.size(); ++index) {
    const auto light = [&](int c) {
      return std::lerp(1 / white[1], 1.0,
                       srgb_light(channel_of(picture.pixels()[index], c) / 255.0));
    };
    EXPECT_LT(difference(seen[index],
                         rgb_to_xyz(kBt709, white) * Triple{light(0), light(1), light(2)}, white),
              1.1);
  }
}

TEST_P(Matched, AnotherTargetIsFollowed) {
  for (const std::vector<Triple>& screen :
       lights(matched(wall({"wall.target_white=[0.3457, 0.3586]", "wall.target_luminance=150",
                            "wall.target_curve=2.6"})))) {
    EXPECT_THAT(xy_of(screen[255]), Pointwise(DoubleNear(0.001), Pair{0.3457, 0.3586}));
    EXPECT_NEAR(screen[255][1], 150, 0.8);
    EXPECT_NEAR(screen[128][1], 1 + 149 * std::pow(128.0 / 255, 2.6), 0.4);
  }
  EXPECT_NEAR(matched(wall({"wall.target_white=9300"})).matched_white[0], 0.2831, 0.001);
  EXPECT_NEAR(matched(wall({"wall.target_white=native"})).matched_white[1], 0.336, 0.001);
}

TEST_P(Matched, AWhiteBoostingProjectorIsMatchedWithoutClipping) {
  displays[1].white_boost = 0.5;
  const Lights seen = lights(matched(wall()));
  EXPECT_LT(differences_in(seen).mean, 0.4);
  EXPECT_LT(differences_in(seen).p99, 1.5);
  EXPECT_GT(seen[1][255][1], 0.8 * displays[1].luminance);
  EXPECT_THAT(match_and_report(wall()).notes,
              Contains(HasSubstr("Screen 2: it is not additive: red, green and blue sum to 6")));
}

TEST_P(Matched, TheKernelIsWithinACodeOfTheModelInFloat64) {
  displays[0].white_boost = 0.2;
  const Wall result = matched(wall());
  const CommonGamut gamut = gamut_of(result);
  const Matrix3 to_common = inverse(gamut.to_xyz()) * rgb_to_xyz(kBt709, gamut.white);
  const double floor = std::ranges::min(gamut.black);
  const std::vector<Image> signals = render_on_each(*backend, picture, result);
  for (std::size_t screen = 0; screen < 3; ++screen) {
    const DisplayResponse display(model_of(result.screens[screen]));
    for (std::size_t index = 0; index < kSize.area(); ++index) {
      const auto light = [&](int c) {
        return srgb_light(channel_of(picture.pixels()[index], c) / 255.0);
      };
      Triple common = clamped_to_unit(to_common * Triple{light(0), light(1), light(2)} -
                                      (gamut.black - all_three(floor)) * (1 / (1 - floor)));
      common = common * ((1 - floor) / (1 + gamut.compression * (std::ranges::max(common) -
                                                                 std::ranges::min(common))));
      const Triple drive = display.drive_for(gamut.to_xyz() * (gamut.black + common));
      for (std::size_t c = 0; c < 3; ++c) {
        const int code = channel_of(signals[screen].pixels()[index], static_cast<int>(c));
        ASSERT_GT(code, 255 * display.code_for(c, drive[c] - 0.002) - 0.6) << index;
        ASSERT_LT(code, 255 * display.code_for(c, drive[c] + 0.002) + 0.6) << index;
      }
    }
  }
}

TEST_P(Matched, SlidersAndLutsActAlikeOnEveryScreen) {
  const Path lut = folder.write("a.cube", "LUT_1D_SIZE 3\n0 0 0.1\n0.4 0.5 0.6\n1 0.9 1\n");
  const Wall trimmed = with(matched(wall()), {"all.saturation=0.7", "all.gamma=1.2",
                                              "all.lut=" + lut.string(), "2.transfer=1.8"});
  EXPECT_LT(differences_in(lights(trimmed)).mean, 0.33);
  const Lights dimmed = lights(with(matched(wall()), {"2.brightness=0.5"}));
  EXPECT_NEAR(dimmed[1][255][1] / dimmed[0][255][1], 0.5, 0.01);
}

TEST_P(Matched, UniformityLeavesRoomSoThatMiddlesStillMatch) {
  const Path grid = folder.write("grid.csv", "row,col,Y\n1,1,80\n1,2,100\n1,3,100\n");
  const Lights seen = lights(matched(wall({"2.uniformity=" + grid.string()})));
  EXPECT_LT(seen[0][255][1], 0.7 * displays[1].luminance);
  picture = flat_image(kSize, ~0U);
  const Lights white = lights(matched(wall({"2.uniformity=" + grid.string()})));
  EXPECT_NEAR(white[1][32][1] / white[0][32][1], 1, 0.012);
}

TEST_P(Matched, CardCurvesActExactlyOnce) {
  Wall calibrated = wall();
  calibrated.screens[0].measurements = folder.write("0.ti3", displays[0].as_ti3(true, 0.8));
  std::vector<double> straight;
  for (std::size_t point = 0; point < 3 * kCardCurvePoints; ++point)
    straight.push_back(static_cast<double>(point % kCardCurvePoints) / 255);
  const std::vector<double> loaded = read_readings(folder / "0.ti3").card_curves;
  const auto green = [&](const Wall& input, const MonitorRamps& ramps) {
    const Wall result = applied(input, match_screens(input, ramps).command);
    return channel_of(render_on_each(*backend, picture, result)[0].pixels()[255], 1);
  };
  const int plain = green(wall(), {});
  EXPECT_EQ(green(calibrated, {}), plain);
  EXPECT_EQ(green(calibrated, {loaded}), plain);
  EXPECT_NEAR(green(calibrated, {straight}), 0.8 * plain, 1);
  EXPECT_NEAR(green(with(calibrated, {"1.card_curves=mullion"}), {}), 0.8 * plain, 1);
  EXPECT_TRUE(match_screens(calibrated, {loaded}).notes.empty());
  EXPECT_THAT(match_screens(wall(), {loaded}).notes, Contains(HasSubstr("gamma ramp")));
}

TEST_P(Matched, AMutedScreenIsDarkAndAMeasuredOneGetsItsCodes) {
  const Wall result = matched(wall({"all.gain=0.5"}));
  EXPECT_EQ(*render_wall(*backend, frame_of(picture), result, {.muted = 1})[0].row(20), kOpaque);
  EXPECT_EQ(largest_difference(render_on_each(*backend, picture, uncorrected(result))[1], picture),
            0);
}

MULLION_ON_EACH_BACKEND(Matched);

TEST(Matching, ReadingsThatCannotBeComparedAreAllNamed) {
  const ScratchFolder folder;
  const std::array displays = mismatched_displays();
  Wall wall = with_readings(make_grid({3, 1}, kSize), displays, folder);
  wall.screens[1].measurements = folder.write("copy.csv", displays[0].as_csv());
  wall.screens[2].measurements = folder.write("relative.ti3", displays[2].as_ti3(false));
  const std::string refusal = error_from([&] { static_cast<void>(match_screens(wall)); });
  EXPECT_THAT(refusal,
              HasSubstr("screen 2: its readings (copy.csv) are the same as those of screen 1"));
  EXPECT_THAT(refusal, HasSubstr("screen 3: relative.ti3 has no absolute luminance"));
  const MatchReport report =
      match_and_report(with(wall, {"2.measurements=\"\"", "3.white_luminance=280"}));
  EXPECT_NEAR(report.match.screens[1].display.white()[1], 280, 0.1);
  EXPECT_THAT(report.notes, Contains("Screen 2: it has no readings, and is not matched."));
}

TEST(Matching, RowsThatHaveSlippedAreRefused) {
  const ScratchFolder folder;
  const std::vector<Patch> patches =
      read_readings(folder.write("0.csv", TrueDisplay().as_csv())).patches;
  std::string slipped = "R,G,B,X,Y,Z\n";
  for (std::size_t row = 0; row < patches.size(); ++row)
    slipped += fmt::format("{},{}\n", fmt::join(patches[row].code, ","),
                           fmt::join(patches[row > 60 && row < 200 ? row - 1 : row].xyz, ","));
  const Wall wall =
      with(make_grid({1, 1}, kSize), {"1.measurements=" + folder.write("0.csv", slipped).string()});
  EXPECT_THAT(error_from([&] { static_cast<void>(match_screens(wall)); }),
              HasSubstr("0.csv fits no display"));
}

TEST(Matching, TheCommandSavesAResultThatStaysAndKeepsNamesAsText) {
  const ScratchFolder folder;
  const std::array displays = mismatched_displays();
  const Wall measured =
      with(with_readings(make_grid({3, 1}, kSize), displays, folder), {"1.name=<b>&"});
  folder.write("wall.toml", "# The foyer\n" + format_wall(measured));
  Process first(mullion_with({"match", "wall.toml", "--html", "match.html"}), folder.path());
  ASSERT_EQ(first.wait(), 0) << first.output();
  EXPECT_THAT(first.output(), HasSubstr("Screen 2 limits the wall"));
  EXPECT_THAT(first.output(), HasSubstr("Turn down the backlight of screen <b>& first"));
  EXPECT_THAT(
      folder.read("match.html"),
      ::testing::AllOf(HasSubstr("&lt;b&gt;&amp;"), Not(HasSubstr("<b>")), HasSubstr("<svg")));
  const std::string saved = folder.read("wall.toml");
  EXPECT_TRUE(saved.starts_with("# The foyer\n"));
  EXPECT_EQ(Process(mullion_with({"match", "wall.toml"}), folder.path()).wait(), 0);
  EXPECT_EQ(Process(mullion_with({"match", "wall.toml", "--html", "0.csv"}), folder.path()).wait(),
            1);

  const std::vector<Triple> codes = lattice_codes(4);
  const std::vector<Triple> signals = signals_for(matched(measured), 0, codes);
  folder.write("0.csv", "gone");
  EXPECT_EQ(Process(mullion_with({"match", "wall.toml"}), folder.path()).wait(), 1);
  EXPECT_EQ(folder.read("wall.toml"), saved);
  EXPECT_EQ(signals_for(Document::open(folder / "wall.toml").wall(), 0, codes), signals);
}

TEST(Matching, ASimulatedMatchNeverReachesARealMonitor) {
  const Wall demo =
      matched(with(make_grid({2, 1}, kSize), {"1.simulated_panel=1", "2.simulated_panel=2"}));
  EXPECT_TRUE(is_matched(demo.screens[0]));
  EXPECT_FALSE(is_matched(with(demo, {"1.monitor=DP-1"}).screens[0]));
  EXPECT_EQ(applied(demo, stop_simulating(demo)), make_grid({2, 1}, kSize));
}

TEST(ByEye, LiftLeavesWhiteAndGreyAloneAndClippingIsPointedOut) {
  Wall wall =
      with(make_grid({1, 1}, kSize), {"1.gain=[0.9, 0.8, 0.85]", "1.gamma=1.1", "1.contrast=1.05"});
  const std::array codes{all_three(1), all_three(128.0 / 255), all_three(0)};
  const std::vector<Triple> before = signals_for(wall, 0, codes);
  Screen& screen = wall.screens[0];
  screen.gamma = gamma_keeping_grey(screen, {0.03, 0.02, 0.01});
  screen.lift = {0.03, 0.02, 0.01};
  const std::vector<Triple> after = signals_for(wall, 0, codes);
  EXPECT_THAT(after[0], Pointwise(DoubleNear(0.001), before[0]));
  EXPECT_THAT(after[1], Pointwise(DoubleNear(0.001), before[1]));
  EXPECT_GT(after[2][0], 0.15);
  EXPECT_EQ(describe_clipping(screen), "");
  EXPECT_THAT(describe_clipping({.brightness = 1.25}), HasSubstr("codes above 231"));
  EXPECT_THAT(describe_clipping({.lift = {0, -0.01, 0}}), HasSubstr("codes up to 25"));
}

TEST(RealDisplays, FourMonitorsMatchOnReadingsLeftOutOfTheFit) {
  MULLION_REQUIRE_CORPUS();
  const MatchReport report = match_and_report(real_wall(kFourMonitors));
  EXPECT_LT(report.proof.after.mean, 0.45);
  EXPECT_LT(report.proof.after.p99, 1.5);
  EXPECT_GT(report.match.gamut.white[1], 0.98 * 214.1);
  EXPECT_NEAR(report.match.gamut.black_luminance(), 0.321, 0.02);
  for (const BeforeAndAfter& greys : report.proof.greys)
    EXPECT_TRUE(std::ranges::is_sorted(greys.after, {}, [](const Triple& xyz) { return xyz[1]; }));
}

TEST(RealDisplays, ANonAdditiveAndAVeryDimOneAreReportedAsSuch) {
  MULLION_REQUIRE_CORPUS();
  const MatchReport report =
      match_and_report(real_wall({"dell-u2718q", "koios-k2418u", "lenovo-x61"}));
  EXPECT_THAT(report.notes,
              Contains(HasSubstr("Screen 2: it is not additive: red, green and blue sum to 8")));
  EXPECT_THAT(report.notes, Contains(HasSubstr("Screen 3: it is so dim")));
  EXPECT_THAT(report.summary, Contains(HasSubstr("Screen 3 limits the wall")));
  EXPECT_LT(report.proof.after.mean, 1.5);
}

/// It needs ArgyllCMS, and a minute a profile.
TEST(RealDisplays, DISABLED_FourMonitorsMatchByArgyllsProfiles) {
  MULLION_REQUIRE_CORPUS();
  const ScratchFolder folder;
  const Wall wall = real_wall(kFourMonitors);
  Lights lights;
  for (const Image& signal : render_on_each(*make_cpu_backend(), test_picture(), matched(wall))) {
    const std::string ti3 = read_file(wall.screens[lights.size()].measurements, kMebibyte);
    folder.write("display.ti3", ti3);
    std::string codes;
    for (const Rgba8 p : signal.pixels())
      codes += fmt::format("{} {} {}\n", channel_of(p, 0) / 255.0, channel_of(p, 1) / 255.0,
                           channel_of(p, 2) / 255.0);
    folder.write("codes", codes);
    Process argyll(
        {"sh", "-c", "colprof -qm -aX -bn display && xicclu -v0 -ff -ia -px display.icc <codes"},
        folder.path());
    while (!argyll.has_ended()) std::this_thread::sleep_for(std::chrono::seconds(1));
    ASSERT_EQ(argyll.wait(), 0) << argyll.output();
    Pair white{};
    std::istringstream(ti3.substr(ti3.find("CDM2 \"") + 6)) >> white[0] >> white[1];
    std::istringstream answers(argyll.output());
    std::vector<Triple>& screen = lights.emplace_back();
    for (Triple xyz{}; answers >> xyz[0] >> xyz[1] >> xyz[2];) screen.push_back(xyz * white[1]);
    ASSERT_EQ(screen.size(), kSize.area());
    EXPECT_GT(screen[255][1], 0.95 * 214.1);
  }
  const auto [mean, p99] = differences_in(lights);
  fmt::print("mean {:.3f}, 99th percentile {:.2f}, white {:.1f}\n", mean, p99, lights[1][255][1]);
  EXPECT_LE(mean, 0.45);
  EXPECT_LE(p99, 1.5);
}

}  // namespace
}  // namespace mullion::test
