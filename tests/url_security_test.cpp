// Secrets in URLs stay out of messages, and TLS certificates are verified.
#include <httplib.h>

#include <csignal>
#include <thread>

#include "support/redaction.h"
#include "tests/support/clips.h"
#include "tests/support/desktop.h"
#include "tests/support/served_app.h"

namespace mullion::test {
namespace {

TEST(Redaction, KeepsOnlySchemeHostAndPort) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rtsp://admin:p@ss@camera:554/live?token=1: refused", "rtsp://camera:554/...: refused"},
      {"rtmp://example.org/app/KEY", "rtmp://example.org/..."},
      {"srt://[::1]:9000?passphrase=KEY", "srt://[::1]:9000/..."},
      {"udp://[::1]", "udp://[::1]"},
      {"rtsp://admin:12/34@camera/live", "rtsp://..."},
      {"rtsp://admin:12 34@camera failed", "rtsp://camera failed"},
      {R"(not ["rtmp://a/b playpath=KEY", "HTTP://c/KEY"])",
       R"(not ["rtmp://a/...", "HTTP://c/..."])"},
      {"/show/rtsp:/admin:KEY@camera: absent", "/show/rtsp:/camera: absent"},
      {"HTTP at http://127.0.0.1:80/", "HTTP at http://127.0.0.1:80/"},
      {"/media/C:/photos/me@home.png", "/media/C:/photos/me@home.png"}};
  for (const auto& [message, expected] : cases) {
    EXPECT_EQ(redact_message(message), expected);
    EXPECT_EQ(redact_message(expected), expected);
  }
}

// Nothing listens on port 1 of loopback.
const std::string kSecretUrl = "rtmp://user:SECRET@127.0.0.1:1/app/SECRET?key=SECRET";

TEST(Redaction, CoversCommandLine) {
  const ScratchFolder directory;
  directory.write("preset.toml", fmt::format("[presets]\na = ['{}']\n", kSecretUrl));
  const std::string long_url = fmt::format("rtsp://SECRET{}@127.0.0.1:1", std::string(200, 'x'));
  for (const Arguments& arguments :
       {Arguments{"render", kSecretUrl, "--out", "out"},
        {"render", " " + kSecretUrl, "--out", "out"},
        {"render", "./" + kSecretUrl, "--out", "out"},
        {"--headless", kSecretUrl, "a.png"},
        {"--headless", kSecretUrl + ".toml"},
        {"--headless", "--wall", kSecretUrl},
        {"--headless", "--log", kSecretUrl},
        {"--headless", "--node", "a", "--follow", "http://user:SECRET@127.0.0.1:1"},
        {"--set", "wall.playlist=" + kSecretUrl + " playpath=SECRET"},
        {"--set", "all.lut=" + long_url},
        {"check", "preset.toml"},
        {"check", "a.toml", kSecretUrl},
        {"check", kSecretUrl + " SECRET"},
        {"render", "user:SECRET@127.0.0.1:1/live", "--out", "out"},
        {"render", "rtsp//user:SECRET@127.0.0.1:1/live", "--out", "out"},
        {"report", kSecretUrl}}) {
    Process program(mullion_with(arguments), directory.path(), {"DISPLAY="});
    EXPECT_NE(program.wait(), 0);
    EXPECT_THAT(program.output(), ::testing::AllOf(HasSubstr("error: "), Not(HasSubstr("SECRET"))));
  }
}

TEST(Redaction, CoversStatusLogAndSetupFile) {
  const ScratchFolder directory;
  const std::string screen = "[[screen]]\nresolution = [8, 8]\n";
  directory.write("wall.toml", screen);
  ServedApp app({kSecretUrl, "--show", "--wall", "wall.toml", "--log", "run.csv"}, directory.path(),
                {"DISPLAY=" + test_display()});
  directory.write("wall.toml", fmt::format("[wall]\nplaylist = ['{}']\n{}", kSecretUrl, screen));
  ASSERT_TRUE(eventually([&] {
    const Json status = app.get("/status");
    return status["wall_problem"] != Json("") && status["transport"]["problem"] != Json("");
  }));
  std::vector<std::string> texts{
      app.get("/status").dump(),
      app.client.send("PUT", "/api/wall/playlist", Json::array({kSecretUrl}).dump()).body};
  ASSERT_EQ(app.end(SIGTERM), 0);
  texts.insert(texts.end(), {app.process.output(), directory.read("mullion/mullion.log"),
                             directory.read("run.csv.json")});
  for (const std::string& text : texts)
    EXPECT_THAT(text, ::testing::AllOf(HasSubstr("rtmp://127.0.0.1:1"), Not(HasSubstr("SECRET"))));
  EXPECT_EQ(std::filesystem::status(directory / "mullion").permissions(),
            std::filesystem::perms::owner_all);
}

/// Serves a directory on loopback, and redirects /redirect?to=URL.
class FileServer {
 public:
  /// With an empty `certificate_name`, it serves plain HTTP. Otherwise it makes NAME.pem, which is
  /// self-signed and valid for `address`.
  FileServer(const Path& directory, const std::string& certificate_name,
             const std::string& address = "127.0.0.1") {
    const Path certificate = directory / (certificate_name + ".pem");
    const Path key = directory / (certificate_name + ".key");
    if (certificate_name.empty()) {
      server_ = std::make_unique<httplib::Server>();
    } else {
      Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
               "-nodes", "-subj", "/CN=" + certificate_name, "-addext",
               "subjectAltName=IP:" + address, "-keyout", key, "-out", certificate})
          .wait();
      server_ = std::make_unique<httplib::SSLServer>(certificate.c_str(), key.c_str());
    }
    server_->set_mount_point("/", directory);
    server_->Get("/redirect", [](const httplib::Request& request, httplib::Response& response) {
      response.set_redirect(request.get_param_value("to"));
    });
    port_ = server_->bind_to_any_port("127.0.0.1");
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    EXPECT_TRUE(eventually([this] { return server_->is_running(); }));
  }
  FileServer(const FileServer&) = delete;
  FileServer& operator=(const FileServer&) = delete;
  ~FileServer() { server_->stop(); }

  [[nodiscard]] std::string make_url(std::string_view scheme, std::string_view path) const {
    return fmt::format("{}://127.0.0.1:{}/{}", scheme, port_, path);
  }

 private:
  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::jthread thread_;
};

TEST(Tls, VerifiesEveryConnectionUnlessDisabled) {
  std::signal(SIGPIPE, SIG_IGN);  // the client hangs up on the servers
  const ScratchFolder directory;
  ffmpeg(directory, numbered_frames("10", 10) + " -c:v libx264 a.ts");
  ffmpeg(directory, "-i a.ts -c:v libx264 a.mpd");
  const FileServer plain(directory.path(), "");
  const FileServer trusted(directory.path(), "trusted");
  const FileServer untrusted(directory.path(), "untrusted");
  const FileServer misnamed(directory.path(), "misnamed", "127.0.0.2");
  directory.write("roots.pem", directory.read("trusted.pem") + directory.read("misnamed.pem"));
  for (const auto& [name, server] : {std::pair{"good.m3u8", &trusted}, {"bad.m3u8", &untrusted}}) {
    directory.write(name, fmt::format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n"
                                      "#EXT-X-ENDLIST\n",
                                      server->make_url("https", "a.ts")));
  }
  const auto render_url = [&](const std::string& url, bool verifies) {
    Arguments arguments{"render", url, "--screen-size", "8x8", "--backend", "cpu", "--out", "out"};
    if (!verifies) arguments.emplace_back("--tls-no-verify");
    Process program(mullion_with(arguments), directory.path(),
                    {"SSL_CERT_FILE=roots.pem", "no_proxy=*"});
    return program.wait() == 0 ? "rendered" : program.output();
  };
  const std::string untrusted_url = untrusted.make_url("https", "a.ts");
  const std::vector<std::pair<std::string, std::string>> cases{
      {trusted.make_url("https", "a.ts"), "rendered"},
      {trusted.make_url("https", "good.m3u8"), "rendered"},
      {plain.make_url("http", "a.mpd"), "rendered"},
      {untrusted_url, "certificate is untrusted"},
      {misnamed.make_url("https", "a.ts"), "certificate is for another host name"},
      {trusted.make_url("https", "bad.m3u8"), "certificate is untrusted"},
      {plain.make_url("http", "bad.m3u8"), "certificate is untrusted"},
      {trusted.make_url("https", "redirect?to=" + untrusted_url), "certificate is untrusted"},
      {plain.make_url("http", "redirect?to=" + untrusted_url), "certificate is untrusted"},
      {trusted.make_url("https", "a.mpd"), "cannot verify TLS certificates"}};
  for (const auto& [url, expected] : cases) {
    EXPECT_THAT(render_url(url, true), HasSubstr(expected)) << url;
    EXPECT_EQ(render_url(url, false), "rendered") << url;
  }
  EXPECT_THAT(render_url(untrusted.make_url("rtmps", "a/b"), true), HasSubstr("is untrusted"));
  EXPECT_THAT(render_url(untrusted.make_url("rtsps", "a"), true), HasSubstr("--tls-no-verify"));
}

}  // namespace
}  // namespace mullion::test
