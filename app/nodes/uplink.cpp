#include "nodes/uplink.h"

#include <httplib.h>

#include "remote/json.h"
#include "support/sleep.h"

namespace mullion::nodes {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxStateBytes = 64 * kMebibyte;

std::string cause_of(int status, const std::string& body) {
  const auto json = nlohmann::json::parse(body, nullptr, false);
  const bool has_cause = json.is_object() && json.contains("error") && json["error"].is_string();
  return has_cause ? json["error"].get<std::string>() : fmt::format("HTTP status {}", status);
}

/// Throws Error.
std::string post(httplib::Client& client, std::string body) {
  std::string reply;
  httplib::Request request;
  request.method = "POST";
  request.path = "/api/follow";
  request.body = std::move(body);
  request.set_header("Content-Type", "application/json");
  request.content_receiver = [&reply](const char* bytes, std::size_t size, auto, auto) {
    return reply.append(bytes, size).size() <= kMaxStateBytes;
  };
  const httplib::Result result = client.send(request);
  if (!result) throw Error("it does not answer");
  if (result->status != 200) throw Error("{}", cause_of(result->status, reply));
  return reply;
}

}  // namespace

Uplink::Uplink(remote::Endpoint leader, std::string token, FollowerReport first)
    : leader_(std::move(leader)),
      token_(std::move(token)),
      report_(std::move(first)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Uplink::run(const std::stop_token& stop) {
  // A name may have several addresses, of which the leader listens on one.
  for (std::size_t attempt = 0; !stop.stop_requested(); ++attempt) {
    try {
      const std::vector<remote::Address> addresses = remote::look_up(leader_.host);
      talk_to({addresses[attempt % addresses.size()].text(), leader_.port}, stop);
    } catch (const Error& error) {
      News news = news_.get();
      news.problem = error.what();
      news_.set(std::move(news));
      sleep_unless_stopped(200ms, stop);
    }
  }
}

void Uplink::talk_to(const remote::Endpoint& address, const std::stop_token& stop) {
  httplib::Client client(address.host, address.port);
  client.set_keep_alive(true);
  client.set_tcp_nodelay(true);
  client.set_connection_timeout(700ms);  // sooner than TCP would try again
  client.set_read_timeout(2s);
  client.set_write_timeout(2s);
  if (!token_.empty()) client.set_bearer_token_auth(token_);
  const std::stop_callback hang_up(stop, [&client] { client.stop(); });
  // A new connection asks for everything, in case it was the last answer that ended the old one.
  for (LeaderState known; !stop.stop_requested();) {
    FollowerReport report = report_.get();
    report.has = known.versions;
    const LeaderState state = parse_state(post(client, format_report(report)), known);
    const bool is_new = state.versions != known.versions;
    known = state;
    news_.set({is_new ? std::make_shared<const LeaderState>(state) : news_.get().state, address,
               Clock::now()});
  }
}

}  // namespace mullion::nodes
