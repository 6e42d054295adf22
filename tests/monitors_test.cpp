// The real program on four monitors of an X server with the dummy driver.
#include <algorithm>

#include "media/stills/image_file.h"
#include "tests/support/desktop.h"
#include "wall/document.h"
// Last, since its macros clash with GoogleTest's names.
#include <X11/Xatom.h>
#include <X11/extensions/Xrandr.h>

namespace mullion::test {
namespace {

constexpr Size kMode{1024, 600};

class FourMonitors : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write(
        "xorg.conf",
        "Section \"Device\"\nIdentifier \"d\"\nDriver \"dummy\"\nVideoRam 65536\nEndSection\n"
        "Section \"Screen\"\nIdentifier \"s\"\nDevice \"d\"\nDefaultDepth 24\n"
        "SubSection \"Display\"\nDepth 24\nVirtual 2048 1200\nEndSubSection\nEndSection\n"
        "Section \"ServerFlags\"\nOption \"AutoAddDevices\" \"off\"\nOption \"AutoAddGPU\" "
        "\"off\"\nEndSection\n");
    // The server itself, since the wrapper that Debian puts on the path admits only console users.
    server = std::make_unique<XServer>(
        Arguments{"/usr/lib/xorg/Xorg", "-config", "xorg.conf", "-logfile", "xorg.log"},
        folder.path());
    xrandr({"--newmode", "M", "43.2", "1024", "1040", "1100", "1152", "600", "603", "610", "625"});
    for (int output = 0; output < 4; ++output) {
      xrandr({"--addmode", connector(output), "M"});
      plug(output, static_cast<char>('A' + output));
    }
    write_png(folder / "noise.png", content);
  }

  static std::string connector(int output) { return fmt::format("DUMMY{}", output); }
  static int left_of(int output) { return output % 2 * kMode.width; }
  static int top_of(int output) { return output / 2 * kMode.height; }

  void xrandr(Arguments arguments) {
    arguments.insert(arguments.begin(), "xrandr");
    Process tool(arguments, ".", {"DISPLAY=" + server->name()});
    ASSERT_EQ(tool.wait(), 0) << tool.output();
  }

  /// A display whose serial number is that letter.
  void plug(int output, char serial) {
    std::array<unsigned char, 128> edid{0,    0xff, 0xff, 0xff, 0xff, 0xff,
                                        0xff, 0,    0x10, 0xac, 0xb1, 0xa0};
    edid[75] = 0xff;
    edid[77] = static_cast<unsigned char>(serial);
    const std::unique_ptr<::Display, decltype(&XCloseDisplay)> x(
        XOpenDisplay(server->name().c_str()), XCloseDisplay);
    const std::unique_ptr<XRRScreenResources, decltype(&XRRFreeScreenResources)> resources(
        XRRGetScreenResources(x.get(), DefaultRootWindow(x.get())), XRRFreeScreenResources);
    XRRChangeOutputProperty(x.get(), resources->outputs[output],
                            XInternAtom(x.get(), "EDID", False), XA_INTEGER, 8, PropModeReplace,
                            edid.data(), edid.size());
    XSync(x.get(), False);
    xrandr({"--fb", "2048x1200", "--output", connector(output), "--mode", "M", "--pos",
            fmt::format("{}x{}", left_of(output), top_of(output))});
    xrandr({"--query"});  // the probe that a real plug sets off
  }

  void unplug(int output) { xrandr({"--fb", "2048x1200", "--output", connector(output), "--off"}); }

  /// Whether that monitor comes to show that quarter of the content.
  bool shows(int output, int quarter) {
    return eventually([&] {
      return largest_difference(content,
                                capture_desktop(server->name(), {left_of(output), top_of(output),
                                                                 left_of(output) + kMode.width,
                                                                 top_of(output) + kMode.height}),
                                left_of(quarter), top_of(quarter)) == 0;
    });
  }

  void write_wall() const {
    std::string text;
    for (int screen = 0; screen < 4; ++screen) {
      text += fmt::format(
          "[[screen]]\nresolution = [1024, 600]\nposition = [{}, {}]\nmonitor = \"{}\"\nmonitor_id "
          "= \"DEL-A0B1-{:c}\"\n",
          left_of(screen), top_of(screen), connector(screen), 'A' + screen);
    }
    folder.write("wall.toml", text);
  }

  ScratchFolder folder;
  std::unique_ptr<XServer> server;
  Image content = noise_image({2048, 1200}, 1);
};

TEST_F(FourMonitors, EachShowsItsScreenThroughUnpluggingAndReplugging) {
  write_wall();
  RunningApp app({"noise.png", "--wall", "wall.toml", "--show"}, folder.path(), server->name());
  for (int output = 0; output < 4; ++output) EXPECT_TRUE(shows(output, output)) << output;
  const std::string undisturbed = app.xdotool({"search", "--name", "on DUMMY3"});
  ASSERT_NE(undisturbed, "");

  unplug(1);
  EXPECT_TRUE(app.says("screen 2 is waiting for DUMMY1"));
  for (const int output : {0, 2, 3}) EXPECT_TRUE(shows(output, output)) << output;
  plug(1, 'B');
  EXPECT_TRUE(shows(1, 1));

  unplug(1);
  unplug(2);
  plug(1, 'C');  // the cables go back the wrong way round
  plug(2, 'B');
  EXPECT_TRUE(shows(1, 2));
  EXPECT_TRUE(shows(2, 1));

  unplug(0);
  plug(0, 'Z');
  EXPECT_TRUE(app.says("screen 1 is on DUMMY0, which is a new display and uncalibrated"));
  EXPECT_TRUE(shows(0, 0));
  EXPECT_EQ(app.xdotool({"search", "--name", "on DUMMY3"}), undisturbed);
}

class WindowManager : public FourMonitors, public ::testing::WithParamInterface<const char*> {};

TEST_P(WindowManager, EachOutputFillsItsMonitor) {
  write_wall();
  folder.write(".config/i3/config", "# i3 config file (v4)\nfont pango:monospace 8\n");
  folder.write(".fluxbox/overlay", "background: unset\n");
  const Arguments environment{"DISPLAY=" + server->name(), "HOME=" + folder.path().string(),
                              "XDG_CONFIG_HOME=" + (folder / ".config").string()};
  Process({"xdotool", "mousemove", "1500", "900"}, ".", environment).wait();  // on the last monitor
  const Process manager({GetParam()}, folder.path(), environment);
  ASSERT_TRUE(eventually([&] {
    return Process({"xdotool", "get_desktop"}, ".", environment).wait() == 0;
  })) << manager.output();
  const RunningApp app({"noise.png", "--wall", "wall.toml", "--show"}, folder.path(),
                       server->name());
  for (int output = 0; output < 4; ++output) ASSERT_TRUE(shows(output, output)) << output;
}

INSTANTIATE_TEST_SUITE_P(Under, WindowManager, ::testing::Values("openbox", "fluxbox", "i3"),
                         [](const auto& test) { return std::string(test.param); });

TEST_F(FourMonitors, ScreensShareAMonitorAtTheirOffsets) {
  RunningApp app({"noise.png", "--grid", "4x2", "--screen-size", "512x600", "--show", "--set",
                  "all.monitor=absent", "--set", "3.monitor=DUMMY2", "--set", "4.monitor=DUMMY2",
                  "--set", "4.monitor_offset=[512, 0]"},
                 folder.path(), server->name());
  EXPECT_TRUE(shows(2, 1));
}

TEST_F(FourMonitors, AKeyBringsUpThePanelOverOutputsThatCoverEverything) {
  write_wall();
  RunningApp app({"noise.png", "--wall", "wall.toml", "--show"}, folder.path(), server->name());
  ASSERT_TRUE(shows(3, 3));
  app.xdotool({"mousemove", "1500", "900", "key", "F2"});
  app.click("Output");
  app.click("Screen 2");
  app.xdotool({"keydown", "ctrl"});
  app.click("Screen 4");
  app.xdotool({"keyup", "ctrl"});
  app.click("Swap monitors");
  EXPECT_TRUE(shows(1, 3));
  EXPECT_TRUE(shows(3, 1));

  app.click("Identify");
  const auto is_label = [](Rgba8 pixel) { return pixel == rgba8(20, 20, 20); };
  EXPECT_TRUE(eventually([&] {
    return std::ranges::count_if(capture_desktop(server->name(), {1024, 600, 2048, 1200}).pixels(),
                                 is_label) > 10000;
  }));
  app.press("i");
  app.xdotool({"key", "F2"});
  EXPECT_TRUE(shows(0, 0));  // the panel is hidden
}

TEST_F(FourMonitors, OnePressRaisesAPanelThatItsOwnOutputsHaveCovered) {
  write_wall();
  RunningApp app({"noise.png", "--wall", "wall.toml"}, folder.path(), server->name());
  app.click("Outputs");
  ASSERT_TRUE(shows(0, 0));
  app.xdotool({"key", "F2"});
  EXPECT_TRUE(eventually([&] {
    return largest_difference(content, capture_desktop(server->name(), {0, 0, 1024, 600}), 0, 0) >
           0;
  }));
}

TEST_F(FourMonitors, AWallStartsFromTheConnectedMonitors) {
  RunningApp app({"noise.png"}, folder.path(), server->name());
  app.click("Layout");
  app.click("From monitors");
  app.click("Save");
  app.fill_in("Name", "found");
  ASSERT_TRUE(app.says("Saved"));
  write_wall();
  EXPECT_EQ(Document::open(folder / "found.toml").wall(),
            Document::open(folder / "wall.toml").wall());
}

}  // namespace
}  // namespace mullion::test
