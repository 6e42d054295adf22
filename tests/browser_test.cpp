// The page for phones, in Chromium, through WebDriver.
#include "tests/support/served_app.h"
#include "wall/document.h"

namespace mullion::test {
namespace {

/// With a phone's screen.
class Browser {
 public:
  Browser() {
    const Json options{
        {"args",
         {"--headless", "--no-sandbox", "--no-proxy-server", "--disable-background-networking"}},
        {"mobileEmulation", {{"deviceMetrics", {{"width", 390}, {"height", 844}}}}}};
    const Json wishes{{"goog:chromeOptions", options}, {"timeouts", {{"implicit", 30'000}}}};
    session_ +=
        "/" +
        call("", {{"capabilities", {{"alwaysMatch", wishes}}}})["sessionId"].get<std::string>();
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser() { client_.send("DELETE", session_); }

  void open(const std::string& url) { call("/url", {{"url", url}}); }
  Json run(const std::string& script) {
    return call("/execute/sync", {{"script", script}, {"args", Json::array()}});
  }
  void tap(const std::string& selector) { call(element(selector) + "/click", Json::object()); }
  void type(const std::string& selector, const std::string& text) {
    call(element(selector) + "/value", {{"text", text}});
  }

  /// With a finger, from its middle.
  void drag(const std::string& selector, int right) {
    const Json move{{"type", "pointerMove"},
                    {"origin", "pointer"},
                    {"x", right / 2},
                    {"y", 0},
                    {"duration", 100}};
    const Json steps{{{"type", "pointerMove"}, {"origin", find(selector)}, {"x", 0}, {"y", 0}},
                     {{"type", "pointerDown"}, {"button", 0}},
                     move,
                     move,
                     {{"type", "pointerUp"}, {"button", 0}}};
    call("/actions", {{"actions",
                       {{{"type", "pointer"},
                         {"id", "finger"},
                         {"parameters", {{"pointerType", "touch"}}},
                         {"actions", steps}}}}});
  }

 private:
  Json call(const std::string& path, const Json& body) {
    const Reply reply = client_.send("POST", session_ + path, body.dump());
    if (reply.status != 200) throw Error("WebDriver, {}: {}", path, reply.body);
    return reply.json()["value"];
  }
  Json find(const std::string& selector) {
    return call("/element", {{"using", "css selector"}, {"value", selector}});
  }
  std::string element(const std::string& selector) {
    return "/element/" + find(selector).front().get<std::string>();
  }

  Process driver_{{"chromedriver", "--port=0"}};
  HttpClient client_{port_after(driver_, "successfully on port")};
  std::string session_ = "/session";
};

class Page : public ::testing::Test {
 protected:
  void SetUp() override {
    if (Process({"chromedriver", "--version"}).wait() != 0) GTEST_SKIP() << "no chromedriver";
    folder.write(
        "wall.toml",
        "[[screen]]\nresolution = [32, 18]\n"
        "[[screen]]\nname = \"<img src=x onerror=alert(1)> #?%\"\nresolution = [32, 18]\n");
  }

  ScratchFolder folder;
};

TEST_F(Page, CalibratesUndoesAndSavesFromAPhone) {
  folder.write("token", "sixteen-or-more-letters\r\n");
  const ServedApp app(
      {"pattern:grey", "--headless", "--wall", "wall.toml", "--token-file", "token"},
      folder.path());
  const auto status = [&] {
    return app.client
        .send("GET", "/api/status", "", {{"Authorization", "Bearer sixteen-or-more-letters"}})
        .json();
  };
  Browser phone;
  phone.open(fmt::format("http://127.0.0.1:{}/", app.port));
  phone.type("#login:not([hidden]) #token", "sixteen-or-more-letters\n");
  phone.tap("#screens :nth-child(2)");
  EXPECT_EQ(phone.run("return document.querySelector('#screens :nth-child(2)').textContent"),
            "<img src=x onerror=alert(1)> #?%");
  EXPECT_EQ(phone.run("return document.documentElement.scrollWidth"), 390);
  phone.tap("#screens :nth-child(2)[aria-pressed=true]");

  phone.drag("[aria-label=Brightness]", -60);
  phone.tap("[aria-label='Temperature less']");
  phone.drag("[aria-label=Tint]", 60);
  phone.tap("#undo:enabled");
  phone.tap("#pattern [value=white]");
  phone.tap("#save:enabled");
  ASSERT_TRUE(app.says("Saved"));
  const Wall saved = Document::open(folder / "wall.toml").wall();
  EXPECT_EQ(saved.screens[0].brightness, 1);
  EXPECT_NEAR(saved.screens[1].brightness, 0.5, 0.1);
  EXPECT_EQ(saved.screens[1].temperature, 6480);
  EXPECT_EQ(saved.screens[1].tint, 0);
  EXPECT_EQ(status()["pattern"], "white");
  EXPECT_EQ(status()["can_redo"], true);
}

TEST_F(Page, DimmerAndGainKeepCalibration) {
  const ServedApp app(
      {"pattern:grey", "--headless", "--wall", "wall.toml", "--set", "all.gain=[1,0.8,0.6]"},
      folder.path());
  Browser phone;
  phone.open(fmt::format("http://127.0.0.1:{}/", app.port));
  phone.tap("main:not([hidden]) [aria-label='Gain less']");
  phone.tap("[aria-label='Dimmer less']");
  ASSERT_TRUE(eventually([&] { return app.get("/wall/dimmer") < 1; }));
  const auto gain = app.get("/screens/all/gain").get<Triple>();
  EXPECT_LT(gain[0], 1);
  EXPECT_NEAR(gain[2] / gain[0], 0.6, 1e-5);
}

TEST_F(Page, AnotherSiteInTheSameBrowserCannotDriveTheWall) {
  const ServedApp app({"pattern:grey", "--headless", "--wall", "wall.toml"}, folder.path());
  app.put("/screens/1/blur", 2);
  const Path site = folder.write("site.html", "<title>Another site</title>");
  Browser browser;
  const std::string undo = fmt::format(
      "return fetch('http://127.0.0.1:{}/api/undo', {{method: 'POST', mode: 'no-cors'}})"
      ".then(() => 'sent', () => 'sent')",
      app.port);
  browser.open("file://" + site.string());
  browser.run(undo);
  EXPECT_EQ(app.get("/screens/1/blur"), 2);
  browser.open(fmt::format("http://127.0.0.1:{}/", app.port));
  browser.run(undo);
  EXPECT_EQ(app.get("/screens/1/blur"), 0);
}

}  // namespace
}  // namespace mullion::test
