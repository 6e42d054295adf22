// HTTP on the caller's own thread, so that no client can take more than the turns that it is given.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "remote/network.h"
#include "support/clock.h"

struct MHD_Connection;
struct MHD_Daemon;

namespace mullion::remote {

inline constexpr std::size_t kMaxBodyBytes = 256 * std::size_t{1024};
inline constexpr unsigned kMaxConnections = 128;
inline constexpr unsigned kMaxConnectionsOfOne = 32;

struct HttpRequest {
  std::string method;
  std::string path;  // decoded
  Address sender;
  std::string body;

  Instant received;
  MHD_Connection* connection = nullptr;

  // Empty where there is none.
  [[nodiscard]] std::string_view header(const char* name) const;
  [[nodiscard]] std::string_view argument(const char* name) const;
};

struct HttpResponse {
  unsigned status = 200;
  const char* type = "application/json";
  std::string body;
};

class HttpServer {
 public:
  /// Nothing is thrown through libmicrohttpd: where a handler throws, its connection is closed.
  using Handler = std::function<std::optional<HttpResponse>(const HttpRequest&)>;

  /// `screen` sees a request before its body is read, and may turn it away. `answer` may give
  /// nothing yet, and is then asked again at each serve(). Throws Error.
  HttpServer(Endpoint endpoint, Handler screen, Handler answer);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }

  /// Does what can be done without waiting.
  void serve();

 private:
  /// Returns whether the connection may stay.
  bool advance(HttpRequest& request, bool is_new, std::string_view more_body);
  void wake_waiting();

  Endpoint endpoint_;
  Handler screen_;
  Handler answer_;
  std::vector<MHD_Connection*> waiting_;
  Instant end_of_turn_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace mullion::remote
