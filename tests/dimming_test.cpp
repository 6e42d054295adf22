// The dimmer, sliders that move several values, and presets all leave a calibration intact.
#include "render/colour_probe.h"
#include "tests/support/displays.h"
#include "wall/matched.h"
#include "wall/presets.h"
#include "wall/slider_values.h"

namespace mullion::test {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

constexpr Size kSize{64, 16};

using Dimmer = OnEachBackend;

TEST_P(Dimmer, ScalesLightAfterClippingAndLut) {
  const ScratchFolder directory;
  const Path lut = directory.write("a.cube", "LUT_1D_SIZE 3\n0.1 0 0\n0.8 0.3 0.5\n1 0.9 1\n");
  const Wall wall = with(make_grid({3, 1}, kSize), {"wall.dither=false", "2.brightness=1.8",
                                                    "2.gamma=1.3", "3.lut=" + lut.string()});
  const Image picture = noise_image(kSize, 1);
  const std::vector<Image> full = render_on_each(*backend, picture, wall);
  const std::vector<Image> dimmed =
      render_on_each(*backend, picture, with(wall, {"wall.dimmer=0.25"}));
  for (std::size_t screen = 0; screen < full.size(); ++screen) {
    for (std::size_t index = 0; index < kSize.area(); ++index) {
      for (int channel = 0; channel < 3; ++channel) {
        const double light = srgb_light(channel_of(full[screen].pixels()[index], channel) / 255.0);
        ASSERT_NEAR(channel_of(dimmed[screen].pixels()[index], channel),
                    255 * srgb_code(0.25 * light), 1);
      }
    }
  }
}

TEST_P(Dimmer, KeepsMatch) {
  const ScratchFolder directory;
  const auto displays = mismatched_displays();
  const Wall wall = matched(
      with_readings(with(make_grid({3, 1}, kSize), {"wall.dither=false"}), displays, directory));
  const Image picture = noise_image(kSize, 2);
  const Image white = flat_image(kSize, rgba8(255, 255, 255));
  const Wall dimmed_wall = with(wall, {"wall.dimmer=0.25"});
  const std::vector<Image> signals = render_on_each(*backend, picture, dimmed_wall);
  const std::vector<Image> whites = render_on_each(*backend, white, dimmed_wall);
  const Triple dimmed_white = displays[0].xyz(whites[0].pixels()[0]);
  EXPECT_NEAR(dimmed_white[1] / wall.matched_white[2], 0.25, 0.005);
  for (std::size_t screen = 1; screen < displays.size(); ++screen) {
    double sum = 0;
    for (std::size_t index = 0; index < kSize.area(); ++index) {
      sum += difference(displays[0].xyz(signals[0].pixels()[index]),
                        displays.at(screen).xyz(signals[screen].pixels()[index]), dimmed_white);
    }
    EXPECT_LT(sum / static_cast<double>(kSize.area()), 0.5);
  }
}

MULLION_ON_EACH_BACKEND(Dimmer);

TEST(DimmerScope, ExcludesExportAndMeasurement) {
  const Wall wall = with(make_grid({1, 1}, kSize), {"1.gain=0.8"});
  const Wall dimmed = with(wall, {"wall.dimmer=0.25"});
  EXPECT_EQ(export_cube(dimmed, 0, 3), export_cube(wall, 0, 3));
  EXPECT_EQ(uncorrected(dimmed).dimmer, 1);
}

Numbers drag_slider(std::string_view key, Numbers values, const Numbers& positions) {
  for (const double position : positions) {
    const auto [lowest, highest] = std::ranges::minmax(values);
    for (double& value : values)
      value =
          move_with_group(find_parameter(Scope::kScreen, key), value, {lowest, highest}, position);
  }
  return values;
}

TEST(GroupDrag, KeepsRatiosOfMultipliers) {
  const Numbers trims{1, 0.8, 0.6};
  for (const char* key : {"brightness", "gain", "saturation"}) {
    EXPECT_EQ(drag_slider(key, trims, {0.4}), (Numbers{0.5, 0.4, 0.3}));
    EXPECT_EQ(drag_slider(key, trims, {2}), (Numbers{2, 1.6, 1.2}));
    EXPECT_THAT(drag_slider(key, {1, 0.777, 0.6}, {0.333, 0, 0.017, 2, 0.8}),
                Pointwise(DoubleNear(2e-5), Numbers{1, 0.777, 0.6}));
  }
  EXPECT_EQ(drag_slider("brightness", {1, 1}, {0}), (Numbers{0, 0}));
}

TEST(GroupDrag, KeepsDifferencesOfOtherValues) {
  EXPECT_EQ(drag_slider("temperature", {6000, 7000}, {5000}), (Numbers{4500, 5500}));
  EXPECT_EQ(drag_slider("tint", {0, 0.5}, {1}), (Numbers{0.5, 1}));
}

TEST(StoredPreset, AffectsOnlyItsOwnScreens) {
  Wall wall = with_preset_stored(with(make_grid({2, 1}, kSize), {"1.gain=[1, 0.8, 0.7]"}), "day");
  wall.screens.back() = {.name = "added", .resolution = kSize, .gain = {0.9, 0.95, 1}};
  const Wall recalled = recall_preset(with(wall, {"1.gain=1", "wall.dimmer=0.5"}), "day");
  EXPECT_EQ(recalled.screens[0].gain, (Triple{1, 0.8, 0.7}));
  EXPECT_EQ(recalled.screens[1].gain, (Triple{0.9, 0.95, 1}));
  EXPECT_EQ(recalled.dimmer, 0.5);
}

}  // namespace
}  // namespace mullion::test
