// Running unattended: the watchdog, restarts, starting at login, logs and the screensaver.
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>

#include "service/restart_policy.h"
#include "tests/support/desktop.h"

// After GoogleTest, whose names its macros would break.
#include <X11/extensions/scrnsaver.h>

namespace mullion::test {
namespace {

using namespace std::chrono_literals;

/// Systemd's end of sd_notify(3).
class NotifySocket {
 public:
  explicit NotifySocket(const Path& path) {
    sockaddr_un address{AF_UNIX};
    path.native().copy(address.sun_path, sizeof address.sun_path - 1);
    if (::bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      throw Error("cannot bind {}: {}", path.string(), system_reason());
  }

  [[nodiscard]] std::string next() const {
    pollfd waiting{socket_.get(), POLLIN, 0};
    if (::poll(&waiting, 1, 30'000) != 1) return "nothing";
    std::array<char, 256> message{};
    return {message.data(),
            static_cast<std::size_t>(::read(socket_.get(), message.data(), message.size()))};
  }

 private:
  FileHandle socket_{::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
};

TEST(Watchdog, IsFedWhileAStillIsIdleAndItsMonitorIsMissing) {
  const ScratchFolder folder;
  const NotifySocket systemd(folder / "notify");
  Process show(mullion_with({"pattern:grey", "--show", "--grid", "1x1", "--set", "1.monitor=DP-9"}),
               folder.path(),
               {"NOTIFY_SOCKET=" + (folder / "notify").string(), "WATCHDOG_USEC=200000",
                "DISPLAY=" + test_display(), "XDG_STATE_HOME=" + folder.path().string()});
  EXPECT_EQ(systemd.next(), "READY=1");
  for (int beat = 0; beat < 5; ++beat) EXPECT_EQ(systemd.next(), "WATCHDOG=1");
  show.signal(SIGTERM);
  std::string message;
  while ((message = systemd.next()) == "WATCHDOG=1") continue;
  EXPECT_EQ(message, "STOPPING=1");
  EXPECT_EQ(show.wait(), 0);
  EXPECT_THAT(folder.read("mullion/mullion.log"),
              HasSubstr("warning: screen 1 is waiting for DP-9"));
}

TEST(MessageLog, RotatesAtFiveMebibytesAndKeepsThreeOlderFiles) {
  const ScratchFolder folder;
  const std::string full(5 * kMebibyte, '\n');
  folder.write("mullion/mullion.log", full);
  for (const char* age : {"1", "2", "3"})
    folder.write(fmt::format("mullion/mullion.{}.log", age), age);
  Process program(mullion_with({"pattern:grey", "--headless", "--frames", "1", "--log", "run.csv"}),
                  folder.path(), {"XDG_STATE_HOME=" + folder.path().string()});
  ASSERT_EQ(program.wait(), 0);
  EXPECT_THAT(folder.read("mullion/mullion.log"), HasSubstr("Recorded 1 frame"));
  EXPECT_EQ(folder.read("mullion/mullion.1.log").size(), full.size());
  EXPECT_EQ(folder.read("mullion/mullion.3.log"), "2");
  EXPECT_FALSE(is_present(folder / "mullion/mullion.4.log"));
}

/// The seconds until a new process would restart, or `limit`.
int seconds_to_restart(const Path& count_file, RestartPolicy::Sample state, int rate,
                       int limit = 9999) {
  RestartPolicy policy(count_file);
  state.refresh_rate = 60;
  int seconds = 0;
  for (; seconds < limit && !policy.wants_restart(state); ++seconds) {
    state.time += 1s;
    state.frames += rate;
  }
  return seconds;
}

TEST(Restart, ComesOnlyWhenTheCpuCannotKeepUpAndBacksOff) {
  const ScratchFolder folder;
  const Path count = folder / "state/restarts";
  const RestartPolicy::Sample lost{.has_lost_cuda = true};
  EXPECT_EQ(seconds_to_restart(count, {}, 20), 9999);  // it never had CUDA
  EXPECT_EQ(seconds_to_restart(count, {.has_cuda = true}, 20), 9999);
  EXPECT_EQ(seconds_to_restart(count, lost, 59), 9999);
  EXPECT_EQ(seconds_to_restart(count, lost, 20), 10);
  EXPECT_EQ(seconds_to_restart(count, lost, 20), 20);
  EXPECT_EQ(seconds_to_restart(count, {}, 20), 40);  // CUDA did not come back
  for (const int seconds : {80, 160, 320, 640, 1280, 2560, 3600, 3600})
    EXPECT_EQ(seconds_to_restart(count, lost, 0), seconds);
  EXPECT_EQ(seconds_to_restart(count, {.has_cuda = true}, 60, 3601), 3601);
  EXPECT_EQ(seconds_to_restart(count, lost, 20), 10);
}

TEST(Autostart, KeepsAwkwardNamesAsOneWordEach) {
  const ScratchFolder folder;
  const std::string name = "a \"b\" $HOME 100%h\\\n[Service].toml";
  folder.write(name, "[[screen]]\nresolution = [8, 8]\n");
  const auto run = [&](const Arguments& arguments) {
    return Process(mullion_with(arguments), folder.path(),
                   {"XDG_CONFIG_HOME=" + folder.path().string()})
        .wait();
  };
  EXPECT_EQ(run({"autostart", "--wall", "absent.toml"}), 1);
  EXPECT_EQ(run({"autostart", "--wall", name, "absent.mp4"}), 1);
  EXPECT_EQ(run({"autostart", "--wall", name, "--http", "0.0.0.0:80"}), 2);
  EXPECT_FALSE(is_present(folder / "autostart"));
  ASSERT_EQ(run({"autostart", "--wall", name, "--osc", "9000"}), 0);
  EXPECT_THAT(folder.read("systemd/user/mullion.service"),
              HasSubstr(R"(/a \x22b\x22 $$HOME 100%%h\x5c\x0a[Service].toml" "--osc" "9000")"
                        "\n"));
  EXPECT_THAT(folder.read("autostart/mullion.desktop"), HasSubstr("restart mullion.service"));
  ASSERT_EQ(run({"autostart", "--off"}), 0);
  EXPECT_FALSE(is_present(folder / "autostart/mullion.desktop"));
}

TEST(Screensaver, IsHeldOffWhileOutputsAreShown) {
  const ScratchFolder folder;
  const XServer server({"Xvfb", "-screen", "0", "320x240x24"});
  const std::unique_ptr<::Display, decltype(&XCloseDisplay)> display(
      XOpenDisplay(server.name().c_str()), XCloseDisplay);
  const auto saver = [&] {
    XScreenSaverInfo info{};
    XScreenSaverQueryInfo(display.get(), DefaultRootWindow(display.get()), &info);
    return info;
  };
  XSetScreenSaver(display.get(), 1, 0, DefaultBlanking, DefaultExposures);
  ASSERT_TRUE(eventually([&] { return saver().state == ScreenSaverOn; }));
  RunningApp app({"pattern:grey", "--show", "--screen-size", "16x16"}, folder.path(),
                 server.name());
  ASSERT_TRUE(eventually([&] { return saver().state == ScreenSaverOff; }));
  ASSERT_TRUE(eventually([&] { return saver().idle > 2500; }));
  EXPECT_EQ(saver().state, ScreenSaverOff);
  app.process().signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return saver().state == ScreenSaverOn; }));
}

TEST(Completion, OffersEachCommandsOwnOptions) {
  const auto offered = [](const std::string& words, const std::string& previous,
                          const std::string& word) {
    Process shell(
        {"bash", "-c",
         R"(source <("$0" --generate mullion.bash); COMP_WORDS=(mullion $1 "$3"); )"
         R"(COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _mullion mullion "$3" "$2"; echo "${COMPREPLY[*]}")",
         mullion_with({}).front(), words, previous, word},
        "/");
    shell.wait();
    return shell.output();
  };
  EXPECT_EQ(offered("", "mullion", "re"), "render report\n");
  EXPECT_EQ(offered("", "mullion", "--os"), "--osc --osc-allow\n");
  EXPECT_EQ(offered("render", "render", "--o"), "--out\n");
  EXPECT_EQ(offered("--backend", "--backend", "c"), "cuda cpu\n");
}

}  // namespace
}  // namespace mullion::test
