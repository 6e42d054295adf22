// The real program in real windows, driven as a user drives it.
#include <csignal>

#include "media/stills/image_file.h"
#include "telemetry/log_reader.h"
#include "telemetry/statistics.h"
#include "tests/support/clips.h"
#include "tests/support/desktop.h"
#include "tests/support/reference.h"
#include "wall/document.h"

namespace mullion::test {
namespace {

constexpr std::string_view kWall = R"(# Two panels in the foyer
[[screen]]
name = "left"
resolution = [160, 120]

[[screen]]
name = "right"  # the brighter one
resolution = [160, 120]
)";

class Panel : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write("wall.toml", kWall);
    write_png(folder / "noise.png", content);
  }

  [[nodiscard]] Wall saved_wall(const Path& name = "wall.toml") const {
    return Document::open(folder / name).wall();
  }

  /// Empty once that screen's output window shows what the reference allows.
  static std::string fault_on_output(RunningApp& app, const Image& picture, const Wall& wall,
                                     std::size_t screen) {
    const Reference reference(picture, wall, screen);
    std::string fault;
    static_cast<void>(eventually([&] {
      fault = reference.check(app.capture("Mullion output " + wall.screens[screen].name));
      return fault.empty();
    }));
    return fault;
  }

  [[nodiscard]] Path recorded_log() const {
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().extension() == ".csv") return entry.path();
    }
    return "no log was recorded";
  }

  ScratchFolder folder;
  Image content = noise_image({320, 120}, 1);
};

TEST_F(Panel, MovesASliderRecordsALogAndSaves) {
  RunningApp app({"noise.png", "--wall", "wall.toml"}, folder.path());
  app.click("Outputs");
  EXPECT_TRUE(eventually(
      [&] { return largest_difference(content, app.capture("Mullion output right"), 160) == 0; }));

  app.click("Record");
  app.click("Screen right");
  app.drag("Brightness", 0.5, 0.25);
  app.fill_in("Blur value", "1,5");
  app.click("Stop recording");
  app.click("Save");
  ASSERT_TRUE(app.says("Saved"));

  const Wall wall = saved_wall();
  EXPECT_NEAR(wall.screens[1].brightness, 0.45, 0.05);
  EXPECT_EQ(folder.read("wall.toml"),
            fmt::format("{}brightness = {}\nblur = 1.5\n", kWall, wall.screens[1].brightness));
  EXPECT_EQ(fault_on_output(app, content, wall, 1), "");
  EXPECT_TRUE(eventually(
      [&] { return largest_difference(content, app.capture("Mullion output left")) == 0; }));
  const RecordedRun run = read_log(recorded_log());
  EXPECT_GT(summarise(run.frames).stage_ms.back(), 0);  // the outputs were presenting
  EXPECT_THAT(run.setup.value_or(SetupFile{}).changed["wall"], HasSubstr("right.blur=1.5"));

  app.click("Bypass");
  EXPECT_TRUE(eventually(
      [&] { return largest_difference(content, app.capture("Mullion output right"), 160) == 0; }));
  app.point_at("Save");
  app.press("ctrl+q");
  EXPECT_EQ(app.process().wait(), 0);
}

TEST_F(Panel, CopiesNudgesResetsAndUndoes) {
  RunningApp app(
      {"--wall", "wall.toml", "--set", "left.gain=[1, 0.9, 0.8]", "--set", "left.tint=0.5"},
      folder.path());
  app.click("Copy");
  app.click("Screen right");
  app.click("Paste");
  app.click("Tint reset");
  app.press("ctrl+a");
  app.point_at("Gain");
  app.press("shift+Left");
  app.fill_in("Contrast value", "9");
  EXPECT_TRUE(app.says("contrast must be a number from 0.5 to 2, not \"9\""));
  app.drag("Blur", 0, 0.8);
  app.click("Reset");
  app.press("ctrl+z");
  app.press("ctrl+z");
  app.press("ctrl+z");
  app.press("ctrl+shift+z");
  app.press("ctrl+s");
  ASSERT_TRUE(app.says("Saved"));
  EXPECT_EQ(saved_wall(), with(saved_wall("wall.toml.bak"),
                               {"all.gain=[0.988889, 0.89, 0.791111]", "left.tint=0.5"}));
}

TEST_F(Panel, OpensFilesAndKeepsThePictureWhenOneIsBroken) {
  std::filesystem::create_directory(folder / "展厅");
  std::filesystem::rename(folder / "noise.png", folder / "展厅/Größe 1.png");
  folder.write("broken.png", "no picture");
  folder.write("broken.toml", "[[screen]]\nresolutoin = [1, 1]");
  RunningApp app({"--wall", "wall.toml"}, folder.path());
  app.click("Outputs");
  app.click("Open…");
  app.click("展厅");
  app.click("Play folder");
  EXPECT_EQ(fault_on_output(app, content, saved_wall(), 0), "");

  app.click("Open…");
  app.fill_in("Name", "broken.png");
  EXPECT_TRUE(app.says("broken.png: the image is broken"));
  app.click("Open…");
  app.fill_in("Name", "broken.toml");
  app.click("Cancel");
  EXPECT_EQ(fault_on_output(app, content, saved_wall(), 0), "");

  app.click("Showing");
  app.click("Grey");
  app.click("Open…");
  app.fill_in("Name", "absent.png");
  EXPECT_TRUE(app.says("absent.png: no such file"));
  app.settle();
  EXPECT_EQ(fault_on_output(app, flat_image({320, 120}, rgba8(128, 128, 128)), saved_wall(), 1),
            "");
}

TEST_F(Panel, SteersAClipAndEditsThePlaylist) {
  ffmpeg(folder, numbered_frames("10", 201) + " -c:v libx264 film.mp4");
  RunningApp app({"film.mp4", "--wall", "wall.toml", "--set", "right.position=[0, 0]", "--set",
                  "all.resolution=[256, 144]"},
                 folder.path());
  const auto number_on_output = [&] {
    return number_in(frame_of(app.capture("Mullion output left")));
  };
  app.click("Outputs");
  app.click("Play or pause");
  app.click("Seek");
  EXPECT_TRUE(eventually([&] { return std::abs(number_on_output() - 100) <= 1; }));
  const int paused_at = number_on_output();
  app.click("Frame forward");
  EXPECT_TRUE(eventually([&] { return number_on_output() == paused_at + 1; }));

  app.drag("Volume", 1, 0);
  app.click("Playlist");
  app.click("Add…");
  app.fill_in("Name", "noise.png");
  app.click("Move up 2");
  app.fill_in("Stills value", "2,5");
  EXPECT_TRUE(
      eventually([&] { return number_on_output() == paused_at + 1; }));  // it was not restarted
  app.click("Save");
  ASSERT_TRUE(app.says("Saved"));
  EXPECT_THAT(
      folder.read("wall.toml"),
      HasSubstr("playlist = [\"noise.png\", \"film.mp4\"]\nstill_seconds = 2.5\nvolume = 0\n"));
}

TEST_F(Panel, TheLiveToggleWorksInTheMiddleOfAnNvdecClip) {
  MULLION_REQUIRE_CUDA();
  ffmpeg(folder, numbered_frames("10", 250) + " -c:v libx264 film.mp4");
  RunningApp app({"film.mp4", "--grid", "1x1", "--screen-size", "256x144", "--log", "run.csv"},
                 folder.path());
  app.click("Outputs");
  for (int turn = 0; turn < 2; ++turn) {
    app.click("CPU path");
    const int before = number_in(frame_of(app.capture("Mullion output 1")));
    EXPECT_TRUE(eventually(
        [&] { return number_in(frame_of(app.capture("Mullion output 1"))) > before + 2; }));
  }
  EXPECT_EQ(read_setup(folder / "run.csv.json").at_start.at("decoder"), "NVDEC");
  EXPECT_EQ(split_by_backend(read_log(folder / "run.csv").frames).size(), 2U);
}

TEST_F(Panel, ArrangesAWallFromATemplate) {
  RunningApp app({"pattern:grid", "--wall", "wall.toml"}, folder.path());
  app.click("Layout");
  app.click("Template…");
  app.fill_in("Grid 2 value", "1");
  app.fill_in("Pixels 1 value", "320");
  app.fill_in("Pixels 2 value", "240");
  app.fill_in("Diagonal, in 1 value", "50");  // 1016 × 762 mm
  app.fill_in("Bezel, mm 1 value", "10");
  app.click("Make the wall");
  app.click("Add screen");
  app.click("90°");
  app.drag_by("Screen 3", 36, 0);   // from where turning left it, to no edge in particular
  app.drag_by("Screen 3", -64, 0);  // to within reach of the bezel, and short of touching
  app.click("Screen 1");
  app.click("Remove");
  app.click("Save");
  ASSERT_TRUE(app.says("Saved"));
  const Layout layout = lay_out(saved_wall());
  EXPECT_THAT(layout.screens,
              ::testing::ElementsAre(Rect{1026, 0, 1016, 762}, Rect{2052, -127, 762, 1016}));
}

TEST_F(Panel, WarpsByMouseAndKeysWithHandlesOnTheOutput) {
  RunningApp app({"noise.png", "--wall", "wall.toml"}, folder.path());
  app.click("Outputs");
  app.click("Warp");
  app.drag_by("Handle 1", 60, 40);
  app.fill_in("Handle 1 value", "20");
  app.fill_in("Handle 2 value", "10");
  app.point_at("Save");
  app.press("Right");
  app.press("shift+Down");
  EXPECT_TRUE(eventually(
      [&] { return app.capture("Mullion output left").row(12)[20] == rgba8(255, 255, 0); }));
  app.click("Mesh points");
  app.drag_by("Handle 6", 12, 0);
  app.click("Colour");
  app.click("Save");
  ASSERT_TRUE(app.says("Saved"));
  const Screen left = saved_wall().screens[0];
  EXPECT_THAT(left.corners, ::testing::ElementsAre(20.25, 12.5, 0, 0, 0, 0, 0, 0));
  EXPECT_GT(left.mesh.at(10), 1);
  EXPECT_EQ(fault_on_output(app, content, saved_wall(), 0), "");

  app.click("Output");
  app.click("Solo");
  EXPECT_TRUE(eventually([&] {
    return largest_difference(app.capture("Mullion output right"),
                              flat_image({160, 120}, kOpaque)) == 0;
  }));
}

TEST_F(Panel, OutputsHaveTenBitsWhereTheDisplayDoes) {
  const XServer deep({"Xvfb", "-screen", "0", "640x480x30"});
  RunningApp app({"pattern:white", "--wall", "wall.toml", "--show", "--set", "wall.dither=false",
                  "--set", "all.gain=[1, 0.5, 0]"},
                 folder.path(), deep.name());
  // Half of white is sRGB 0.73536, and 752 is no multiple of 1023 / 255.
  EXPECT_TRUE(eventually([&] {
    return (*app.capture("Mullion output left").row(0) & 0x3fffffffU) ==
           (1023U << 20U | 752U << 10U);
  }));
}

TEST_F(Panel, AsksAboutUnsavedWorkBeforeQuitting) {
  RunningApp app({"pattern:black", "--screen-size", "64x64"}, folder.path());
  app.fill_in("Temperature value", "5000");
  app.press("ctrl+q");
  app.click("Cancel");
  app.press("ctrl+q");
  app.click("Save changes");
  app.fill_in("Name", "new");
  EXPECT_EQ(app.process().wait(), 0);
  EXPECT_EQ(saved_wall("new.toml").screens[0].temperature, 5000);
}

TEST_F(Panel, SavesAValueThatIsStillBeingTyped) {
  RunningApp app({"pattern:black", "--wall", "wall.toml"}, folder.path());
  app.click("Temperature value");
  app.xdotool({"type", "5600 K"});
  app.settle();
  app.press("ctrl+s");
  ASSERT_TRUE(app.says("Saved"));
  EXPECT_EQ(saved_wall().screens[0].temperature, 5600);
}

TEST_F(Panel, DrawsLettersFromTheSystemsFonts) {
  // Letters that no font has would all look the same.
  std::vector<Image> labels;
  for (const char* name : {"left.name=展厅", "left.name=左右"}) {
    RunningApp app({"pattern:black", "--wall", "wall.toml", "--set", name}, folder.path());
    app.point_at("Save");
    app.press("ctrl+Down");
    const Image panel = app.capture("Mullion");
    Image& label = labels.emplace_back(Size{320, 24});  // the inspector's heading
    for (int y = 0; y < 24; ++y)
      std::copy_n(panel.row(76 + y) + panel.size().width - 360, 320, label.row(y));
  }
  EXPECT_GT(largest_difference(labels[0], labels[1]), 100);
}

TEST_F(Panel, DimmerAndGroupDragKeepCalibration) {
  RunningApp app({"noise.png", "--wall", "wall.toml", "--set", "right.brightness=0.6"},
                 folder.path());
  app.click("Screen left");
  app.press("ctrl+a");
  app.drag("Brightness", 0.4, 0.2);
  app.click("Show");
  app.drag("Dimmer", 0.98, 0.25);
  app.press("ctrl+s");
  ASSERT_TRUE(app.says("Saved"));
  const Wall wall = saved_wall();
  EXPECT_NEAR(wall.screens[0].brightness, 0.5, 0.1);
  EXPECT_NEAR(wall.screens[1].brightness / wall.screens[0].brightness, 0.6, 1e-4);
  EXPECT_NEAR(wall.dimmer, 0.25, 0.05);
  app.click("Outputs");
  EXPECT_EQ(fault_on_output(app, content, wall, 1), "");
}

TEST_F(Panel, StoresAPresetCollectsAndStartsAtLogin) {
  RunningApp app({"noise.png", "--wall", "wall.toml", "--backend", "cpu"}, folder.path());
  app.fill_in("Temperature value", "5000");
  app.click("Show");
  app.fill_in("New preset", "warm");
  app.press("ctrl+r");
  app.click("Recall");
  app.click("Start at login");
  app.click("Collect…");
  app.click("Collect here");
  ASSERT_TRUE(app.says("Collected into"));
  EXPECT_EQ(saved_wall("wall/wall.toml").screens[0].temperature, 5000);
  EXPECT_THAT(folder.read("systemd/user/mullion.service"),
              HasSubstr(fmt::format(
                  R"("--show" "--wall" "{0}/wall.toml" "--backend" "cpu" "{0}/noise.png")",
                  folder.path().string())));
  app.click("Start at login");
  EXPECT_FALSE(is_present(folder / "autostart/mullion.desktop"));
}

TEST_F(Panel, ShowOpensOnlyTheOutputsAndEscapeEndsIt) {
  RunningApp app({"noise.png", "--wall", "wall.toml", "--show", "--set", "right.rotation=180"},
                 folder.path());
  EXPECT_EQ(fault_on_output(app, content, with(saved_wall(), {"right.rotation=180"}), 1), "");
  EXPECT_EQ(app.xdotool({"search", "--onlyvisible", "--name", "^Mullion$"}), "");
  app.xdotool({"search", "--onlyvisible", "--name", "output left", "windowfocus", "--sync", "key",
               "--window", "0", "Escape"});
  EXPECT_EQ(app.process().wait(), 0);
}

TEST_F(Panel, TheLiveToggleChangesNothingVisible) {
  MULLION_REQUIRE_CUDA();
  MULLION_REQUIRE_CORPUS();
  const Path photograph = corpus() / "images/photos/coffee.png";
  const Image picture = read_image(photograph);
  RunningApp app({photograph.string(), "--wall", "wall.toml", "--set", "all.resolution=[400, 420]"},
                 folder.path());
  app.click("Outputs");
  app.click("Record");
  app.drag("Temperature", 0.5, 0.3);
  app.drag("Blur", 0, 0.4);
  app.click("Save");
  ASSERT_TRUE(app.says("Saved"));
  std::vector<Image> seen;
  for (int turn = 0; turn < 3; ++turn) {
    if (turn == 1) app.click("CPU path");
    if (turn == 2) app.press("c");
    EXPECT_EQ(fault_on_output(app, picture, saved_wall(), 0), "");
    seen.push_back(app.capture("Mullion output left"));
    app.point_at("Save");
  }
  EXPECT_LE(largest_difference(seen[0], seen[1]), 1);
  EXPECT_EQ(largest_difference(seen[0], seen[2]), 0);
  app.click("Stop recording");

  std::vector<BackendKind> backends;
  for (const FrameRecord& frame : read_log(recorded_log()).frames) {
    if (backends.empty() || backends.back() != frame.backend) backends.push_back(frame.backend);
  }
  EXPECT_EQ(backends, (std::vector{BackendKind::kCuda, BackendKind::kCpu, BackendKind::kCuda}));
  app.click("Compare");
  EXPECT_TRUE(app.shows("Comparison result"));
}

}  // namespace
}  // namespace mullion::test
