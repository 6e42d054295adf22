// The real program with its HTTP port open, and a client for it.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace httplib {
class Client;
}  // namespace httplib

namespace mullion::test {

using Json = nlohmann::json;
using Headers = std::multimap<std::string, std::string>;

struct Reply {
  int status = 0;  // 0 where the connection failed
  std::string body;

  [[nodiscard]] Json json() const { return Json::parse(body); }
};

/// For a port on loopback.
class HttpClient {
 public:
  explicit HttpClient(int port);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  // NOLINTBEGIN(modernize-use-nodiscard)
  Reply send(const std::string& method, const std::string& path, const std::string& body = "",
             const Headers& headers = {}) const;
  // NOLINTEND(modernize-use-nodiscard)

 private:
  std::unique_ptr<httplib::Client> client_;
};

/// The number that follows `words` in what the program prints, once it has. Throws Error.
[[nodiscard]] int port_after(Process& process, std::string_view words);

class ServedApp {
 public:
  /// `--http 0` is added unless `arguments` have a port. `folder` is also its state folder.
  ServedApp(Arguments arguments, const Path& folder, Arguments settings = {});

  /// Paths are under /api. These three throw Error unless the call succeeds.
  [[nodiscard]] Json get(const std::string& path) const { return call("GET", path, ""); }
  void put(const std::string& path, const Json& value) const { call("PUT", path, value.dump()); }
  void post(const std::string& path) const { call("POST", path, ""); }

  [[nodiscard]] bool says(std::string_view words) const;
  /// Returns its exit status.
  int end(int signal);

  Process process;
  int port;
  HttpClient client;

 private:
  Json call(const std::string& method, const std::string& path,  // NOLINT(modernize-use-nodiscard)
            const std::string& body) const;
};

}  // namespace mullion::test
