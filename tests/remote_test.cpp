// The real program, driven over HTTP and OSC on loopback.
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "remote/osc.h"
#include "remote/web.h"
#include "tests/support/clips.h"
#include "tests/support/served_app.h"

namespace mullion::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using remote::Address;
using remote::Subnet;

constexpr std::string_view kWall = R"(# The foyer
[presets]
night = ["all.brightness=0.25", "wall.volume=0"]

[[screen]]
name = "left"
resolution = [32, 18]
lut = "left.cube"

[[screen]]
name = "展厅 <b>"
resolution = [32, 18]
)";

class RemoteControl : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write("wall.toml", kWall);
    folder.write("left.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  }

  ServedApp& start(Arguments more = {"pattern:grey"}) {
    more.insert(more.end(), {"--headless", "--wall", "wall.toml"});
    app = std::make_unique<ServedApp>(more, folder.path());
    return *app;
  }

  [[nodiscard]] int status_of(const std::string& method, const std::string& path,
                              const std::string& body = "", const Headers& headers = {}) const {
    return app->client.send(method, path, body, headers).status;
  }

  [[nodiscard]] bool comes_to(const std::string& path, const Json& value) const {
    return eventually([&] { return app->get(path) == value; });
  }

  /// With liblo's own tool.
  void send_osc(const Arguments& message) const {
    Arguments command{"oscsend", "127.0.0.1", std::to_string(port_after(app->process, "OSC at "))};
    command.insert(command.end(), message.begin(), message.end());
    ASSERT_EQ(Process(command).wait(), 0);
  }

  ScratchFolder folder;
  std::unique_ptr<ServedApp> app;
};

FileHandle connected(int port, int type) {
  FileHandle socket(::socket(AF_INET, type | SOCK_CLOEXEC, 0));
  const sockaddr_in to{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&to), sizeof to) != 0)
    throw Error("cannot connect: {}", system_reason());
  return socket;
}

/// Returns the first bytes that come back, or none once the other end has closed.
std::string reply_to(const FileHandle& socket, std::string_view bytes) {
  ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  pollfd waiting{socket.get(), POLLIN, 0};
  if (::poll(&waiting, 1, 30'000) != 1) return "no answer";
  std::string reply(4096, '\0');
  const ssize_t size = ::read(socket.get(), reply.data(), reply.size());
  return reply.substr(0, static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
}

TEST_F(RemoteControl, EveryRowCanBeReadAndSet) {
  start();
  const Json rows = app->get("/parameters");
  ASSERT_EQ(rows.size(), parameters().size());
  for (const Json& row : rows) {
    const std::string key = row["key"];
    const std::string path = (row["scope"] == "wall" ? "/wall/" : "/screens/left/") + key;
    if (key == "size") continue;  // it is for all screens or none
    const Json before = app->get(path);
    app->put(path, before.is_null() ? Json{5, 6} : before);
    if (row["step"] == 0) continue;
    app->put(path, row["max"]);
    const Json after = app->get(path);
    EXPECT_EQ(after.is_array() ? after[2] : after, row["max"]) << key;
  }
  app->put("/screens/all/size", {400, 225.5});
  EXPECT_EQ(app->get("/screens/展厅 <b>/size"), (Json{400, 225.5}));
  EXPECT_EQ(app->get("/screens")[0]["position"], (Json{5, 6}));
  for (const char* key : {"size", "position"})
    app->put(std::string("/screens/all/") + key, nullptr);
  app->put("/screens/left/gain", nullptr);
  EXPECT_EQ(app->get("/screens/left")["size"], nullptr);
  EXPECT_EQ(app->get("/screens/left")["gain"], (Json{1, 1, 1}));
}

TEST_F(RemoteControl, EditsAreUndoneAndSaved) {
  start();
  app->put("/screens/left/gain", {1, 0.9, 0.8});
  for (const double blur : {1, 2, 3}) app->put("/screens/left/blur?gesture=7", blur);
  app->post("/undo");
  EXPECT_EQ(app->get("/screens/left/blur"), 0);
  EXPECT_EQ(app->get("/status")["unsaved"], true);
  app->post("/save");
  EXPECT_THAT(folder.read("wall.toml"), HasSubstr("lut = \"left.cube\"\ngain = [1, 0.9, 0.8]\n"));
  EXPECT_EQ(app->get("/status")["unsaved"], false);
  app->post("/redo");
  EXPECT_EQ(app->get("/screens/left/blur"), 3);
}

TEST_F(RemoteControl, AWrongCallSaysWhyAndChangesNothing) {
  start();
  const auto expect = [&](const char* method, const char* path, const std::string& body, int status,
                          const char* words) {
    const Reply reply = app->client.send(method, path, body);
    EXPECT_EQ(reply.status, status) << path;
    EXPECT_THAT(reply.json()["error"].get<std::string>(), HasSubstr(words));
  };
  expect("PUT", "/api/screens/left/blur", "22", 400, "a number from 0 to 21, not 22");
  expect("PUT", "/api/screens/left/blur", "0,5", 400, "expected a JSON value");
  expect("PUT", "/api/screens/left/blur", "{\"value\": 1}", 400, "blur must be");
  expect("PUT", "/api/screens/left/blur", std::string(100'000, '['), 400, "too deep");
  expect("PUT", "/api/screens/lfet/blur", "1", 404, "the nearest is \"left\"");
  expect("GET", "/api/screens/left/blurr", "", 404, "the nearest is \"blur\"");
  expect("GET", "/api/screens/%ff", "", 404, "no screen is named");
  expect("GET", "/api/save", "", 405, "takes POST");
  expect("PUT", "/api/status", "1", 405, "takes GET");
  expect("PUT", "/api/pattern", "\"plaid\"", 400, "plaid");
  expect("POST", "/api/transport/next", "", 409, "no file is playing");
  expect("POST", "/api/presets/nihgt/recall", "", 404, "the nearest is \"night\"");
  expect("POST", "/api/undo", "", 409, "nothing to undo");
}

TEST_F(RemoteControl, NoCallNamesAFile) {
  folder.write("other.cube", folder.read("left.cube"));
  start();
  for (const char* path : {"/screens/left/lut", "/screens/all/mask", "/wall/playlist"}) {
    for (const Json& file : {Json("other.cube"), Json(folder / "other.cube"), Json("../x")})
      EXPECT_EQ(status_of("PUT", std::string("/api") + path, file.dump()), 403) << path << file;
  }
  EXPECT_EQ(status_of("PUT", "/api/recording", "\"mine.csv\""), 400);
  EXPECT_EQ(status_of("GET", "/../wall.toml"), 404);
  app->put("/screens/left/lut", "");
  app->put("/screens/all/lut", "left.cube");
  EXPECT_EQ(app->get("/screens")[1]["lut"], "left.cube");
}

TEST_F(RemoteControl, PresetsAreStoredRecalledAndFollowARename) {
  start();
  app->put("/screens/left/temperature", 5000);
  app->post("/presets/day/store");
  app->put("/screens/left/name", "west");
  app->put("/screens/all/temperature", 9000);
  app->post("/presets/night/recall");
  EXPECT_EQ(app->get("/screens/west/brightness"), 0.25);
  EXPECT_EQ(app->get("/wall/volume"), 0);
  app->post("/save");
  EXPECT_EQ(app->end(SIGTERM), 0);

  start().post("/presets/day/recall");
  const Json screens = app->get("/screens");
  EXPECT_EQ(screens[0]["temperature"], 5000);
  EXPECT_EQ(screens[1]["temperature"], 6500);
  EXPECT_EQ(screens[1]["brightness"], 1);
  app->post("/presets/night/delete");
  app->post("/save");
  EXPECT_EQ(Document::open(folder / "wall.toml").wall().presets.size(), 1U);
}

TEST_F(RemoteControl, SteersTransportPatternsAndRecording) {
  ffmpeg(folder, numbered_frames("25", 250) + " -c:v libx264 a.mp4");
  std::filesystem::copy(folder / "a.mp4", folder / "b \"\\\n.mp4");
  start({"a.mp4", "b \"\\\n.mp4"});
  app->post("/transport/pause");
  app->put("/recording", true);
  app->put("/transport/seconds", 8);
  EXPECT_TRUE(comes_to("/transport/seconds", 8));
  app->put("/recording", false);
  app->post("/transport/next");
  EXPECT_TRUE(eventually([&] { return app->get("/status")["transport"]["place"] == 2; }));
  EXPECT_THAT(app->client.send("GET", "/metrics").body, HasSubstr(R"(item="b \"\\\n.mp4")"));
  app->put("/pattern", "white");
  app->put("/blackout", true);
  app->put("/backend", "cpu");
  const Json status = app->get("/status");
  EXPECT_EQ(status["pattern"], "white");
  EXPECT_EQ(status["blackout"], true);
  EXPECT_EQ(status["transport"]["paused"], true);
  EXPECT_TRUE(app->says("Recorded "));
}

TEST_F(RemoteControl, AnotherSiteCannotDriveIt) {
  start();
  const std::string own = fmt::format("127.0.0.1:{}", app->port);
  const auto blackout = [&](const Headers& headers) {
    return status_of("PUT", "/api/blackout", "true", headers);
  };
  EXPECT_EQ(blackout({{"Origin", "http://example.org"}}), 403);
  EXPECT_EQ(blackout({{"Origin", "http://127.0.0.1:1"}}), 403);
  EXPECT_EQ(blackout({{"Origin", "null"}}), 403);
  EXPECT_EQ(blackout({{"Sec-Fetch-Site", "cross-site"}}), 403);
  EXPECT_EQ(blackout({{"Host", "example.org"}, {"Origin", "http://example.org"}}), 403);
  EXPECT_EQ(blackout({{"Host", "127.0.0.1.example.org"}}), 403);
  EXPECT_EQ(app->get("/blackout"), false);
  EXPECT_EQ(blackout({{"Origin", "http://" + own}}), 200);
  EXPECT_EQ(blackout({{"Host", "localhost"}}), 200);
  EXPECT_EQ(blackout({{"Host", "[::1]:80"}}), 200);
}

TEST_F(RemoteControl, ATokenIsMadeAndRequired) {
  start({"pattern:grey", "--token-file", "token"});
  using std::filesystem::perms;
  EXPECT_EQ(status(folder / "token").permissions(), perms::owner_read | perms::owner_write);
  const std::string token = folder.read("token").substr(0, 20);
  EXPECT_EQ(status_of("GET", "/"), 200);
  EXPECT_EQ(status_of("GET", "/metrics"), 401);
  EXPECT_EQ(
      status_of("GET", "/api/status", "", {{"Authorization", "Bearer " + token.substr(1) + "!"}}),
      401);
  EXPECT_EQ(
      status_of("GET", "/api/status", "", {{"Authorization", "Bearer " + token}, {"Host", "wall"}}),
      200);
  EXPECT_THAT(app->process.output(), Not(HasSubstr(token)));
}

TEST_F(RemoteControl, BeyondLoopbackItRefusesToStartUnguarded) {
  const auto expect = [&](Arguments arguments, int status, const char* words) {
    arguments.insert(arguments.end(), {"--headless", "--frames", "1"});
    Process program(mullion_with(arguments), folder.path());
    EXPECT_EQ(program.wait(), status);
    EXPECT_THAT(program.output(), HasSubstr(words));
  };
  expect({"--http", "0.0.0.0:0"}, 2, "needs --token-file");
  expect({"--osc", "[::]:0"}, 2, "needs --osc-allow");
  expect({"--http", "70000"}, 2, "a port up to 65535");
  expect({"--http", "0", "--token-file", folder.write("short", "1234")}, 1, "16 to 256");
  expect({"--http", std::to_string(start().port)}, 1, "Address already in use");
}

TEST_F(RemoteControl, BodiesAndConnectionsHaveLimits) {
  start();
  const auto first_line = [&](const std::string& request) {
    return reply_to(connected(app->port, SOCK_STREAM), request).substr(0, 12);
  };
  const std::string put = "PUT /api/blackout HTTP/1.1\r\nHost: localhost\r\n";
  EXPECT_EQ(first_line(put + "Content-Length: 262145\r\n\r\n"), "HTTP/1.1 413");
  EXPECT_EQ(
      first_line(put + "Transfer-Encoding: chunked\r\n\r\n50000\r\n" + std::string(0x50000, ' ')),
      "");
  EXPECT_THAT(first_line(put + "X: " + std::string(100'000, 'x')),
              ::testing::AnyOf("HTTP/1.1 431", ""));

  EXPECT_EQ(app->get("/blackout"), false);
  std::vector<FileHandle> idle;
  while (idle.size() < remote::kMaxConnectionsOfOne)
    idle.push_back(connected(app->port, SOCK_STREAM));
  EXPECT_EQ(first_line("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"), "");
  EXPECT_EQ(app->get("/blackout"), false);
}

TEST(RateLimit, AdmitsASecondsWorthAndThenItsRateForEachSender) {
  remote::RateLimit limit(100);
  const Instant start = Clock::now();
  const auto admitted = [&](const char* sender, Instant now) {
    int count = 0;
    while (limit.admits(Address::parse(sender), now)) ++count;
    return count;
  };
  EXPECT_EQ(admitted("10.0.0.1", start), 100);
  EXPECT_EQ(admitted("10.0.0.1", start + 250ms), 25);
  EXPECT_EQ(admitted("10.0.0.2", start + 250ms), 100);
  EXPECT_EQ(admitted("10.0.0.1", start + 1h), 100);
}

TEST(Subnet, HoldsItsAddressesAlone) {
  const auto holds = [](const char* subnet, const char* address) {
    return Subnet::parse(subnet).holds(Address::parse(address));
  };
  EXPECT_TRUE(holds("192.168.4.0/22", "192.168.7.255"));
  EXPECT_FALSE(holds("192.168.4.0/22", "192.168.8.0"));
  EXPECT_TRUE(holds("10.0.0.5", "::ffff:10.0.0.5"));
  EXPECT_FALSE(holds("10.0.0.5", "10.0.0.4"));
  EXPECT_FALSE(holds("0.0.0.0/0", "fd00::1"));
  EXPECT_TRUE(holds("fd00::/8", "fd12::1"));
  EXPECT_THAT(error_from([] { static_cast<void>(Subnet::parse("10.0.0.0/33")); }),
              HasSubstr("0 to 32"));
}

TEST_F(RemoteControl, OscSetsValuesAndPressesButtons) {
  start({"pattern:grey", "--osc", "0"});
  send_osc({"/screens/left/gain", "ffi", "0.9", "0.8", "1"});
  EXPECT_TRUE(comes_to("/screens/left/gain", {0.9, 0.8, 1}));
  send_osc({"/screens/展厅 <b>/black_level", "f", "0.1"});  // its largest, which a float exceeds
  send_osc({"/wall/dither", "f", "0"});
  send_osc({"/pattern", "s", "white"});
  EXPECT_TRUE(comes_to("/pattern", "white"));
  EXPECT_EQ(app->get("/screens/展厅 <b>/black_level")[0], 0.1);
  EXPECT_EQ(app->get("/wall/dither"), false);
  for (const char* pressed : {"1", "0"}) send_osc({"/undo", "f", pressed});
  send_osc({"/presets/night/recall"});
  EXPECT_TRUE(comes_to("/wall/volume", 0));
  EXPECT_EQ(app->get("/wall/dither"), true);
  EXPECT_EQ(app->get("/screens/展厅 <b>/black_level")[0], 0.1);
}

TEST_F(RemoteControl, OscAnswersQuestionsAndTakesBundles) {
  start({"pattern:grey", "--osc", "0"});
  const FileHandle socket = connected(port_after(app->process, "OSC at "), SOCK_DGRAM);
  // By the OSC 1.0 specification: 0.5 is 3f000000.
  constexpr auto kHalfVolume = "/wall/volume\0\0\0\0,f\0\0\x3f\0\0\0"sv;
  const std::string bundle = fmt::format("{}{}{}", "#bundle\0\0\0\0\0\0\0\0\1\0\0\0\x18"sv,
                                         kHalfVolume, "\0\0\0\x14/wall/volume\0\0\0\0,\0\0\0"sv);
  EXPECT_EQ(reply_to(socket, bundle), kHalfVolume);
  EXPECT_THAT(reply_to(socket, std::string(bundle).replace(bundle.find("volume"), 6, "vilume")),
              HasSubstr("/error"));
  EXPECT_EQ(reply_to(socket, "/error\0\0,\0\0\0"sv), kHalfVolume);  // the rest of that bundle
  EXPECT_THAT(reply_to(socket, bundle.substr(0, 50)), HasSubstr("cut off"));
  EXPECT_THAT(reply_to(socket, "/screens/left/lut\0\0\0,s\0\0/x\0\0"sv),
              HasSubstr("already names"));
}

}  // namespace
}  // namespace mullion::test
