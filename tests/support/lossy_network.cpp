#include "tests/support/lossy_network.h"

#include <endian.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <netinet/in.h>
#include <cstring>
#include <map>
#include <random>

namespace mullion::test {
namespace {

using namespace std::chrono_literals;

/// Of its namespace, and of its interface.
std::string name_of_host(std::size_t host) {
  return fmt::format("ml{}-{}", ::getpid(), host);
}

void shell(const std::string& script) {
  Process program({"sh", "-ec", script});
  if (program.wait() != 0) throw Error("{}: {}", script, program.output());
}

/// GStreamer's reply is UDP with two big-endian times in nanoseconds: the asker's, then the
/// leader's.
void advance_time_in(std::string& packet, Duration amount) {
  constexpr std::size_t kProtocol = 9;
  constexpr std::size_t kChecksum = 26;
  constexpr std::size_t kLeadersTime = 36;
  std::uint64_t time = 0;
  if (packet.size() != kLeadersTime + sizeof time || packet[kProtocol] != IPPROTO_UDP) return;
  std::memcpy(&time, &packet[kLeadersTime], sizeof time);
  time = htobe64(be64toh(time) + static_cast<std::uint64_t>(amount.count()));
  std::memcpy(&packet[kLeadersTime], &time, sizeof time);
  packet.replace(kChecksum, 2, 2, '\0');  // which stands for none
}

}  // namespace

LossyNetwork::LossyNetwork(std::vector<Drift> drifts) : drifts_(std::move(drifts)) {
  while (tunnels_.size() < drifts_.size()) {
    const std::string name = name_of_host(tunnels_.size());
    const FileHandle& tunnel =
        tunnels_.emplace_back(::open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC));
    ifreq request{};
    request.ifr_flags = IFF_TUN | IFF_NO_PI;
    name.copy(request.ifr_name, IFNAMSIZ - 1);
    if (::ioctl(tunnel.get(), TUNSETIFF, &request) != 0)
      throw Error("cannot make {}: {}", name, system_reason());
    shell(fmt::format(
        "ip netns add {0}; ip link set {0} netns {0}; ip -n {0} addr add 10.77.0.{1}/24 dev {0};"
        "ip -n {0} link set {0} up; ip -n {0} link set lo up",
        name, tunnels_.size()));
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { relay(stop); });
}

LossyNetwork::~LossyNetwork() {
  for (std::size_t host = 0; host < tunnels_.size(); ++host)
    Process({"ip", "netns", "del", name_of_host(host)}).wait();
}

Arguments LossyNetwork::on(int host, int clock_offset, const Arguments& command) {
  Arguments words{"ip",
                  "netns",
                  "exec",
                  name_of_host(static_cast<std::size_t>(host)),
                  "unshare",
                  "--time",
                  fmt::format("--monotonic={}", clock_offset)};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

void LossyNetwork::relay(const std::stop_token& stop) const {
  constexpr std::size_t kLastByteOfDestination = 19;
  std::mt19937 random(1);
  std::multimap<Instant, std::string> under_way;
  std::vector<pollfd> waiting;
  for (const FileHandle& tunnel : tunnels_) waiting.push_back({tunnel.get(), POLLIN, 0});
  while (!stop.stop_requested()) {
    const Duration rest = under_way.empty() ? 100ms : under_way.begin()->first - Clock::now();
    const timespec limit{0, std::max(rest, Duration::zero()).count()};
    ::ppoll(waiting.data(), waiting.size(), &limit, nullptr);
    for (const FileHandle& tunnel : tunnels_) {
      std::array<char, 2048> packet{};
      for (ssize_t size = 0; (size = ::read(tunnel.get(), packet.data(), packet.size())) > 0;) {
        if (is_cut || random() % 100 < 2 || packet[0] >> 4 != 4) continue;
        under_way.emplace(Clock::now() + 3ms + std::chrono::microseconds(random() % 4000),
                          std::string(packet.data(), static_cast<std::size_t>(size)));
      }
    }
    for (; !under_way.empty() && under_way.begin()->first <= Clock::now();
         under_way.erase(under_way.begin())) {
      std::string& packet = under_way.begin()->second;
      const auto host = static_cast<std::size_t>(packet[kLastByteOfDestination] - 1);
      if (host >= tunnels_.size()) continue;
      advance_time_in(packet, drifts_[host].lost_by(Clock::now()));
      static_cast<void>(tunnels_[host].write(packet));
    }
  }
}

}  // namespace mullion::test
