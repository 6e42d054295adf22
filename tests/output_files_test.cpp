// Commands replace their own earlier output, and no other file.
#include "media/collect.h"
#include "media/stills/image_file.h"
#include "tests/support/clips.h"
#include "tests/support/displays.h"

namespace mullion::test {
namespace {

namespace fs = std::filesystem;

class OutputFiles : public ::testing::Test {
 protected:
  int run_mullion(const Arguments& arguments, Arguments environment = {}) {
    environment.insert(environment.begin(),
                       {"DISPLAY=", "XDG_CONFIG_HOME=" + directory.path().string()});
    Process program(mullion_with(arguments), directory.path(), environment);
    const int exit_status = program.wait();
    output = program.output();
    return exit_status;
  }

  void expect_refusal(const Arguments& arguments, const Path& name, const std::string& contents) {
    directory.write(name, contents);
    EXPECT_EQ(run_mullion(arguments), 1) << output;
    EXPECT_THAT(output, HasSubstr(name.string() + " exists, and Mullion did not write it"));
    EXPECT_EQ(directory.read(name), contents);
  }

  ScratchFolder directory;
  Path readings = directory.write("a.csv", TrueDisplay().as_csv(2));
  Path wall_file =
      directory.write("wall.toml",
                      "[[screen]]\nresolution = [16, 8]\nnode = 'a'\nmeasurements = 'a.csv'\n"
                      "[[screen]]\nresolution = [16, 8]\nnode = 'b'\n");
  std::string output;
};

TEST_F(OutputFiles, ReplacesOnlyUneditedOutput) {
  ASSERT_EQ(run_mullion({"--headless", "--wall", "wall.toml", "--frames", "9", "--log", "a.log"}),
            0);
  const std::vector<std::pair<Arguments, Path>> commands{
      {{"render", "pattern:bars", "--wall", "wall.toml", "--out", "out"}, "out/2.png"},
      {{"export", "--wall", "wall.toml", "--size", "3", "--out", "out"}, "out/2.cube"},
      {{"report", "a.log", "--html", "report.html"}, "report.html"},
      {{"match", "wall.toml", "--html", "match.html"}, "match.html"},
      {{"autostart", "--wall", "wall.toml"}, "systemd/user/mullion.service"},
      {{"autostart", "--wall", "wall.toml", "--node", "a"}, "autostart/mullion-a.desktop"}};
  for (const auto& [arguments, name] : commands) {
    expect_refusal(arguments, name, "the user's own file");
    fs::remove(directory / name);
    for (int run = 0; run < 2; ++run) ASSERT_EQ(run_mullion(arguments), 0) << output;
    std::string edited = directory.read(name);
    expect_refusal(arguments, name, edited + "\n");
    ++edited[edited.size() - 20];
    expect_refusal(arguments, name, edited);
  }
}

TEST_F(OutputFiles, RefusalWritesNoOtherOutput) {
  expect_refusal({"render", "pattern:bars", "--wall", "wall.toml", "--out", "out"}, "out/2.png",
                 "x");
  EXPECT_FALSE(is_present(directory / "out/1.png"));
  const std::string wall_text = directory.read("wall.toml");
  expect_refusal({"match", "wall.toml", "--html", "wall.toml"}, "wall.toml", wall_text);
}

TEST_F(OutputFiles, MissingDirectoryDoesNotHideExistingFile) {
  const std::string wall_text = directory.read("wall.toml");
  directory.write("out/1.cube", "the user's own file");
  EXPECT_EQ(run_mullion({"match", "wall.toml", "--html", "absent/../wall.toml"}), 1);
  EXPECT_EQ(run_mullion({"export", "--wall", "wall.toml", "--out", "out/absent/.."}), 1);
  EXPECT_EQ(run_mullion({"collect", "wall.toml", "--out", "out/absent/.."}), 1);
  EXPECT_EQ(directory.read("wall.toml"), wall_text);
  EXPECT_EQ(directory.read("out/1.cube"), "the user's own file");
}

TEST_F(OutputFiles, ReplacesUnsignedOutputOfFirstRelease) {
  directory.write("out/1.cube", "TITLE \"Mullion screen 1\"\nLUT_3D_SIZE 2\n");
  EXPECT_EQ(run_mullion({"export", "--wall", "wall.toml", "--size", "3", "--out", "out"}), 0);
  directory.write("match.html",
                  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta "
                  "name=\"viewport\" content=\"width=device-width\">\n<title>Mullion: Match");
  EXPECT_EQ(run_mullion({"match", "wall.toml", "--html", "match.html"}), 0) << output;
}

TEST_F(OutputFiles, SignedPngPassesCrcCheck) {
  const Image image = noise_image({16, 8}, 1);
  write_png(directory / "signed.png", image);
  ffmpeg(directory, "-xerror -err_detect crccheck+explode -i signed.png copy.bmp");
  EXPECT_EQ(largest_difference(read_image(directory / "copy.bmp"), image), 0);
}

TEST_F(OutputFiles, RenderSparesOwnOutputThatItReads) {
  ASSERT_EQ(run_mullion({"render", "pattern:bars", "--wall", "wall.toml", "--out", "shots"}), 0);
  const std::string first_frame = directory.read("shots/1.png");
  fs::create_directory_symlink("shots", directory / "link");
  directory.write("list.ffconcat", "ffconcat version 1.0\nfile shots/1.png\n");
  for (const Arguments& input : {Arguments{"shots/%d.png"},
                                 {"shots"},
                                 {"link/2.png"},
                                 {"list.ffconcat"},
                                 {"pattern:white", "--set", "2.mask=shots/1.png"}}) {
    Arguments arguments{"render", "--wall", "wall.toml", "--out", "shots"};
    arguments.insert(arguments.end(), input.begin(), input.end());
    EXPECT_EQ(run_mullion(arguments), 1) << input.front();
    EXPECT_EQ(directory.read("shots/1.png"), first_frame);
  }
}

using LoginUnits = OutputFiles;

TEST_F(LoginUnits, EachNodeKeepsUnitAndDisplay) {
  const auto start_node = [&](const char* node, const std::string& display) {
    return run_mullion({"autostart", "--wall", "wall.toml", "--node", node},
                       {"DISPLAY=" + display});
  };
  ASSERT_EQ(start_node("a", ":0"), 0);
  ASSERT_EQ(start_node("b", ":0.1"), 0);
  ASSERT_EQ(start_node("b", "localhost:10.0"), 0);  // over SSH
  EXPECT_THAT(directory.read("systemd/user/mullion-a.service"),
              HasSubstr("\"--node\" \"a\"\nEnvironment=DISPLAY=:0\n"));
  EXPECT_THAT(directory.read("systemd/user/mullion-b.service"),
              HasSubstr("\"--node\" \"b\"\nEnvironment=DISPLAY=:0.1\n"));
  EXPECT_THAT(directory.read("autostart/mullion-b.desktop"),
              HasSubstr("restart mullion-b.service"));

  EXPECT_EQ(start_node("typo", ":1"), 1);
  ASSERT_EQ(run_mullion({"autostart", "--wall", "wall.toml", "--node", "$(x) ../y", "--lead", "0"}),
            0);
  ASSERT_EQ(run_mullion({"autostart", "--off", "--node", "a"}), 0);
  EXPECT_THAT(output, ::testing::ContainsRegex("login: mullion-[0-9a-f]+, mullion-[0-9a-f]+\n"));
  ASSERT_EQ(run_mullion({"autostart", "--off"}), 0);
  EXPECT_TRUE(fs::is_empty(directory / "autostart") && fs::is_empty(directory / "systemd/user"));
}

TEST_F(LoginUnits, NodeLeavesUnitOfFirstRelease) {
  directory.write("systemd/user/mullion.service", R"([Unit]
Description=Mullion video wall
Documentation=man:mullion(1)
PartOf=graphical-session.target
After=graphical-session.target
# No one is watching, so it never gives up.
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart="/usr/bin/mullion" "--show" "--wall" "/wall.toml" "--node" "a"
# A card newer than the build compiles the kernels at its first start.
TimeoutStartSec=300
TimeoutStopSec=15
WatchdogSec=20
Restart=on-failure
RestartSec=3

[Install]
WantedBy=graphical-session.target
)");
  ASSERT_EQ(run_mullion({"autostart", "--wall", "wall.toml", "--node", "b"}), 0);
  EXPECT_TRUE(is_present(directory / "systemd/user/mullion.service"));
  ASSERT_EQ(run_mullion({"autostart", "--wall", "wall.toml", "--node", "a"}), 0);
  EXPECT_FALSE(is_present(directory / "systemd/user/mullion.service"));
}

TEST_F(LoginUnits, OffKeepsFilesOfUser) {
  directory.write("systemd/user/mullion.service", "[Service]\nExecStart=/bin/true\n");
  directory.write("autostart/mullion.desktop",
                  "[Desktop Entry]\nExec=systemctl --user restart mullion.service\n");
  EXPECT_EQ(run_mullion({"autostart", "--off"}), 1);
  EXPECT_TRUE(is_present(directory / "systemd/user/mullion.service"));
  EXPECT_TRUE(is_present(directory / "autostart/mullion.desktop"));
}

class CollectManifest : public ::testing::Test {
 protected:
  [[nodiscard]] Document write_wall(std::string_view entry) const {
    return Document::open(directory.write(
        "old/wall.toml",
        fmt::format("[wall]\nplaylist = ['{}']\n[[screen]]\nresolution = [8, 8]\n", entry)));
  }

  ScratchFolder directory;
};

TEST_F(CollectManifest, CopyPlaysWithoutOriginals) {
  make_folder(directory / "old/hls");
  ffmpeg(directory, numbered_frames("10", 30) +
                        " -c:v libx264 -g 10 -hls_time 1 -hls_list_size 0 -hls_segment_type fmp4 "
                        "old/hls/v.m3u8");
  ffmpeg(directory, numbered_frames("10", 30) + " -c:v libx264 old/hls/whole.mp4");
  directory.write("old/lists/master.m3u8",
                  "#EXTM3U\r\n#EXT-X-STREAM-INF:BANDWIDTH=1000\r\n../hls/v.m3u8\r\n");
  directory.write("old/list.txt", "ffconcat version 1.0\nfile 'hls/whole.mp4'\n");
  make_folder(directory / "drive");
  fs::create_directory_symlink("drive", directory / "link");
  collect(write_wall("lists/master.m3u8"), directory / "link/hls");
  collect(write_wall("list.txt"), directory / "link/concat");
  fs::remove_all(directory / "old");
  fs::rename(directory / "drive", directory / "moved");
  for (const char* name : {"hls", "concat"}) {
    const Path entry =
        Document::open(directory / "moved" / name / "wall.toml").wall().playlist.at(0);
    ffmpeg(directory,
           fmt::format("-i {} -vf select=eq(n\\,29) -frames:v 1 {}.png", entry.string(), name));
    EXPECT_EQ(number_in(frame_of(read_image(directory / fmt::format("{}.png", name)))), 29);
  }
}

TEST_F(CollectManifest, FailsWhereCopyWouldBeIncomplete) {
  directory.write("old/0.ts", "segment");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"#EXTM3U\n0.ts\nabsent.ts\n", "absent.ts"},
      {"#EXTM3U\n#EXT-X-KEY:METHOD=AES-128,URI=\"absent.key\"\n0.ts\n", "absent.key"},
      {"#EXTM3U\n0.ts\nhttp://example.org/1.ts\n", "which is not a file"},
      {"#EXTM3U\nlist.m3u8\n", "nested more than 8 levels"},
      {"<?xml version=\"1.0\"?>\n<MPD>", "DASH"}};
  for (const auto& [text, cause] : cases) {
    directory.write("old/list.m3u8", text);
    EXPECT_THAT(error_from([&] { collect(write_wall("list.m3u8"), directory / "new"); }),
                HasSubstr(cause));
    EXPECT_FALSE(is_present(directory / "new"));
  }
  make_folder(directory / "old/films");
  fs::create_symlink("unmounted/a.mp4", directory / "old/films/a.mp4");
  EXPECT_THAT(error_from([&] { collect(write_wall("films"), directory / "new/nested"); }),
              HasSubstr("broken symbolic link"));
  EXPECT_FALSE(is_present(directory / "new"));
}

}  // namespace
}  // namespace mullion::test
