#include "media/video/packet_feed.h"

#include "support/error.h"
#include "support/log.h"

namespace mullion {
namespace {

// Limits on reading ahead, for a file whose sound ends early.
constexpr double kMostSecondsAhead = 2;
constexpr std::size_t kMostBytesAhead = 128 * kMebibyte;

}  // namespace

PacketFeed::PacketFeed(const Location& location, const ClipOptions& options)
    : demuxer_(location, options) {
  try {
    if (demuxer_.sound() != nullptr) sound_.emplace(*demuxer_.sound());
  } catch (const Error& error) {
    log::detail("{} plays without sound: {}", location.shown(), error.what());
  }
}

std::optional<double> PacketFeed::time_of(const AVPacket& packet) const {
  const std::int64_t timestamp = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  if (timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return seconds_of(static_cast<double>(timestamp));
}

bool PacketFeed::read_one() {
  av::Packet packet = demuxer_.read();
  if (!packet) return false;
  if (packet->stream_index != demuxer_.video().index) {
    if (sound_) sound_->decode(*packet);
    return true;
  }
  if (const auto time = time_of(*packet); time && (packet->flags & AV_PKT_FLAG_DISCARD) == 0) {
    if (!first_time_) first_time_ = time;
    has_moved_ |= time != first_time_;
    end_of_packets_ =
        std::max(end_of_packets_, *time + seconds_of(static_cast<double>(packet->duration)));
  }
  waiting_bytes_ += static_cast<std::size_t>(packet->size);
  waiting_.push_back(std::move(packet));
  return true;
}

av::Packet PacketFeed::next() {
  while (waiting_.empty()) {
    if (!read_one()) return nullptr;
  }
  av::Packet packet = std::move(waiting_.front());
  waiting_.pop_front();
  waiting_bytes_ -= static_cast<std::size_t>(packet->size);
  return packet;
}

void PacketFeed::skip_to_key_frame(double time) {
  while (av::Packet packet = next()) {
    if ((packet->flags & AV_PKT_FLAG_KEY) == 0 || time_of(*packet).value_or(time) < time) continue;
    waiting_bytes_ += static_cast<std::size_t>(packet->size);
    waiting_.push_front(std::move(packet));
    return;
  }
}

void PacketFeed::seek(double time) {
  demuxer_.seek(static_cast<std::int64_t>(time / seconds_of(1)));
  waiting_.clear();
  waiting_bytes_ = 0;
  end_of_packets_ = kNotDue;
  if (sound_) sound_->flush();
  // A transport stream lands anywhere, and some decoders make grey pictures of what they get then.
  skip_to_key_frame(kNotDue);
}

void PacketFeed::read_sound_until(double time) {
  while (sound_ && sound_->reached() < time && end_of_packets_ < time + kMostSecondsAhead &&
         waiting_bytes_ < kMostBytesAhead && read_one()) {
  }
}

void PacketFeed::take_sound(double origin, const SoundSink& sink) {
  if (sound_) sound_->take(origin, sink);
}

}  // namespace mullion
