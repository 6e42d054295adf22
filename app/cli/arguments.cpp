#include "cli/arguments.h"

#include <charconv>

#include "remote/token.h"
#include "support/error.h"
#include "support/text.h"

namespace mullion::cli {
namespace {

constexpr Size kDefaultGrid{2, 2};
constexpr Size kGridResolution{1920, 1080};

Size parse_size(std::string_view option, std::string_view text, std::string_view example) {
  const std::string lower = ascii_lower(text);
  const char* end = lower.data() + lower.size();
  Size size;
  const char* cross = std::from_chars(lower.data(), end, size.width).ptr;
  if (*cross != 'x' || std::from_chars(cross + 1, end, size.height).ptr != end || size.width < 1 ||
      size.height < 1) {
    throw Error("{} takes two whole numbers from 1, such as {}, not \"{}\"", option, example, text);
  }
  return size;
}

Wall grid_for(const WallArguments& arguments, const Wall& by_default) {
  if (arguments.grid.empty() && arguments.screen_size.empty()) return by_default;
  return make_grid(
      arguments.grid.empty() ? kDefaultGrid : parse_size("--grid", arguments.grid, "3x2"),
      arguments.screen_size.empty()
          ? kGridResolution
          : parse_size("--screen-size", arguments.screen_size, "1920x1080"));
}

/// What `make` refuses is the command line's fault.
template <typename Make>
auto from_command_line(std::string_view context, Make make) {
  try {
    return make();
  } catch (const Error& error) {
    throw UsageError("{}{}", context, error.what());
  }
}

struct Port {
  std::optional<remote::Endpoint> endpoint;
  bool is_beyond_loopback = false;
};

Port parse_port(std::string_view option, const std::string& text) {
  if (text.empty()) return {};
  return from_command_line(fmt::format("{}: ", option), [&] {
    const auto endpoint = remote::Endpoint::parse(text);
    return Port{endpoint, !remote::Address::parse(endpoint.host).is_loopback()};
  });
}

}  // namespace

Wall demo_wall(bool simulates_panels) {
  constexpr double kBezel = 12;
  Wall wall = make_grid(kDefaultGrid, {960, 540}, kBezel);
  int panel = 0;
  for (Screen& screen : wall.screens) screen.simulated_panel = simulates_panels ? ++panel : 0;
  return wall;
}

Document open_wall(const WallArguments& arguments, const Wall& by_default) {
  return adjusted(arguments.file.empty() ? Document(from_command_line(
                                               "", [&] { return grid_for(arguments, by_default); }))
                                         : Document::open(arguments.file),
                  arguments);
}

Document adjusted(Document document, const WallArguments& arguments) {
  Command command;
  for (const std::string& text : arguments.assignments) {
    command.push_back(
        from_command_line(fmt::format("--set {}: ", text), [&] { return parse_assignment(text); }));
  }
  from_command_line("--set: ", [&] { document.adjust(command); });
  return document;
}

NetworkOptions network_options(const RemoteArguments& arguments) {
  const Port http = parse_port("--http", arguments.http);
  const Port osc = parse_port("--osc", arguments.osc);
  const Port lead = parse_port("--lead", arguments.lead);
  if ((http.is_beyond_loopback || lead.is_beyond_loopback) && arguments.token_file.empty())
    throw UsageError(
        "HTTP beyond loopback needs --token-file FILE; a file that is missing is made");
  if (osc.is_beyond_loopback && arguments.osc_senders.empty())
    throw UsageError("OSC beyond loopback needs --osc-allow, with the senders' addresses");
  remote::RemoteOptions options{.http = http.endpoint, .osc = osc.endpoint};
  for (const std::string& sender : arguments.osc_senders) {
    options.osc_senders.push_back(
        from_command_line("--osc-allow: ", [&] { return remote::Subnet::parse(sender); }));
  }
  const bool follows = !arguments.follow.empty();
  if (!arguments.token_file.empty())  // a follower's has to be a copy of its leader's
    options.token =
        (follows ? remote::read_token : remote::read_or_make_token)(arguments.token_file);
  if (lead.endpoint) return {options, Role::kLeader, *lead.endpoint};
  if (!follows) return {options};
  return {options, Role::kFollower, from_command_line("--follow: ", [&] {
            return remote::Endpoint::parse(arguments.follow);
          })};
}

std::vector<std::string> lasting_options(const PlayArguments& arguments) {
  std::vector<std::string> words;
  const auto add = [&words](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  const auto add_path = [&](const char* option, const std::string& path) {
    if (!path.empty()) add(option, std::filesystem::absolute(path));
  };
  if (arguments.wall.backend == BackendChoice::kCpu) add("--backend", "cpu");
  if (arguments.wall.backend == BackendChoice::kCuda) add("--backend", "cuda");
  add("--http", arguments.remote.http);
  add_path("--token-file", arguments.remote.token_file);
  add("--osc", arguments.remote.osc);
  add("--node", arguments.wall.node);
  add("--lead", arguments.remote.lead);
  add("--follow", arguments.remote.follow);
  for (const std::string& sender : arguments.remote.osc_senders) add("--osc-allow", sender);
  add_path("--log", arguments.log);
  if (arguments.skips_tls_verification) words.emplace_back("--tls-no-verify");
  return words;
}

Content parse_content(const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    if (extension_of(argument) == ".toml")
      throw UsageError("a wall file goes after --wall: --wall {}", argument);
  }
  return from_command_line("", [&] { return Content::parse(arguments); });
}

}  // namespace mullion::cli
