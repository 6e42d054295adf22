// The real program, from the command line, with no display.
#include <csignal>

#include "media/stills/image_file.h"
#include "telemetry/log_reader.h"
#include "tests/support/clips.h"
#include "tests/support/reference.h"

namespace mullion::test {
namespace {

class CommandLine : public ::testing::Test {
 protected:
  int run(const Arguments& arguments) {
    Process program(mullion_with(arguments), folder.path(), {"DISPLAY=", "WAYLAND_DISPLAY=none"});
    const int status = program.wait();
    output = program.output();
    return status;
  }

  ScratchFolder folder;
  std::string output;
};

TEST_F(CommandLine, RenderWritesEachScreensSignal) {
  const Image content = noise_image({50, 30}, 1);
  write_png(folder / "Größe 1.png", content);
  ASSERT_EQ(
      run({"render", "--set", "2.gain=[1,0.9,0.8]", "Größe 1.png", "--grid", "2x1", "--screen-size",
           "40x24", "--set", "all.blur=2", "--set", "1.name=展厅", "--out", "new/out"}),
      0)
      << output;
  const Wall wall = with(make_grid({2, 1}, {40, 24}), {"2.gain=[1,0.9,0.8]", "all.blur=2"});
  EXPECT_EQ(Reference(content, wall, 0).check(read_image(folder / "new/out/展厅.png")), "");
  EXPECT_EQ(Reference(content, wall, 1).check(read_image(folder / "new/out/2.png")), "");
}

TEST_F(CommandLine, RenderPicksAFrameOfAFolderAndSparesItsInput) {
  write_png(folder / "1.png", flat_image({4, 4}, rgba8(10, 0, 0)));
  write_png(folder / "2.png", flat_image({4, 4}, rgba8(20, 0, 0)));
  ASSERT_EQ(run({"render", ".", "--frame", "1", "--screen-size", "4x4", "--out", "out"}), 0)
      << output;
  EXPECT_EQ(*read_image(folder / "out/3.png").row(0), rgba8(20, 0, 0));
  EXPECT_EQ(run({"render", ".", "--frame", "2", "--out", "out"}), 1);
  EXPECT_THAT(output, HasSubstr("has no frame 2"));
  EXPECT_EQ(run({"render", "2.png", "--out", "."}), 1);
  EXPECT_EQ(run({"render", ".", "--out", "."}), 1);
  EXPECT_EQ(read_image(folder / "2.png").size(), (Size{4, 4}));
}

TEST_F(CommandLine, RenderGivesTheVeryFrameOfAClip) {
  ffmpeg(folder, numbered_frames("25", 40) + " -c:v libx264 -g 12 a.mp4");
  ASSERT_EQ(run({"render", "a.mp4", "--frame", "29", "--grid", "1x1", "--screen-size", "256x144",
                 "--out", "out"}),
            0)
      << output;
  EXPECT_EQ(number_in(frame_of(read_image(folder / "out/1.png"))), 29);
  EXPECT_EQ(run({"render", "a.mp4", "--frame", "40", "--out", "out"}), 1);
  EXPECT_THAT(output, HasSubstr("a.mp4: it has no frame 40"));
}

TEST_F(CommandLine, AWallsPlaylistPlaysWithSoundFromAnyFolder) {
  folder.write("show/wall.toml",
               "[wall]\nplaylist = [\"a.mp4\", \"gone.mp4\"]\n[[screen]]\nresolution = [64, 36]\n");
  ffmpeg(folder, numbered_frames("30", 90) + " -f lavfi -i sine=d=3 -c:v libx264 show/a.mp4");
  // SDL's stand-in for a sound card writes what it is given to a file.
  Process program(mullion_with({"--wall", "show/wall.toml", "--headless", "--log", "run.csv"}),
                  folder.path(), {"SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE=sound.raw"});
  EXPECT_TRUE(eventually([&] {
    return is_present(folder / "sound.raw") &&
           folder.read("sound.raw").find_first_not_of('\0') != std::string::npos;
  })) << program.output();
  EXPECT_TRUE(eventually(
      [&] { return program.output().contains("gone.mp4: no such file or folder; skipped"); }));
  EXPECT_EQ(run({"check", "show/wall.toml"}), 1);
  EXPECT_THAT(output, HasSubstr("gone.mp4"));
}

TEST_F(CommandLine, PlaysStandardInputAndNeedsNoSoundDevice) {
  ffmpeg(folder,
         numbered_frames("30", 9) + " -f lavfi -i sine=d=0.3 -c:v rawvideo -c:a pcm_s16le a.nut");
  Process program({"sh", "-c", "cat a.nut | exec $0 - --headless --frames 60 --log run.csv",
                   mullion_with({})[0]},
                  folder.path(), {"SDL_AUDIODRIVER=none"});
  EXPECT_EQ(program.wait(), 0) << program.output();
  EXPECT_THAT(folder.read("run.csv"),
              ::testing::ContainsRegex(",59,8,(cpu|cuda),"));  // the last frame stays
}

TEST_F(CommandLine, AHeadlessRunLogsEveryFrameForAReport) {
  for (const char* blur : {"all.blur=0", "all.blur=3"}) {
    ASSERT_EQ(run({"pattern:bars", "--headless", "--uncapped", "--frames", "50", "--screen-size",
                   "64x32", "--set", blur, "--log", "run.csv"}),
              0)
        << output;
    EXPECT_THAT(output, HasSubstr("average fps"));
  }
  EXPECT_EQ(read_log(folder / "run-2.csv").frames.size(), 50U);
  const mullion::Setup setup = read_setup(folder / "run-2.csv.json").at_start;
  EXPECT_EQ(setup.at("content"), "pattern:bars");
  EXPECT_EQ(setup.at("pacing"), "uncapped");
  ASSERT_EQ(run({"report", "run.csv", "run-2.csv", "--html", "page.html"}), 0) << output;
  EXPECT_THAT(output, HasSubstr("run.csv has the default, and run-2.csv has 1.blur=3; 2.blur=3"));
  EXPECT_THAT(folder.read("page.html"), HasSubstr("<svg"));
}

TEST_F(CommandLine, AFullDiskDoesNotStopThePicture) {
  EXPECT_EQ(run({"--headless", "--frames", "40", "--screen-size", "8x8", "--log", "/dev/full"}), 1);
  EXPECT_THAT(output, HasSubstr("No space left on device"));
  EXPECT_THAT(output, HasSubstr("lacks 40"));
}

TEST_F(CommandLine, AnInterruptClosesTheLog) {
  Process program(mullion_with({"--headless", "--screen-size", "8x8", "--log", "run.csv"}),
                  folder.path());
  ASSERT_TRUE(eventually([&] { return is_present(folder / "run.csv.json"); }));
  program.signal(SIGINT);
  EXPECT_EQ(program.wait(), 0);
  EXPECT_THAT(program.output(), HasSubstr(fmt::format("Recorded {} frames",
                                                      read_log(folder / "run.csv").frames.size())));
}

TEST_F(CommandLine, FailuresAreOneAndWrongUsageIsTwo) {
  folder.write("bad.toml", "[[screen]]\nresolution = [8, 8]\nblurr = 1\n");
  folder.write("bad.png", "not a picture");
  const std::vector<std::tuple<Arguments, int, std::string>> cases{
      {{"--help"}, 0, "--screen-size"},
      {{"check"}, 0, "CUDA"},
      {{"check", "bad.toml"}, 1, "bad.toml:3: unknown key \"blurr\"; the nearest is \"blur\""},
      {{"--headless", "bad.png"}, 1, "bad.png: the image is broken"},
      {{"--headless", "absent.png"}, 1, "absent.png: no such file"},
      {{"--headless", "--log", "absent/run.csv"}, 1, "cannot record to absent/run.csv"},
      {{}, 1, "no display"},
      {{"--grid", "2by2"}, 2, "--grid takes two whole numbers"},
      {{"--grid", "9x9"}, 2, "at most 64 screens"},
      {{"--screen-size", "20000x2"}, 2, "at most 16384 pixels a side"},
      {{"--grid", "2x2", "--wall", "bad.toml"}, 2, "excludes"},
      {{"--set", "5.blur=1"}, 2, "no screen is named \"5\""},
      {{"--set", "all.blur=nan"}, 2, "blur must be a number from 0 to 21"},
      {{"--set", "blur"}, 2, "expected SCREEN.KEY=VALUE"},
      {{"--frames", "0"}, 2, "takes a whole number from 1"},
      {{"--backend", "metal"}, 2, "metal"},
      {{"pattern:plaid"}, 2, "near-black"},
      {{"bad.toml"}, 2, "--wall bad.toml"},
      {{"render", "bad.png"}, 2, "--out"},
      {{"--grid", "1x1", "check"}, 2, "the subcommand comes first"},
  };
  for (const auto& [arguments, status, message] : cases) {
    EXPECT_EQ(run(arguments), status) << output;
    EXPECT_THAT(output, HasSubstr(message));
  }
}

TEST_F(CommandLine, AskingForCudaFailsExactlyWhereItCannotRun) {
  EXPECT_EQ(run({"--headless", "--frames", "2", "--backend", "cuda"}),
            cuda_problem().empty() ? 0 : 1);
  EXPECT_THAT(output, HasSubstr(cuda_problem().empty() ? "using CUDA" : cuda_problem()));
}

}  // namespace
}  // namespace mullion::test
