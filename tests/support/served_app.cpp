#include "tests/support/served_app.h"

#include <httplib.h>

namespace mullion::test {
namespace {

Arguments with_a_port(Arguments arguments) {
  if (std::ranges::count(arguments, "--http") + std::ranges::count(arguments, "--lead") == 0)
    arguments.insert(arguments.end(), {"--http", "0"});
  return mullion_with(arguments);
}

Arguments with_state_in(Arguments settings, const Path& folder) {
  settings.push_back("XDG_STATE_HOME=" + folder.string());
  return settings;
}

}  // namespace

HttpClient::HttpClient(int port) : client_(std::make_unique<httplib::Client>("127.0.0.1", port)) {
  client_->set_keep_alive(true);
  client_->set_tcp_nodelay(true);
  client_->set_read_timeout(60);
}

HttpClient::~HttpClient() = default;

Reply HttpClient::send(const std::string& method, const std::string& path, const std::string& body,
                       const Headers& headers) const {
  httplib::Request request;
  request.method = method;
  request.path = path;
  request.body = body;
  request.headers.insert(headers.begin(), headers.end());
  const httplib::Result result = client_->send(request);
  return result ? Reply{result->status, result->body} : Reply{};
}

int port_after(Process& process, std::string_view words) {
  const auto has_said = [&] { return process.output().contains(words); };
  if (!eventually([&] { return has_said() || process.has_ended(); }) || !has_said())
    throw Error("it never said \"{}\": {}", words, process.output());
  const std::string output = process.output();
  const std::size_t start = output.find(words);
  const std::string line = output.substr(start, output.find('\n', start) - start);
  return std::stoi(line.substr(line.find_last_of(": ") + 1));
}

ServedApp::ServedApp(Arguments arguments, const Path& folder, Arguments settings)
    : process(with_a_port(std::move(arguments)), folder,
              with_state_in(std::move(settings), folder)),
      port(port_after(process, "HTTP at ")),
      client(port) {}

Json ServedApp::call(const std::string& method, const std::string& path,
                     const std::string& body) const {
  const Reply reply = client.send(method, "/api" + path, body);
  if (reply.status != 200) throw Error("{} {}: {} {}", method, path, reply.status, reply.body);
  return reply.json();
}

bool ServedApp::says(std::string_view words) const {
  return eventually([&] { return process.output().contains(words); });
}

int ServedApp::end(int signal) {
  process.signal(signal);
  return process.wait();
}

}  // namespace mullion::test
