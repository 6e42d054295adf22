#include "remote/web.h"

#include "remote/status.h"
#include "remote/token.h"
#include "support/text.h"

namespace mullion::embedded {
std::string_view remote_html();
std::string_view remote_css();
std::string_view remote_js();
std::string_view icon();
}  // namespace mullion::embedded

namespace mullion::remote {
namespace {

constexpr std::string_view kApiPrefix = "/api";
constexpr std::string_view kFollowPath = "/api/follow";

/// The page holds nothing of the wall, and has to load before it can ask for the token.
std::optional<HttpResponse> page_at(std::string_view path) {
  const auto part = [](const char* type, std::string_view body) {
    return HttpResponse{.type = type, .body = std::string(body)};
  };
  if (path == "/") return part("text/html; charset=utf-8", embedded::remote_html());
  if (path == "/remote.css") return part("text/css; charset=utf-8", embedded::remote_css());
  if (path == "/remote.js") return part("text/javascript; charset=utf-8", embedded::remote_js());
  if (path == "/icon.svg") return part("image/svg+xml", embedded::icon());
  return std::nullopt;
}

template <typename Step>
std::optional<HttpResponse> with_errors_as_json(Step step) {
  const auto refusal = [](Status status, const Error& error) {
    return HttpResponse{.status = static_cast<unsigned>(status),
                        .body = to_text(Json{{"error", error.what()}}) + '\n'};
  };
  try {
    return step();
  } catch (const Refusal& error) {
    return refusal(error.status, error);
  } catch (const Error& error) {
    return refusal(Status::kBadRequest, error);
  }
}

/// A site can point a name of its own at 127.0.0.1, and then counts as the same origin.
bool names_loopback(std::string_view host) try {
  const bool has_port = !host.ends_with(']') && host.contains(':');
  const Endpoint named = Endpoint::parse(has_port ? std::string(host) : fmt::format("{}:80", host));
  return Address::parse(named.host).is_loopback();
} catch (const Error&) {
  return host.empty();  // which no browser sends
}

bool is_from_another_site(const HttpRequest& request) {
  const std::string_view origin = request.header("Origin");
  const std::string_view site = request.header("Sec-Fetch-Site");
  return (!origin.empty() && !origin.ends_with(fmt::format("://{}", request.header("Host")))) ||
         site == "cross-site" || site == "same-site";
}

Verb verb_of(std::string_view method) {
  if (method == "GET" || method == "HEAD") return Verb::kRead;
  if (method == "PUT") return Verb::kSet;
  if (method == "POST") return Verb::kDo;
  throw Refusal(Status::kWrongMethod, "the methods are GET, PUT and POST");
}

}  // namespace

Web::Web(Api& api, Endpoint endpoint, std::string token, HttpServer::Handler answers_followers)
    : api_(api),
      token_(std::move(token)),
      answers_followers_(std::move(answers_followers)),
      server_(
          std::move(endpoint),
          [this](const HttpRequest& request) {
            return with_errors_as_json([&] {
              check_caller(request);
              return std::nullopt;
            });
          },
          [this](const HttpRequest& request) {
            return with_errors_as_json([&] { return answer(request); });
          }) {}

bool Web::serve() {
  server_.serve();
  return std::exchange(had_caller_, false);
}

void Web::check_caller(const HttpRequest& request) {
  if (token_.empty() && !names_loopback(request.header("Host")))
    throw Refusal(Status::kForbidden, "without a token, only localhost is served");
  // Before the rate, so that another site cannot use up the operator's.
  const bool is_public = page_at(request.path).has_value();
  if (!is_public && is_from_another_site(request))
    throw Refusal(Status::kForbidden, "another site may not call this");
  std::string_view shown = request.header("Authorization");
  const bool is_bearer = ascii_lower(take_line(shown, ' ')) == "bearer";
  const bool has_token = token_.empty() || (is_bearer && is_same_secret(trimmed(shown), token_));
  // A leader paces its followers itself, and a flood from their machine must not shut them out.
  const bool is_follower = answers_followers_ && has_token && request.path == kFollowPath;
  if (!is_follower && !rate_limit_.admits(request.sender))
    throw Refusal(Status::kTooMany, "more than {} requests a second", kMaxRequestsPerSecond);
  if (!is_public && !has_token)
    throw Refusal(Status::kUnauthorised, "the token is missing or wrong");
  if (parse_number(request.header("Content-Length")).value_or(0) > kMaxBodyBytes)
    throw Refusal(Status::kTooLarge, "a body has at most {} bytes", kMaxBodyBytes);
  had_caller_ = true;
}

std::optional<HttpResponse> Web::answer(const HttpRequest& request) {
  const Verb verb = verb_of(request.method);
  if (auto page = page_at(request.path); page && verb == Verb::kRead) return page;
  if (request.path == "/metrics" && verb == Verb::kRead)
    return HttpResponse{.type = "text/plain; version=0.0.4; charset=utf-8",
                        .body = metrics_of(api_.session)};
  if (request.path == kFollowPath && verb == Verb::kDo) {
    if (!answers_followers_) throw Refusal(Status::kConflict, "it was not started with --lead");
    return answers_followers_(request);
  }
  if (!request.path.starts_with(kApiPrefix))
    throw Refusal(Status::kNotFound, "the page is at /, and the API under /api");
  const Json result = api_.answer({verb, std::string_view(request.path).substr(kApiPrefix.size()),
                                   verb == Verb::kSet ? parse_json(request.body) : Json(),
                                   std::string(request.argument("gesture"))});
  return HttpResponse{.body = to_text(result) + '\n'};
}

}  // namespace mullion::remote
