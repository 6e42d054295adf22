// Remote control, which is off until it is asked for. Main thread only.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/session.h"
#include "remote/network.h"

namespace mullion::remote {

class Api;
class OscServer;
class Web;

struct RemoteOptions {
  std::optional<Endpoint> http;
  std::string token;  // empty for none
  std::optional<Endpoint> osc;
  std::vector<Subnet> osc_senders;
};

class Remote {
 public:
  /// The session must outlive it. Throws Error.
  Remote(Session& session, const RemoteOptions& options);
  Remote(const Remote&) = delete;
  Remote& operator=(const Remote&) = delete;
  ~Remote();

  /// Carries out the calls that have arrived. It never waits.
  void serve();
  /// Whether there have been calls lately, so that more are likely.
  [[nodiscard]] bool is_busy() const;
  /// A line for each port.
  [[nodiscard]] std::vector<std::string> describe() const;

 private:
  std::unique_ptr<Api> api_;
  std::unique_ptr<Web> web_;
  std::unique_ptr<OscServer> osc_;
  Instant last_call_;
};

}  // namespace mullion::remote
