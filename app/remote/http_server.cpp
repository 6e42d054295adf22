#include "remote/http_server.h"

#include <fcntl.h>
#include <microhttpd.h>

#include "support/error.h"
#include "support/log.h"

namespace mullion::remote {
namespace {

using namespace std::chrono_literals;

constexpr unsigned kIdleSeconds = 10;
/// Requests that have not been answered by then wait for the next turn.
constexpr Duration kLongestTurn = 2ms;

std::string_view look_up(MHD_Connection* connection, MHD_ValueKind kind, const char* name) {
  const char* value = MHD_lookup_connection_value(connection, kind, name);
  return value != nullptr ? value : "";
}

bool send(MHD_Connection* connection, HttpResponse answer) {
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
      MHD_create_response_from_buffer(answer.body.size(), answer.body.data(),
                                      MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  const auto add = [&](const char* name, const char* value) {
    MHD_add_response_header(response.get(), name, value);
  };
  add("Content-Type", answer.type);
  add("Cache-Control", "no-store");
  add("X-Content-Type-Options", "nosniff");
  add("Cross-Origin-Resource-Policy", "same-origin");
  add("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; form-action 'none'");
  if (answer.status == MHD_HTTP_UNAUTHORIZED) add("WWW-Authenticate", "Bearer");
  if (answer.status == MHD_HTTP_TOO_MANY_REQUESTS) add("Retry-After", "1");
  return MHD_queue_response(connection, answer.status, response.get()) == MHD_YES;
}

HttpRequest* new_request(MHD_Connection* connection, const char* method, const char* path) {
  const auto* info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
  return new HttpRequest{.method = method,
                         .path = path,
                         .sender = Address::of(*info->client_addr),
                         .received = Clock::now(),
                         .connection = connection};
}

void delete_request(void* /*server*/, MHD_Connection* /*connection*/, void** request,
                    MHD_RequestTerminationCode /*why*/) {
  delete static_cast<HttpRequest*>(std::exchange(*request, nullptr));
}

}  // namespace

std::string_view HttpRequest::header(const char* name) const {
  return look_up(connection, MHD_HEADER_KIND, name);
}

std::string_view HttpRequest::argument(const char* name) const {
  return look_up(connection, MHD_GET_ARGUMENT_KIND, name);
}

HttpServer::HttpServer(Endpoint endpoint, Handler screen, Handler answer)
    : endpoint_(std::move(endpoint)), screen_(std::move(screen)), answer_(std::move(answer)) {
  const MHD_AccessHandlerCallback on_request =
      [](void* server, MHD_Connection* connection, const char* path, const char* method,
         const char* /*version*/, const char* body, std::size_t* body_size, void** request) {
        try {
          const bool is_new = *request == nullptr;
          if (is_new) *request = new_request(connection, method, path);
          const bool stays = static_cast<HttpServer*>(server)->advance(
              *static_cast<HttpRequest*>(*request), is_new, {body, std::exchange(*body_size, 0)});
          return stays ? MHD_YES : MHD_NO;
        } catch (const std::exception& error) {
          log::error("an HTTP request failed: {}", error.what());
          return MHD_NO;
        }
      };
  const FileHandle socket = listen_at(endpoint_, SOCK_STREAM);
  // clang-format off
  daemon_ = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, nullptr, nullptr,
                             on_request, this,
                             MHD_OPTION_LISTEN_SOCKET, ::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0),
                             MHD_OPTION_CONNECTION_LIMIT, kMaxConnections,
                             MHD_OPTION_PER_IP_CONNECTION_LIMIT, kMaxConnectionsOfOne,
                             MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,
                             MHD_OPTION_NOTIFY_COMPLETED, &delete_request, nullptr,
                             MHD_OPTION_END);
  // clang-format on
  if (daemon_ == nullptr) throw Error("cannot serve HTTP on {}", endpoint_.text());
}

HttpServer::~HttpServer() {
  wake_waiting();  // the library cannot stop with any suspended
  MHD_stop_daemon(daemon_);
}

void HttpServer::wake_waiting() {
  for (MHD_Connection* connection : std::exchange(waiting_, {})) MHD_resume_connection(connection);
}

void HttpServer::serve() {
  wake_waiting();
  end_of_turn_ = Clock::now() + kLongestTurn;
  // A pass takes each connection one step: accepting, reading or writing.
  for (int pass = 0; pass < 4; ++pass) MHD_run(daemon_);
}

bool HttpServer::advance(HttpRequest& request, bool is_new, std::string_view more_body) {
  if (is_new) {
    auto refusal = screen_(request);
    return !refusal || send(request.connection, *std::move(refusal));
  }
  if (!more_body.empty()) {
    request.body += more_body;
    return request.body.size() <= kMaxBodyBytes;  // which only a body in chunks can get past
  }
  auto response = Clock::now() < end_of_turn_ ? answer_(request) : std::nullopt;
  if (response) return send(request.connection, *std::move(response));
  MHD_suspend_connection(request.connection);
  waiting_.push_back(request.connection);
  return true;
}

}  // namespace mullion::remote
