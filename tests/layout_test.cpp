#include <cmath>

#include "display/monitor_binding.h"
#include "tests/support/helpers.h"
#include "wall/arrange.h"
#include "wall/document.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"
#include "wall/warp.h"

namespace mullion::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

TEST(Template, MeasuresPanelsByTheirDiagonal) {
  const std::vector<Screen> screens =
      screens_from({.diagonal_inches = 55, .is_portrait = true, .bezel_mm = 3.5});
  // A 55-inch 16:9 picture is 1217.6 by 684.9 mm.
  EXPECT_THAT(screens[3].size.value_or(Pair{}), Pointwise(DoubleNear(0.1), Pair{684.9, 1217.6}));
  EXPECT_THAT(screens[3].position.value_or(Pair{}),
              Pointwise(DoubleNear(0.1), Pair{688.4, 1221.1}));
  EXPECT_EQ(screens[3].rotation, 90);
}

TEST(Template, OverlapsOfWholePixelsKeepContentExact) {
  const Wall wall{.screens = screens_from(
                      {.grid = {3, 1}, .diagonal_inches = 150, .overlap_pixels = {384, 0}})};
  RenderPlan plan;
  BakedWall(wall).place({4992, 1080}, {}, plan);
  EXPECT_EQ(plan.screens[2].placement.scaler, Scaler::kNone);
  EXPECT_EQ(plan.screens[2].placement.x.offset, 3072);
}

TEST(Layout, ACircleStaysRoundAcrossBezelsAndUnlikeScreens) {
  const Wall wall = with(
      make_grid({2, 1}, {400, 400}),
      {"all.size=[100, 100]", "2.position=[120, 0]", "2.resolution=[200, 300]", "2.rotation=90"});
  Image disc({440, 200});
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 440; ++x)
      disc.row(y)[x] =
          std::hypot(x + 0.5 - 220, y + 0.5 - 100) < 90 ? rgba8(255, 255, 255) : kOpaque;
  }
  const std::vector<Image> signals = render_wall(*make_cpu_backend(), frame_of(disc), wall);
  for (int degrees = 0; degrees < 360; degrees += 5) {
    for (const double radius : {44.0, 46.0}) {
      const double x = 110 + radius * std::cos(degrees * 0.01745329);
      const double y = 50 + radius * std::sin(degrees * 0.01745329);
      if (x >= 100 && x < 121) continue;  // behind the bezel
      const Rgba8 pixel =
          x < 100 ? signals[0].row(static_cast<int>(4 * y))[static_cast<int>(4 * x)]
                  : signals[1].row(static_cast<int>(3 * (220 - x)))[static_cast<int>(2 * y)];
      EXPECT_EQ(channel_of(pixel, 1) > 127, radius < 45) << degrees;
    }
  }
}

TEST(Layout, SnapsToEdgesMiddlesAndTheWallsBezel) {
  const Layout layout = lay_out(make_grid({3, 1}, {100, 50}, 6));
  EXPECT_EQ(snapped_position(layout, 2, {1.5, 57}, 3), (Pair{0, 56}));
  EXPECT_EQ(snapped_position(layout, 2, {207, -1}, 3), (Pair{206, 0}));
  EXPECT_EQ(snapped_position(layout, 2, {40, 70}, 3), (Pair{40, 70}));
}

TEST(Layout, ScreensComeAndGoWithoutTheOthersLosingTheirComments) {
  const std::string text =
      "# Lobby\n\n[[screen]]\nresolution = [8, 8]  # first\nsize = [8, 8]\nposition = [0, 0]\n\n"
      "# The cracked one\n[[screen]]\nresolution = [8, 8]\nsize = [8, 8]\n\n[[screen]]\nresolution "
      "= [4, 4]  # small\nsize = [8, 8]\n";
  const Wall fewer = without_screens(parse_wall(text, ""), 0b010);
  EXPECT_EQ(
      format_wall(fewer, text),
      "# Lobby\n\n[[screen]]\nresolution = [8, 8]  # first\nsize = [8, 8]\nposition = [0, 0]\n\n"
      "# The cracked one\n\n"
      "[[screen]]\nresolution = [4, 4]  # small\nsize = [8, 8]\nname = \"3\"\nposition = [16, "
      "0]\n");
  const Wall more = with_screen_added(parse_wall(text, ""));
  EXPECT_THAT(
      format_wall(more, text),
      ::testing::AllOf(
          HasSubstr("# The cracked one"),
          HasSubstr("\n\n[[screen]]\nname = \"4\"\nresolution = [4, 4]\nposition = [24, 0]\n")));
  // Undoing after a save takes keys away again.
  EXPECT_EQ(format_wall(parse_wall(text, ""), format_wall(more, text)), text);
}

TEST(Warp, PutsEachHandleWhereItWasDragged) {
  const Screen screen = with(make_grid({1, 1}, {1920, 1080}),
                             {"1.corners=[10, 20, -30, 5, -8, -40, 0, 0]", "1.mesh_points=[3, 2]",
                              "1.mesh=[0, 0, 0, 0, 7, 9, 0, 0, 50, -60, 0, 0]"})
                            .screens[0];
  const Warp warp(screen);
  EXPECT_THAT(warp.to_raster({0, 0}), Pointwise(DoubleNear(1e-9), Pair{10, 20}));
  EXPECT_THAT(warp.to_raster({1920, 0}), Pointwise(DoubleNear(1e-9), Pair{1897, 14}));
  for (const Pair point : {Pair{960, 1080}, Pair{300, 700}, Pair{1919, 1}}) {
    EXPECT_THAT(warp.to_picture(warp.to_raster(point)), Pointwise(DoubleNear(1e-3), point));
  }
  EXPECT_THAT(resampled_mesh(screen, {2, 2}), ElementsAre(0, 0, 7, 9, 0, 0, 0, 0));
}

TEST(Warp, RefusesWhatIsNoPicture) {
  const auto error_in = [](const char* edit) {
    return error_from([&] { static_cast<void>(with(make_grid({1, 1}, {100, 100}), {edit})); });
  };
  EXPECT_THAT(error_in("1.corners=[120, 0, 0, 0, 0, 0, 0, 0]"), HasSubstr("cross over"));
  EXPECT_THAT(error_in("1.crop=[60, 0, 40, 0]"), HasSubstr("leaves nothing"));
  EXPECT_THAT(error_in("1.mesh=[1, 2]"), HasSubstr("has 2 numbers, and its mesh_points need 24"));
}

std::vector<std::string> bound(const Wall& wall, const std::vector<Monitor>& monitors) {
  std::vector<std::string> places;
  for (const Binding& binding : bind_screens(wall, monitors))
    places.push_back(describe(binding, wall.screens[places.size()]));
  return places;
}

Monitor plugged(const char* connector, const char* identity, double rate = 60) {
  return {.name = connector, .identity = identity, .refresh_rate = rate};
}

TEST(Monitors, AScreenFollowsItsDisplayOrElseItsConnector) {
  const Wall wall = with(make_grid({2, 1}, {8, 8}),
                         {"1.monitor=DP-1", "1.monitor_id=A", "2.monitor=DP-2", "2.monitor_id=B"});
  EXPECT_THAT(bound(wall, {plugged("DP-1", "B"), plugged("DP-2", "A")}),
              ElementsAre("on DP-2", "on DP-1"));
  EXPECT_THAT(bound(wall, {plugged("DP-1", "B")}), ElementsAre("waiting for DP-1", "on DP-1"));
  EXPECT_THAT(bound(wall, {plugged("DP-1", "C"), plugged("HDMI-0", "B")}),
              ElementsAre("on DP-1, which is a new display and uncalibrated", "on HDMI-0"));
  const Wall twins = with(wall, {"2.monitor_id=A"});
  EXPECT_THAT(bound(twins, {plugged("DP-2", "A"), plugged("DP-1", "A")}),
              ElementsAre("on DP-1", "on DP-2"));
  EXPECT_THAT(bound(twins, {plugged("DP-2", "A")}), ElementsAre("waiting for DP-1", "on DP-2"));
  const Wall swapped = applied(wall, swap_monitors(wall.screens[0], wall.screens[1]));
  EXPECT_THAT(bound(swapped, {plugged("DP-1", "A"), plugged("DP-2", "B")}),
              ElementsAre("on DP-2", "on DP-1"));
  EXPECT_THAT(describe_mismatched_rates(bind_screens(
                  wall, std::vector{plugged("DP-1", "A", 59.94), plugged("DP-2", "B")})),
              HasSubstr("DP-1 at 59.94 Hz, DP-2 at 60 Hz"));
}

TEST(Examples, OpenAndBake) {
  int count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(Path(MULLION_SOURCE_FOLDER) / "examples")) {
    const Wall wall = Document::open(file.path()).wall();
    EXPECT_EQ(BakedWall(wall).resolutions().size(), wall.screens.size());
    EXPECT_EQ(has_blends(wall), file.path().stem() == "projector-strip");
    ++count;
  }
  EXPECT_EQ(count, 3);
}

}  // namespace
}  // namespace mullion::test
