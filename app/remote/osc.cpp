#include "remote/osc.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <lo/lo.h>

#include <algorithm>
#include <cstring>

#include "support/log.h"
#include "support/text.h"

namespace mullion::remote {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;

using Message = std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)>;

constexpr std::size_t kMaxPacketBytes = 65536;
constexpr std::size_t kMaxBundled = 256;

/// liblo's arguments are aligned to four bytes only.
template <typename T>
T read_as(const void* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

Json argument_of(char type, const void* bytes) {
  switch (type) {
    case LO_INT32: return read_as<std::int32_t>(bytes);
    case LO_INT64: return read_as<std::int64_t>(bytes);
    // By way of its shortest decimal, so that 0.9 does not reach the file as 0.899999976.
    case LO_FLOAT: return std::strtod(fmt::to_string(read_as<float>(bytes)).c_str(), nullptr);
    case LO_DOUBLE: return read_as<double>(bytes);
    case LO_STRING:
    case LO_SYMBOL: return static_cast<const char*>(bytes);
    case LO_TRUE:
    case LO_INFINITUM: return true;  // OSC 1.1 calls it an impulse
    case LO_FALSE: return false;
    case LO_NIL: return nullptr;
    default: throw Error("no value has the OSC type '{}'", type);
  }
}

OscMessage parse_message(std::string_view packet) {
  // liblo reads a blob's size, and the last string, before it checks where the packet ends.
  std::string padded = std::string(packet).append(8, '\0');
  const Message message(lo_message_deserialise(padded.data(), packet.size(), nullptr),
                        lo_message_free);
  if (!message) throw Error("that is no OSC message");
  OscMessage parsed{padded.substr(0, padded.find('\0'))};
  const std::string_view types = lo_message_get_types(message.get());
  lo_arg** arguments = lo_message_get_argv(message.get());
  for (const char type : types) parsed.arguments.push_back(argument_of(type, *arguments++));
  return parsed;
}

void add_argument(lo_message message, const Json& value) {
  if (value.is_null()) {
    lo_message_add_nil(message);
  } else if (value.is_boolean()) {
    lo_message_add_int32(message, value.get<bool>() ? 1 : 0);
  } else if (value.is_number()) {
    lo_message_add_float(message, value.get<float>());
  } else {
    lo_message_add_string(message,
                          (value.is_string() ? value.get<std::string>() : to_text(value)).c_str());
  }
}

}  // namespace

// liblo's own server listens on every interface, so the socket and the bundles are handled here.
std::vector<OscMessage> parse_osc(std::string_view packet) {
  constexpr std::size_t kBundleHeaderBytes = 16;
  std::vector<OscMessage> messages;
  std::vector<std::string_view> unread{packet};  // the next one last
  for (std::size_t count = 0; !unread.empty(); ++count) {
    if (count > kMaxBundled) throw Error("a bundle holds at most {} messages", kMaxBundled);
    std::string_view rest = unread.back();
    unread.pop_back();
    if (!rest.starts_with("#bundle\0"sv) || rest.size() < kBundleHeaderBytes) {
      messages.push_back(parse_message(rest));
      continue;
    }
    const auto first = std::ssize(unread);
    for (rest.remove_prefix(kBundleHeaderBytes); !rest.empty();) {
      const std::size_t size =
          rest.size() < 4 ? rest.size() : ntohl(read_as<std::uint32_t>(rest.data()));
      if (size + 4 > rest.size()) throw Error("the OSC bundle is cut off");
      unread.push_back(rest.substr(4, size));
      rest.remove_prefix(4 + size);
    }
    std::reverse(unread.begin() + first, unread.end());
  }
  return messages;
}

std::string format_osc(const std::string& path, const Json& value) {
  const Message message(lo_message_new(), lo_message_free);
  for (const Json& each : value.is_array() ? value : Json::array({value}))
    add_argument(message.get(), each);
  std::string packet(lo_message_length(message.get(), path.c_str()), '\0');
  lo_message_serialise(message.get(), path.c_str(), packet.data(), nullptr);
  return packet;
}

OscServer::OscServer(Api& api, Endpoint endpoint, std::vector<Subnet> allowed)
    : api_(api),
      endpoint_(std::move(endpoint)),
      allowed_(std::move(allowed)),
      socket_(listen_at(endpoint_, SOCK_DGRAM)),
      packet_(kMaxPacketBytes, '\0') {}

bool OscServer::serve() {
  bool had_any = false;
  for (const Instant limit = Clock::now() + 1ms; Clock::now() < limit;) {
    sockaddr_storage storage{};
    auto* from = reinterpret_cast<sockaddr*>(&storage);
    socklen_t from_size = sizeof storage;
    const ssize_t size =
        ::recvfrom(socket_.get(), packet_.data(), packet_.size(), 0, from, &from_size);
    if (size < 0) break;
    const Address sender = Address::of(*from);
    if (!sender.is_loopback() &&
        std::ranges::none_of(allowed_, [&](const Subnet& each) { return each.holds(sender); })) {
      complain(sender, "it is not in --osc-allow");
      continue;
    }
    had_any = true;
    const auto admits = [&] {
      if (rate_limit_.admits(sender)) return true;
      complain(sender, "it sends too many messages, and some are dropped");
      return false;
    };
    const auto reply = [&](std::string_view bytes) {
      if (!bytes.empty()) ::sendto(socket_.get(), bytes.data(), bytes.size(), 0, from, from_size);
    };
    if (!admits()) continue;
    const auto attempt = [&](auto step) {
      try {
        step();
      } catch (const Error& error) {
        complain(sender, error.what());
        reply(format_osc("/error", error.what()));
      }
    };
    std::vector<OscMessage> messages;
    attempt([&] { messages = parse_osc({packet_.data(), static_cast<std::size_t>(size)}); });
    for (const OscMessage& message : messages) {
      if (&message == messages.data() || admits()) attempt([&] { reply(carry_out(message)); });
    }
  }
  return had_any;
}

std::string OscServer::carry_out(const OscMessage& message) {
  const auto& [path, arguments] = message;
  if (path == "/error") return "";  // two programs must not trade them for ever
  if (Api::is_action(path)) {
    // A button sends 1 when it is pressed, and 0 when it is let go.
    if (arguments.empty() || flag_of(arguments.front()) != false) api_.answer({Verb::kDo, path});
    return "";
  }
  if (arguments.empty()) return format_osc(path, api_.answer({Verb::kRead, path}));
  // A fader's stream of values is one step to undo.
  if (Clock::now() - std::exchange(last_set_, Clock::now()) > 500ms) ++gestures_;
  api_.answer({Verb::kSet, path, arguments.size() == 1 ? arguments.front() : arguments,
               fmt::format("{} {}", path, gestures_)});
  return "";
}

void OscServer::complain(const Address& sender, std::string_view fault) {
  if (Clock::now() - complained_ < 5s) return;
  complained_ = Clock::now();
  log::warning("OSC from {}: {}", sender.text(), fault);
}

}  // namespace mullion::remote
