// Open Sound Control over UDP, for lighting desks and show controllers. Main thread only.
#pragma once

#include "remote/api.h"
#include "remote/rate_limit.h"

namespace mullion::remote {

inline constexpr int kMaxMessagesPerSecond = 1000;

struct OscMessage {
  std::string path;
  Json arguments = Json::array();
};

/// A message, or those of a bundle, whatever its time tag says. Throws Error.
[[nodiscard]] std::vector<OscMessage> parse_osc(std::string_view packet);
/// `value` is null, one argument, or a list of them. Anything deeper goes as JSON text.
[[nodiscard]] std::string format_osc(const std::string& path, const Json& value);

class OscServer {
 public:
  /// Loopback may always send. Throws Error.
  OscServer(Api& api, Endpoint endpoint, std::vector<Subnet> allowed);

  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
  /// Does what has arrived, for a few milliseconds at most. Returns whether there was anything.
  bool serve();

 private:
  /// Returns the reply, if there is one.
  std::string carry_out(const OscMessage& message);
  void complain(const Address& sender, std::string_view fault);

  Api& api_;
  Endpoint endpoint_;
  std::vector<Subnet> allowed_;
  FileHandle socket_;
  std::string packet_;
  RateLimit rate_limit_{kMaxMessagesPerSecond};
  Instant complained_;
  Instant last_set_;
  int gestures_ = 0;
};

}  // namespace mullion::remote
