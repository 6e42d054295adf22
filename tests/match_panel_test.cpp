// Matching in the real panel, with the mouse.
#include <algorithm>
#include <cmath>

#include "tests/support/desktop.h"
#include "tests/support/displays.h"
#include "wall/document.h"
#include "wall/matched.h"

namespace mullion::test {
namespace {

class MatchPanel : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write("wall.toml",
                 "[[screen]]\nresolution = [160, 120]\n[[screen]]\nresolution = [160, 120]\n");
  }

  [[nodiscard]] Wall saved_by(RunningApp& app) const {
    app.press("ctrl+s");
    EXPECT_TRUE(app.says("Saved"));
    return Document::open(folder / "wall.toml").wall();
  }

  static Rgba8 colour_on(RunningApp& app, const std::string& output) {
    const Image shown = app.capture("Mullion output " + output);
    return shown.row(shown.size().height / 2)[shown.size().width / 2];
  }

  ScratchFolder folder;
};

TEST_F(MatchPanel, OneClickMakesTheDemosPanelsOnePicture) {
  RunningApp app({"--set", "all.resolution=[64, 36]"}, folder.path());
  app.click("Showing");
  app.click("Grey");
  app.click("Outputs");
  const auto spread = [&app] {
    const Image first = flat_image({1, 1}, colour_on(app, "1 .simulated."));
    int largest = 0;
    for (const char* other : {"2 .simulated.", "3 .simulated.", "4 .simulated."})
      largest =
          std::max(largest, largest_difference(first, flat_image({1, 1}, colour_on(app, other))));
    return largest;
  };
  EXPECT_TRUE(eventually([&] { return spread() > 15; }));
  app.click("Match them");
  EXPECT_TRUE(app.says("Neighbours differed"));
  EXPECT_TRUE(eventually([&] { return spread() <= 2; }));
}

TEST_F(MatchPanel, TypedReadingsAndAFileAreMatchedAndSaved) {
  folder.write("right.ti3", mismatched_displays()[0].as_ti3());
  RunningApp app({"--wall", "wall.toml", "--set", "1.gain=0.5"}, folder.path());
  app.click("Outputs");
  app.click("Match");
  app.click("Type readings…");
  app.fill_in("black 3 value", "0,2");
  EXPECT_TRUE(eventually([&] { return colour_on(app, "1") == rgba8(255, 0, 0); }));
  EXPECT_EQ(colour_on(app, "2"), kOpaque);
  app.click("red 1 value");
  for (const char* number :
       {".64", ".33", "42", ".3", ".6", "143", ".15", ".06", "15", ".3127", ".329", "200"}) {
    app.xdotool({"type", number});
    app.press("Tab");
  }
  app.click("Done");
  app.click("Screen 2");
  app.click("Choose measurements");
  app.fill_in("Name", "right.ti3");
  app.click("Match screens");
  ASSERT_TRUE(app.says("Neighbours differed")) << app.process().output();
  app.click("Report…");
  app.click("Save as a page…");
  app.click("Save here");
  EXPECT_THAT(folder.read("match.html"), HasSubstr("right.ti3"));
  const Wall wall = saved_by(app);
  EXPECT_TRUE(std::ranges::all_of(wall.screens, is_matched));
  EXPECT_NEAR(wall.matched_white[2], 200, 1);
}

TEST_F(MatchPanel, TheGuideByEyeKeepsGreyWhileBlackIsRaised) {
  RunningApp app({"--wall", "wall.toml"}, folder.path());
  app.click("Match");
  app.click("Match by eye…");
  app.click("This one is the dimmest");
  app.fill_in("Brightness value", "0.8");
  app.click("Next step");
  app.click("Next step");
  app.fill_in("Lift value", "0.02");
  const Wall wall = saved_by(app);
  EXPECT_FALSE(is_calibrated(wall.screens[0]));
  EXPECT_EQ(wall.screens[1].brightness, 0.8);
  EXPECT_NEAR(0.02 + 0.98 * std::pow(0.21586, 1 / wall.screens[1].gamma[1]), 0.21586, 1e-4);
}

TEST_F(MatchPanel, ALutIsReloadedDuringAShow) {
  folder.write("a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 0 0\n");
  RunningApp app({"pattern:white", "--wall", "wall.toml", "--set", "2.lut=a.cube", "--show"},
                 folder.path());
  EXPECT_TRUE(eventually([&] { return colour_on(app, "2") == rgba8(255, 0, 0); }));
  folder.write("a.cube", "LUT_1D_SIZE 2\n0 0 0\n");
  EXPECT_TRUE(app.says("stays in use"));
  EXPECT_EQ(colour_on(app, "2"), rgba8(255, 0, 0));
  folder.write("a.cube", "LUT_1D_SIZE 2\n0 0 0\n0 0 1\n");
  EXPECT_TRUE(eventually([&] { return colour_on(app, "2") == rgba8(0, 0, 255); }));
}

}  // namespace
}  // namespace mullion::test
