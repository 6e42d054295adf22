// Playing in time: loops, playlists, transport, sound and live sources.
#include <arpa/inet.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cmath>
#include <ranges>

#include "media/player.h"
#include "media/playlist.h"
#include "media/stills/image_file.h"
#include "media/video/location.h"
#include "support/log.h"
#include "tests/support/clips.h"

namespace mullion::test {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

/// A server on the loopback interface, which the test works by hand.
class Listener {
 public:
  Listener() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket_.get(), general, size) != 0 || ::listen(socket_.get(), 4) != 0)
      throw Error("cannot listen");
    ::getsockname(socket_.get(), general, &size);
    port_ = ntohs(address.sin_port);
  }

  [[nodiscard]] int port() const { return port_; }
  /// None where nobody has called.
  [[nodiscard]] FileHandle accept() const {
    return FileHandle(::accept(socket_.get(), nullptr, nullptr));
  }

 private:
  FileHandle socket_;
  int port_ = 0;
};

class Playback : public ::testing::Test {
 protected:
  [[nodiscard]] std::shared_ptr<Playlist> playlist_of(const std::vector<Path>& names,
                                                      double still_seconds = 2) const {
    PlaylistSettings settings{.still_seconds = still_seconds, .sequence_rate = 25};
    for (const Path& name : names) settings.entries.push_back(folder / name);
    return std::make_shared<Playlist>(settings);
  }

  /// With a clock that stands just before each frame's time.
  Sequencer sequence(const std::vector<Path>& names, const SoundSink& sound = {}) {
    return {playlist_of(names),
            {.options = {.wants_sound = sound != nullptr}},
            [this] { return now; },
            sound};
  }

  Frame next_from(Sequencer& sequencer) {
    Frame frame;
    EXPECT_TRUE(eventually([&] { return sequencer.next(frame); })) << sequencer.problem();
    now = frame.due;
    return frame;
  }

  void write_still(const Path& name, int number) const {
    Image image({16, 2});
    for (int x = 0; x < 32; ++x)
      image.pixels()[static_cast<std::size_t>(x)] =
          (number >> (x % 16 / 2) & 1) != 0 ? rgba8(255, 255, 255) : kOpaque;
    folder.write(name, "");
    write_png(folder / name, image);
  }

  static bool comes_to_show(Player& player, int number) {
    return eventually([&] {
      const auto frame = player.frame_at(Clock::now());
      return frame->item && number_in(*frame) == number;
    });
  }

  ScratchFolder folder;
  double now = 0;
};

TEST_F(Playback, LoopsWithNoGapAndNoRepeat) {
  for (const char* name : {"a.mp4", "a.mkv"}) {
    ffmpeg(folder, fmt::format("{} -f lavfi -i sine=d=0.4 -c:v libx264 {}",
                               numbered_frames("30000/1001", 10), name));
    now = 0;
    Sequencer sequencer = sequence({name});
    for (int tick = 0; tick < 35; ++tick) {
      const Frame frame = next_from(sequencer);
      EXPECT_EQ(number_in(frame), tick % 10);
      EXPECT_EQ(frame.tick, tick);
      EXPECT_NEAR(frame.due, tick * 1001 / 30000.0, 1e-9) << name;
    }
  }
}

TEST_F(Playback, FilmKeepsAnEvenCadenceOnSixtyHertz) {
  ffmpeg(folder, numbered_frames("24", 30) +
                     " -c:v libx264 a.mkv");  // its timestamps are whole milliseconds
  Player player(playlist_of({"a.mkv"}), {});
  ASSERT_TRUE(player.has_started(30s));
  const Instant start =
      Clock::now() + 1h;  // so that the decoder is never late, however slow this machine is
  for (int refresh = 0; refresh < 70; ++refresh) {
    const int expected = refresh * 2 / 5;
    const auto index = [&] { return player.frame_at(start + from_seconds(refresh / 60.0))->index; };
    ASSERT_TRUE(eventually([&] { return index() >= expected; }));
    ASSERT_EQ(index(), expected);
  }
}

TEST_F(Playback, AFolderGoesInNaturalOrderAndSkipsWhatIsBroken) {
  write_still("a.png", 1);
  write_still("B2.png", 2);
  ffmpeg(folder, numbered_frames("4", 2, 3) + " b10.MP4");
  for (const char* junk : {"._a.png", "Thumbs.db", "b3.mov"}) folder.write(junk, "junk");
  static_cast<void>(log::take_recent());
  Sequencer sequencer = sequence({""});
  std::vector<std::pair<int, double>> seen;
  while (seen.size() < 7) {
    const Frame frame = next_from(sequencer);
    seen.emplace_back(number_in(frame), frame.due);
  }
  using P = std::pair<int, double>;
  EXPECT_THAT(seen,
              ElementsAre(P{1, 0}, P{2, 2}, P{3, 4}, P{4, 4.25}, P{1, 4.5}, P{2, 6.5}, P{3, 8.5}));
  EXPECT_THAT(log::take_recent(),
              ElementsAre(::testing::Field(&log::Message::text, HasSubstr("b3.mov"))));
}

TEST_F(Playback, AStillMayComeTwiceInARow) {
  write_still("logo.png", 1);
  write_still("photo.png", 2);
  Sequencer sequencer = sequence({"logo.png", "photo.png", "logo.png"});
  std::vector<int> seen;
  Frame frame;
  ASSERT_TRUE(eventually([&] {
    now += 0.05;
    if (sequencer.next(frame)) seen.push_back(number_in(frame));
    return seen.size() == 4;
  }));
  EXPECT_THAT(seen, ElementsAre(1, 2, 1, 2));
}

TEST_F(Playback, SoundEndsWithItsPicture) {
  ffmpeg(folder, numbered_frames("25", 5) + " -f lavfi -i sine=d=3 -c:v libx264 a.mp4");
  write_still("b.png", 99);
  SoundBuffer buffer;
  Sequencer sequencer = sequence(
      {""}, [&](double time, std::span<const float> samples) { buffer.add(time, samples); });
  while (number_in(next_from(sequencer)) != 99) {
  }
  std::vector<float> heard(std::size_t{2} * kSoundRate);
  buffer.read(0, 1, heard);
  const auto last =
      std::ranges::find_if(heard | std::views::reverse, [](float sample) { return sample != 0; });
  EXPECT_NEAR(static_cast<double>(heard.rend() - last) / 2 / kSoundRate, 0.2, 0.001);
}

TEST_F(Playback, AFolderMayMountLateGrowAndVanish) {
  Player player(playlist_of({"stick"}, 0.05), {.is_patient = true});
  ASSERT_TRUE(player.has_started(30s));
  EXPECT_EQ(*player.frame_at(Clock::now())->image.row(0), kOpaque);
  write_still("new/1.png", 1);
  std::filesystem::rename(folder / "new", folder / "stick");
  EXPECT_TRUE(comes_to_show(player, 1));
  write_still("stick/2.png", 2);
  EXPECT_TRUE(comes_to_show(player, 2));

  std::filesystem::rename(folder / "stick", folder / "away");
  EXPECT_TRUE(eventually(
      [&] { return player.frame_at(Clock::now()) && !player.status().problem.empty(); }));
  EXPECT_NE(number_in(*player.frame_at(Clock::now())), 0);
  write_still("away/3.png", 3);
  std::filesystem::rename(folder / "away", folder / "stick");
  EXPECT_TRUE(comes_to_show(player, 3));
}

TEST_F(Playback, ALoneStillIsReadAgainOnlyWhenItChanges) {
  write_still("a.png", 1);
  Sequencer sequencer = sequence({"a.png"});
  next_from(sequencer);
  Frame frame;
  for (now = 0; now < 20; now += 1) EXPECT_FALSE(sequencer.next(frame));
  write_still("a.png", 255);
  EXPECT_TRUE(eventually([&] { return now += 0.1, sequencer.next(frame); }));
  EXPECT_EQ(number_in(frame), 255);
}

TEST_F(Playback, PausesStepsSeeksAndSkips) {
  ffmpeg(folder, numbered_frames("25", 100) + " -c:v libx264 a.mp4");
  write_still("b.png", 200);
  Player player(playlist_of({"a.mp4", "b.png"}), {});
  player.set_paused(true);
  ASSERT_TRUE(comes_to_show(player, 0));
  player.seek(2);
  ASSERT_TRUE(comes_to_show(player, 50));
  EXPECT_NEAR(player.status().seconds, 2, 1e-9);
  player.step(-1);
  ASSERT_TRUE(comes_to_show(player, 49));
  player.step(1);
  ASSERT_TRUE(comes_to_show(player, 50));
  player.skip(1);
  ASSERT_TRUE(comes_to_show(player, 200));
  player.skip(-1);
  ASSERT_TRUE(comes_to_show(player, 0));
  player.set_paused(false);
  EXPECT_TRUE(eventually([&] { return player.frame_at(Clock::now())->index > 3; }));
}

TEST_F(Playback, HasItsPlaceBeforeTheOutputAsksForAFrame) {
  ffmpeg(folder, numbered_frames("25", 100) + " -c:v libx264 a.mp4");
  const auto clock = std::make_shared<ShowClock>();
  Player cued(
      playlist_of({"a.mp4"}),
      {.cue = Cue{.seconds = 3, .at = clock->now(), .is_paused = true}, .show_clock = clock});
  ASSERT_TRUE(cued.has_started(30s));
  EXPECT_NEAR(cued.status().seconds, 3, 1e-9);

  Player player(playlist_of({"a.mp4"}), {});
  player.set_paused(true);
  ASSERT_TRUE(player.has_started(30s));
  ASSERT_NE(player.status().item, nullptr);
  player.seek(2);
  EXPECT_TRUE(comes_to_show(player, 50));
}

TEST_F(Playback, SkipsAndSeeksAddUpHoweverFastTheyCome) {
  for (const char* name : {"a.png", "b.png", "d.png"}) write_still(name, 200);
  ffmpeg(folder, numbered_frames("25", 100) + " -c:v libx264 c.mp4");
  Player player(playlist_of({""}), {});
  player.set_paused(true);
  ASSERT_TRUE(comes_to_show(player, 200));
  for (const int direction : {1, 1, 1, -1}) player.skip(direction);
  player.seek(2);
  ASSERT_TRUE(comes_to_show(player, 50));
  player.seek(1);
  EXPECT_TRUE(comes_to_show(player, 25));
}

TEST_F(Playback, FiveHundredClipChangesLeaveMemoryAndFilesFlat) {
  ffmpeg(folder, numbered_frames("25", 2) + " -f lavfi -i sine=d=0.08 -c:v libx264 a.mp4");
  ffmpeg(folder, numbered_frames("25", 2) + " -c:v libvpx-vp9 b.webm");
  write_still("c.png", 1);
  Sequencer sequencer = sequence({""}, [](double, std::span<const float>) {});
  // Each is taken at the same point of the list, when the clip that was opened ahead is in use.
  const auto usage_after = [&](int changes) {
    Frame frame;
    while (changes > 0) {
      if (!sequencer.next(frame)) continue;
      now = frame.due;
      changes -= frame.index == 0 ? 1 : 0;
    }
    const auto heap = ::mallinfo2();
    return std::pair(heap.uordblks + heap.hblkhd,
                     std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
  };
  const auto before = usage_after(30);
  const auto after = usage_after(501);
  EXPECT_LT(after.first, before.first + 200'000);
  EXPECT_EQ(after.second, before.second);
}

TEST_F(Playback, SoundLiesOnTheTimelineWithItsPictureThroughALoop) {
  // One second of picture, and a beep that starts half way.
  ffmpeg(folder, numbered_frames("25", 25) +
                     " -f lavfi -i aevalsrc=gte(t\\,0.5)*lt(t\\,0.6)*0.5*sin(6283*t):d=1:s=44100 "
                     "-c:v libx264 -c:a aac a.mp4");
  SoundBuffer buffer;
  Sequencer sequencer = sequence(
      {"a.mp4"}, [&](double time, std::span<const float> samples) { buffer.add(time, samples); });
  while (now < 2.5) next_from(sequencer);
  std::vector<float> heard(std::size_t{2} * 2 * kSoundRate);
  buffer.read(0, 1, heard);
  for (const int second : {0, 1}) {
    const auto onset = std::find_if(heard.begin() + std::ptrdiff_t{2} * second * kSoundRate,
                                    heard.end(), [](float sample) { return sample > 0.15F; });
    EXPECT_NEAR(static_cast<double>(onset - heard.begin()) / 2 / kSoundRate, second + 0.5, 0.003);
  }
}

TEST(Sound, StaysInStepForAnHourOnACardThatRunsOffItsRate) {
  for (const double error : {-500e-6, 500e-6}) {
    SoundBuffer buffer;
    // Each sample is its own time, so what is heard says how far off it is.
    std::vector<float> second(std::size_t{2} * kSoundRate);
    std::vector<float> period(std::size_t{2} * 1024);
    double worst = 0;
    int written = 0;
    float previous = 0;
    for (int count = 0; count < 3600 * kSoundRate / 1024; ++count) {
      const double time = count * 1024 / (kSoundRate * (1 + error));
      for (; written < time + 1; ++written) {
        for (std::size_t index = 0; index < second.size(); ++index)
          second[index] = static_cast<float>(written + static_cast<double>(index) / 2 / kSoundRate);
        buffer.add(written, second);
      }
      buffer.read(time + 0.01 * std::sin(count), 1, period);  // cards ask unevenly
      worst = std::max(worst, std::abs(period.front() - time));
      ASSERT_NEAR(period.front(), previous, 0.002) << "a jump at " << time;
      previous = period.back();
    }
    EXPECT_LT(worst, 0.005);
  }
}

TEST_F(Playback, AFileNeverOpensTheNetwork) {
  const Listener listener;
  const std::string url = fmt::format("http://127.0.0.1:{}/a.ts", listener.port());
  const std::string list =
      fmt::format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n", url);
  for (const Path& path : {folder.write("a.m3u8", list), folder.write("b.mp4", list),
                           folder.write("c.mp4", "ffconcat version 1.0\nfile " + url), Path(url)}) {
    EXPECT_NE(error_from([&] { static_cast<void>(first_frame_of(path)); }), "no error");
  }
  EXPECT_FALSE(listener.accept());
  EXPECT_THAT(error_from([&] {
                static_cast<void>(with(make_grid({1, 1}, {8, 8}), {"wall.playlist=" + url}));
              }),
              HasSubstr("no URLs"));
}

TEST_F(Playback, AStreamHoldsItsLastFrameAndReconnects) {
  ffmpeg(folder, numbered_frames("25", 3, 10) + " first.y4m");
  ffmpeg(folder, numbered_frames("25", 3, 20) + " second.y4m");
  const Listener listener;
  Player player(
      make_live_programme(Location::of(fmt::format("tcp://127.0.0.1:{}", listener.port()))),
      {.is_patient = true});
  for (const auto& [name, last] : {std::pair{"first.y4m", 12}, {"second.y4m", 22}}) {
    FileHandle connection;
    ASSERT_TRUE(eventually([&] { return static_cast<bool>(connection = listener.accept()); }));
    if (last == 22) {
      EXPECT_EQ(number_in(*player.frame_at(Clock::now())), 12);
    }
    const std::string bytes = folder.read(name);
    ASSERT_EQ(connection.write(bytes), bytes.size());
    connection = FileHandle();
    EXPECT_TRUE(comes_to_show(player, last));
  }
}

TEST_F(Playback, APipeShowsEachFrameAsItComesAndAStallDoesNotBlockTheEnd) {
  ffmpeg(folder, numbered_frames("25", 1, 7) + " one.y4m");
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  const FileHandle pipe(::open((folder / "pipe").c_str(), O_RDWR));
  Player player(make_live_programme(Location::of(folder / "pipe")), {});
  const std::string bytes = folder.read("one.y4m");
  ASSERT_EQ(pipe.write(bytes), bytes.size());
  EXPECT_TRUE(comes_to_show(player, 7));
  EXPECT_TRUE(eventually([&] { return player.wind_down(); }));
}

TEST(Location, NeverShowsAPassword) {
  EXPECT_EQ(Location::of("rtsp://admin:p@ss@camera/live?token=1").shown(), "rtsp://camera/...");
  EXPECT_EQ(Location::of("http://camera/live?user=a@b&token=1").shown(), "http://...");
}

}  // namespace
}  // namespace mullion::test
