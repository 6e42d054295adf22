// What a node is made of, each part by itself and in this process.
#include "display/monitor_binding.h"
#include "media/player.h"
#include "nodes/network_clock.h"
#include "nodes/own_copy.h"
#include "tests/support/clips.h"

namespace mullion::test {
namespace {

using namespace std::chrono_literals;

/// In seconds after a cue for the first item, for a player that starts 15 seconds late.
double start_of_item(const PlaylistSettings& settings, const std::string& name) {
  const auto clock = std::make_shared<ShowClock>();
  const Cue cue{.at = clock->now() - 15s};
  Player player(std::make_shared<Playlist>(settings), {.cue = cue, .show_clock = clock});
  EXPECT_TRUE(eventually([&] {
    const auto frame = player.frame_at(Clock::now());
    return frame->item && frame->item->name == name;
  }));
  return -player.cue_for(cue.at).value_or(Cue{}).seconds;
}

TEST(Cue, ItemsLieAlikeOnANodeThatIsLateOrLacksOne) {
  const ScratchFolder folder;
  ffmpeg(folder, numbered_frames("25", 100) + " -c:v libx264 1.mp4");
  ffmpeg(folder, numbered_frames("25", 1000) + " -c:v libx264 4.mp4");
  for (const char* name : {"2.mp4", "3.mp4"})
    std::filesystem::copy(folder / "1.mp4", folder / name);
  PlaylistSettings settings{{folder.path()}, 8, 25};
  EXPECT_NEAR(start_of_item(settings, "4.mp4"), 12, 1e-6);
  std::filesystem::remove(folder / "2.mp4");
  settings.blanks[folder / "2.mp4"] = 4;
  EXPECT_NEAR(start_of_item(settings, "4.mp4"), 12, 1e-6);
}

TEST(Cue, ASeekThatOutlastsItsCueIsMadeUpWithoutWaitingForAKeyFrame) {
  const ScratchFolder folder;
  ffmpeg(folder, numbered_frames("25", 500) + " -c:v libx264 -g 250 -sc_threshold 0 a.mp4");
  int readings = 0;
  const auto clock = [&readings] { return readings++ == 0 ? -0.5 : 2.0; };  // the seek takes 2.5 s
  Sequencer sequencer(std::make_shared<Playlist>(PlaylistSettings{{folder / "a.mp4"}, 8, 25}),
                      {.cue = Cue{.seconds = 3}}, clock, {});
  Frame frame;
  for (int count = 0; count < 3; ++count) {
    ASSERT_TRUE(sequencer.next(frame));
    EXPECT_NEAR(frame.time, 5, 0.4);
  }
}

TEST(OwnCopy, KeepsALeaderToTheWallsFolderAndItsOwnFiles) {
  const ScratchFolder folder;
  const Document document = Document::open(folder.write(
      "show/wall.toml", "[wall]\nplaylist = ['/srv/a.mp4']\n[[screen]]\nresolution = [8, 8]\n"));
  const nodes::OwnCopy own(document, Content{.paths = {"/media/b.mp4"}});
  EXPECT_EQ(own.path_for("films/c.mp4"), folder / "show/films/c.mp4");
  EXPECT_EQ(own.path_for("/srv/a.mp4"), "/srv/a.mp4");
  EXPECT_EQ(own.path_for("/mnt/leader/b.mp4"), "/media/b.mp4");
  for (const char* outside : {"../private.png", "films/../../private.png", "/srv/private.png"})
    EXPECT_EQ(own.path_for(outside), folder / "show/private.png") << outside;
}

TEST(NodeMonitors, AreEachNodesOwnAndAreSwappedWithTheirNode) {
  const Wall wall = with(make_grid({2, 1}, {8, 8}), {"all.monitor=DP-1", "1.node=a", "2.node=b"});
  const std::vector<Monitor> monitors{{.name = "DP-1"}};
  const Wall swapped = applied(wall, swap_monitors(wall.screens[0], wall.screens[1]));
  const auto bindings = bind_screens(swapped, monitors, screens_elsewhere(swapped, "a"));
  EXPECT_EQ(bindings[0].state, Binding::State::kElsewhere);
  EXPECT_EQ(bindings[1].state, Binding::State::kFound);
}

TEST(ShowClock, SlewsASmallErrorAwayAndJumpsOverALargeOne) {
  ShowClock clock;
  clock.set_offset(0ms);
  EXPECT_FALSE(nodes::steer(clock, -30ms, 50ms, 0.02));
  EXPECT_EQ(clock.offset(), -1ms);
  EXPECT_FALSE(nodes::steer(clock, -30ms, 10s, 0.02));
  EXPECT_EQ(clock.offset(), -30ms);
  EXPECT_TRUE(nodes::steer(clock, 2s, 50ms, 0.02));
  EXPECT_EQ(clock.offset(), 2s);
}

}  // namespace
}  // namespace mullion::test
