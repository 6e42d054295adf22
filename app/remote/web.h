// The HTTP interface: who may call, the page for phones, and the API under /api. Main thread only.
#pragma once

#include "remote/api.h"
#include "remote/http_server.h"
#include "remote/rate_limit.h"

namespace mullion::remote {

inline constexpr int kMaxRequestsPerSecond = 300;

class Web {
 public:
  /// With no token, it answers only to the names of loopback. `answers_followers` is a
  /// leader's, for /api/follow. Throws Error.
  Web(Api& api, Endpoint endpoint, std::string token,
      HttpServer::Handler answers_followers = nullptr);

  [[nodiscard]] const Endpoint& endpoint() const { return server_.endpoint(); }
  /// Returns whether it let anyone in.
  bool serve();

 private:
  void check_caller(const HttpRequest& request);
  [[nodiscard]] std::optional<HttpResponse> answer(const HttpRequest& request);

  Api& api_;
  std::string token_;
  HttpServer::Handler answers_followers_;
  RateLimit rate_limit_{kMaxRequestsPerSecond};
  bool had_caller_ = false;
  HttpServer server_;
};

}  // namespace mullion::remote
