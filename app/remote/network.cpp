#include "remote/network.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <memory>
#include <optional>

#include "support/error.h"
#include "support/text.h"

namespace mullion::remote {
namespace {

constexpr std::size_t kIpv4Offset = 12;
constexpr Subnet kIpv4{{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}}, 8 * kIpv4Offset};

std::optional<int> whole_number(std::string_view text, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || number < 0 || number > most) return std::nullopt;
  return number;
}

using AddressList = std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)>;

AddressList addresses_of(const Endpoint& endpoint, int type, int flags) {
  const addrinfo wanted{.ai_flags = flags, .ai_socktype = type};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(),
                                      &wanted, &found))
    throw Error("{}: {}", endpoint.host, ::gai_strerror(error));
  return {found, ::freeaddrinfo};
}

}  // namespace

Address Address::of(const sockaddr& socket_address) {
  Address address = kIpv4.address;
  if (socket_address.sa_family == AF_INET) {
    const in_addr& four = reinterpret_cast<const sockaddr_in&>(socket_address).sin_addr;
    std::memcpy(&address.bytes[kIpv4Offset], &four, sizeof four);
  } else {
    const in6_addr& six = reinterpret_cast<const sockaddr_in6&>(socket_address).sin6_addr;
    std::memcpy(address.bytes.data(), &six, sizeof six);
  }
  return address;
}

Address Address::parse(const std::string& text) {
  Address address = kIpv4.address;
  if (::inet_pton(AF_INET, text.c_str(), &address.bytes[kIpv4Offset]) != 1 &&
      ::inet_pton(AF_INET6, text.c_str(), address.bytes.data()) != 1)
    throw Error("\"{}\" is no IP address, such as 192.168.1.20", shortened(text));
  return address;
}

bool Address::is_loopback() const {
  return kIpv4.holds(*this) ? bytes[kIpv4Offset] == 127 : *this == parse("::1");
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> letters{};
  const bool is_four = kIpv4.holds(*this);
  return ::inet_ntop(is_four ? AF_INET : AF_INET6, &bytes.at(is_four ? kIpv4Offset : 0),
                     letters.data(), letters.size());
}

Subnet Subnet::parse(const std::string& text) {
  const std::size_t slash = text.find('/');
  Subnet subnet{Address::parse(text.substr(0, slash))};
  if (slash == std::string::npos) return subnet;
  const int width = !text.contains(':') ? 32 : 128;
  const auto bits = whole_number(std::string_view(text).substr(slash + 1), width);
  if (!bits)
    throw Error("in \"{}\", a number from 0 to {} must follow the /", shortened(text), width);
  subnet.prefix_bits = 128 - width + *bits;
  return subnet;
}

bool Subnet::holds(const Address& other) const {
  for (std::size_t index = 0; index < address.bytes.size(); ++index) {
    const int free_bits = std::clamp(8 * static_cast<int>(index + 1) - prefix_bits, 0, 8);
    if ((address.bytes.at(index) ^ other.bytes.at(index)) >> free_bits != 0) return false;
  }
  return true;
}

Endpoint Endpoint::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = colon == std::string_view::npos ? "localhost" : text.substr(0, colon);
  const auto port = whole_number(text.substr(colon + 1), 65535);
  if (!port || host.empty() || host.find_first_of("/@") != std::string_view::npos)
    throw Error("expected a port up to 65535, or ADDRESS:PORT, not \"{}\"", shortened(text));
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {ascii_lower(host) == "localhost" ? "127.0.0.1" : std::string(host), *port};
}

std::string Endpoint::text() const {
  return !host.contains(':') ? fmt::format("{}:{}", host, port)
                             : fmt::format("[{}]:{}", host, port);
}

std::vector<Address> look_up(const std::string& host) {
  const AddressList found = addresses_of({host}, SOCK_STREAM, 0);
  std::vector<Address> addresses;
  for (const addrinfo* each = found.get(); each != nullptr; each = each->ai_next)
    addresses.push_back(Address::of(*each->ai_addr));
  return addresses;
}

FileHandle listen_at(Endpoint& endpoint, int type) {
  const AddressList found = addresses_of(endpoint, type, AI_NUMERICHOST);
  FileHandle socket(::socket(found->ai_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int yes = 1;
  // At power-on the show may start before the network has given the machine its address.
  ::setsockopt(socket.get(), IPPROTO_IP, IP_FREEBIND, &yes, sizeof yes);
  if (type == SOCK_STREAM) ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (!socket || ::bind(socket.get(), found->ai_addr, found->ai_addrlen) != 0 ||
      (type == SOCK_STREAM && ::listen(socket.get(), SOMAXCONN) != 0))
    throw Error("cannot listen on {}: {}", endpoint.text(), system_reason());
  ::getsockname(socket.get(), found->ai_addr, &found->ai_addrlen);
  // Both families keep the port in the same place.
  endpoint.port = ntohs(reinterpret_cast<const sockaddr_in*>(found->ai_addr)->sin_port);
  return socket;
}

}  // namespace mullion::remote
