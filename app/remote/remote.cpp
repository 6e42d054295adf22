#include "remote/remote.h"

#include "remote/osc.h"
#include "remote/web.h"
#include "support/log.h"

namespace mullion::remote {

Remote::Remote(Session& session, const RemoteOptions& options)
    : api_(std::make_unique<Api>(session)) {
  if (options.http) web_ = std::make_unique<Web>(*api_, *options.http, options.token);
  if (options.osc) osc_ = std::make_unique<OscServer>(*api_, *options.osc, options.osc_senders);
  for (const std::string& line : describe()) log::detail("{}", line);
}

Remote::~Remote() = default;

void Remote::serve() {
  if (web_ && web_->serve()) last_call_ = Clock::now();
  if (osc_ && osc_->serve()) last_call_ = Clock::now();
}

bool Remote::is_busy() const {
  return Clock::now() - last_call_ < std::chrono::milliseconds(250);
}

std::vector<std::string> Remote::describe() const {
  std::vector<std::string> lines;
  if (web_) lines.push_back(fmt::format("HTTP at http://{}/", web_->endpoint().text()));
  if (osc_) lines.push_back(fmt::format("OSC at {}", osc_->endpoint().text()));
  return lines;
}

}  // namespace mullion::remote
