// Addresses and listening sockets.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "support/files.h"

namespace mullion::remote {

/// IPv6, or IPv4 mapped into it.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] static Address of(const sockaddr& socket_address);
  /// Of digits only: no name is looked up. Throws Error.
  [[nodiscard]] static Address parse(const std::string& text);

  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Address&) const = default;
};

/// One address, or many, as 192.168.1.0/24.
struct Subnet {
  Address address;
  int prefix_bits = 128;

  /// Throws Error.
  [[nodiscard]] static Subnet parse(const std::string& text);
  [[nodiscard]] bool holds(const Address& other) const;
};

struct Endpoint {
  std::string host;
  int port = 0;

  /// [HOST:]PORT, with an IPv6 address in brackets. The host is 127.0.0.1 by default. Throws Error.
  [[nodiscard]] static Endpoint parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

/// At least one. It may wait for a name server. Throws Error.
[[nodiscard]] std::vector<Address> look_up(const std::string& host);

/// It does not block. `type` is SOCK_STREAM or SOCK_DGRAM, and port 0 becomes a free one. The host
/// must be an address, which the machine need not have yet. Throws Error.
[[nodiscard]] FileHandle listen_at(Endpoint& endpoint, int type);

}  // namespace mullion::remote
