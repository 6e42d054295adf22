#include "nodes/network_clock.h"

#include <gst/net/net.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace mullion::nodes {
namespace {

using namespace std::chrono_literals;

// A line through 50 seconds of replies averages jitter away, and holds the rate when they stop.
constexpr GstClockTime kPollInterval = 100 * GST_MSECOND;
constexpr int kRepliesFitted = 512;
constexpr int kRepliesToStart = 8;

GstOwner owned(void* object) {
  return {object, gst_object_unref};
}

GstOwner make_provider(const ShowClock& show_clock, const remote::Endpoint& endpoint) {
  gst_init(nullptr, nullptr);
  const GstOwner clock = owned(gst_object_ref_sink(
      g_object_new(GST_TYPE_SYSTEM_CLOCK, "clock-type", GST_CLOCK_TYPE_MONOTONIC, nullptr)));
  auto* served = static_cast<GstClock*>(clock.get());
  gst_clock_set_calibration(served, 0, static_cast<GstClockTime>(show_clock.offset().count()), 1,
                            1);
  return owned(gst_net_time_provider_new(served, endpoint.host.c_str(), endpoint.port));
}

GstOwner make_bus() {
  gst_init(nullptr, nullptr);
  return owned(gst_bus_new());
}

void* internal_clock_of(void* client) {
  void* clock = nullptr;
  g_object_get(client, "internal-clock", &clock, nullptr);
  return clock;
}

Duration read_time(const GstStructure* facts, const char* name) {
  guint64 nanoseconds = 0;
  gst_structure_get_uint64(facts, name, &nanoseconds);
  return Duration(nanoseconds);
}

}  // namespace

void prepare_for_clocks() {
  ::setenv("GST_REGISTRY_DISABLE", "yes", /*replace=*/1);
}

ClockServer::ClockServer(const ShowClock& clock, const remote::Endpoint& endpoint)
    : provider_(make_provider(clock, endpoint)) {
  if (!provider_) throw Error("cannot serve the clock on UDP {}", endpoint.text());
}

ClockClient::ClockClient(const remote::Endpoint& leader)
    : bus_(make_bus()),
      client_(owned(gst_net_client_clock_new(nullptr, leader.host.c_str(), leader.port, 0))),
      estimate_(owned(internal_clock_of(client_.get()))) {
  // GStreamer keeps one estimate for each address. Setting the window empties it of an earlier run.
  g_object_set(estimate_.get(), "timeout", kPollInterval, "window-size", kRepliesFitted, nullptr);
  g_object_set(client_.get(), "bus", bus_.get(), nullptr);
}

std::optional<Duration> ClockClient::offset() {
  while (GstMessage* message = gst_bus_pop(static_cast<GstBus*>(bus_.get()))) {
    const GstStructure* facts = gst_message_get_structure(message);
    const Duration remote = read_time(facts, "remote");
    const Duration ahead = (read_time(facts, "remote-min-estimate") - remote) / 2 +
                           (read_time(facts, "remote-max-estimate") - remote) / 2;
    gst_message_unref(message);
    // Until the estimate agrees with the replies, it is still that of an earlier run.
    if (replies_ < kRepliesToStart && std::chrono::abs(ahead) < 50ms) ++replies_;
    if (replies_ == kRepliesToStart) residual_ += (ahead - residual_) / 16;
  }
  if (replies_ < kRepliesToStart) return std::nullopt;
  auto* clock = static_cast<GstClock*>(estimate_.get());
  std::array<GstClockTime, 4> line{};
  gst_clock_get_calibration(clock, line.data(), &line[1], &line[2], &line[3]);
  // Both count CLOCK_MONOTONIC.
  const auto now = static_cast<GstClockTime>(Clock::now().time_since_epoch().count());
  return Duration(
      gst_clock_adjust_with_calibration(clock, now, line[0], line[1], line[2], line[3]) - now);
}

bool steer(ShowClock& clock, Duration offset, Duration elapsed, double rate) {
  const Duration error = offset - clock.offset();
  const bool jumps = std::chrono::abs(error) > 100ms;
  const Duration most = from_seconds(rate * to_seconds(elapsed));
  clock.set_offset(jumps ? offset : clock.offset() + std::clamp(error, -most, most));
  return jumps;
}

}  // namespace mullion::nodes
