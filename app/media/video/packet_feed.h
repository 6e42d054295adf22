// The video decoder's supply of packets. It decodes the sound that it meets on the way, and skips
// ahead when the picture is too far behind the clock. Times are seconds on the stream's own clock.
#pragma once

#include <deque>
#include <optional>

#include "media/video/demuxer.h"
#include "media/video/sound_decoder.h"

namespace mullion {

/// One thread at a time. Members throw Error.
class PacketFeed {
 public:
  PacketFeed(const Location& location, const ClipOptions& options);

  [[nodiscard]] Demuxer& demuxer() { return demuxer_; }
  [[nodiscard]] const Demuxer& demuxer() const { return demuxer_; }
  [[nodiscard]] double seconds_of(double timestamp) const {
    return timestamp * av_q2d(demuxer_.video().time_base);
  }

  /// Null at the end.
  [[nodiscard]] av::Packet next();
  /// Drops packets up to the first key frame at or after `time`.
  void skip_to_key_frame(double time);
  void seek(double time);

  /// Files can store sound well after the picture that it goes with, so this reads ahead.
  void read_sound_until(double time);
  void take_sound(double origin, const SoundSink& sink);

  /// Where the latest packet read so far ends.
  [[nodiscard]] double end_of_packets() const { return end_of_packets_; }
  /// Whether a second picture has been read, even if it was then skipped.
  [[nodiscard]] bool has_moved() const { return has_moved_; }

 private:
  /// Returns false at the end.
  bool read_one();
  [[nodiscard]] std::optional<double> time_of(const AVPacket& packet) const;

  Demuxer demuxer_;
  std::optional<SoundDecoder> sound_;
  std::deque<av::Packet> waiting_;
  std::size_t waiting_bytes_ = 0;
  double end_of_packets_ = kNotDue;
  std::optional<double> first_time_;
  bool has_moved_ = false;
};

}  // namespace mullion
