// Packets from a file, a pipe or the network. One thread at a time. Members throw Error.
#pragma once

#include <optional>

#include "media/clip.h"
#include "media/video/ffmpeg.h"
#include "media/video/location.h"
#include "support/clock.h"

namespace mullion {

class Demuxer {
 public:
  /// A file can open nothing but files, and a URL nothing but the network. Every wait ends soon
  /// after `options.stop`, and a wait for the network after five seconds.
  Demuxer(const Location& location, const ClipOptions& options);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;
  ~Demuxer() = default;

  [[nodiscard]] AVStream& video() const { return *video_; }
  /// Null where there is none, or none is wanted.
  [[nodiscard]] const AVStream* sound() const { return sound_; }
  [[nodiscard]] double frames_per_second() const;
  /// As the container says, or 0.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] bool sends_in_real_time() const;

  /// Of those two streams. Null at the end.
  [[nodiscard]] av::Packet read();
  /// To a key frame near that video timestamp, usually before it.
  void seek(std::int64_t timestamp);

 private:
  static void free_pipe(AVIOContext** context);
  void open_pipe(const Location& location);
  int read_pipe(std::uint8_t* to, int count) const;
  void smooth_over_jump(AVPacket& packet);
  void check_status(int status, std::string_view action) const;
  void choose_streams(bool wants_sound);

  Location::Kind kind_;
  std::stop_token stop_;
  Instant waiting_since_ = Clock::now();
  FileHandle pipe_;
  av::Owner<AVIOContext, free_pipe> pipe_context_;
  av::Owner<AVFormatContext, avformat_close_input> format_;
  AVStream* video_ = nullptr;
  AVStream* sound_ = nullptr;
  // In AV_TIME_BASE units. The first is for the video's next packet, and the second the sound's.
  std::array<std::optional<std::int64_t>, 2> expected_;
  std::int64_t shift_ = 0;
};

}  // namespace mullion
