#include "media/video/demuxer.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "media/video/network_access.h"
#include "support/error.h"

namespace mullion {
namespace {

constexpr auto kNetworkPatience = std::chrono::seconds(5);
constexpr int kPipeBufferBytes = 1 << 20;

class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&entries); }

  void set(const char* key, const std::string& value) {
    av_dict_set(&entries, key, value.c_str(), 0);
  }

  AVDictionary* entries = nullptr;
};

/// For numbers of a fixed width, which sort rightly as text. Unlike FFmpeg's own counting, a glob
/// goes on past a missing file.
std::optional<std::string> as_glob(const std::string& pattern) {
  const std::size_t at = pattern.rfind("%0");
  if (at == std::string::npos || pattern.size() < at + 4 || pattern[at + 3] != 'd')
    return std::nullopt;
  std::string glob;
  for (std::size_t index = 0; index < pattern.size(); ++index) {
    if (index == at) {
      for (char digit = '0'; digit < pattern[at + 2]; ++digit) glob += "[0-9]";
      index += 3;
      continue;
    }
    if (std::string_view("*?[]{}\\").contains(pattern[index])) glob += '\\';
    glob += pattern[index];
  }
  return glob;
}

}  // namespace

Demuxer::Demuxer(const Location& location, const ClipOptions& options)
    : kind_(location.kind), stop_(options.stop) {
  install_ffmpeg_log_handler();
  clear_tls_failure();
  using Kind = Location::Kind;
  Options settings;
  if (kind_ != Kind::kUrl)
    settings.set("protocol_whitelist", kind_ == Kind::kPipe ? "none" : "file");
  const std::optional<std::string> glob =
      kind_ == Kind::kSequence ? as_glob(location.text) : std::nullopt;
  settings.set("pattern_type", glob ? "glob" : kind_ == Kind::kSequence ? "sequence" : "none");
  if (kind_ == Kind::kSequence) {
    settings.set("framerate", fmt::format("{}", options.sequence_rate));
    settings.set("start_number_range", "100000");
  }
  if (location.is_live()) settings.set("analyzeduration", "500000");  // in microseconds
  if (kind_ == Kind::kPipe) open_pipe(location);

  AVFormatContext* format = avformat_alloc_context();
  if (kind_ == Kind::kUrl) configure_network_access(*format, options.verifies_tls);
  format->pb = pipe_context_.get();
  format->interrupt_callback.opaque = this;
  format->interrupt_callback.callback = [](void* opaque) {
    const auto& self = *static_cast<Demuxer*>(opaque);
    const bool has_timed_out =
        self.kind_ == Kind::kUrl && Clock::now() - self.waiting_since_ > kNetworkPatience;
    return self.stop_.stop_requested() || has_timed_out ? 1 : 0;
  };
  // The prefix keeps a colon in a file's name from being taken for a protocol.
  std::string url = glob.value_or("file:" + location.text);
  if (location.is_live()) url = kind_ == Kind::kUrl ? location.text : "";
  check_status(
      avformat_open_input(&format, url.c_str(), glob ? av_find_input_format("image2") : nullptr,
                          &settings.entries),
      kind_ == Kind::kUrl ? "cannot connect" : "cannot be read as a picture or a video");
  format_.reset(format);
  check_status(avformat_find_stream_info(format, nullptr), "its streams cannot be read");
  choose_streams(options.wants_sound);
}

void Demuxer::check_status(int status, std::string_view action) const {
  if (status < 0 && kind_ == Location::Kind::kUrl) check_tls_failure();
  av::check(status, action);
}

void Demuxer::choose_streams(bool wants_sound) {
  const auto best = [this](AVMediaType type, int related) {
    const int index = av_find_best_stream(format_.get(), type, -1, related, nullptr, 0);
    return index >= 0 ? format_->streams[index] : nullptr;
  };
  video_ = best(AVMEDIA_TYPE_VIDEO, -1);
  // FFmpeg would draw a text file as a film of a terminal.
  if (video_ == nullptr || std::string_view(format_->iformat->name) == "tty")
    throw Error("it holds no picture");
  if (video_->codecpar->codec_id == AV_CODEC_ID_NONE)
    throw Error("it is incomplete, or its codec is unknown");
  if (wants_sound) sound_ = best(AVMEDIA_TYPE_AUDIO, video_->index);
  for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    if (stream != video_ && stream != sound_) stream->discard = AVDISCARD_ALL;
  }
}

/// FFmpeg's own reading of pipes cannot be interrupted.
void Demuxer::open_pipe(const Location& location) {
  pipe_ = FileHandle(location.text == "-"
                         ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                         : ::open(location.text.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!pipe_) throw Error("{}", system_reason());
  ::fcntl(pipe_.get(), F_SETPIPE_SZ,
          kPipeBufferBytes);  // raw video is heavy; it is fine if this fails
  const auto read = [](void* self, std::uint8_t* to, int count) {
    return static_cast<Demuxer*>(self)->read_pipe(to, count);
  };
  pipe_context_.reset(avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(kPipeBufferBytes)),
                                         kPipeBufferBytes, 0, this, read, nullptr, nullptr));
}

void Demuxer::free_pipe(AVIOContext** context) {
  av_free((*context)->buffer);
  avio_context_free(context);
}

int Demuxer::read_pipe(std::uint8_t* to, int count) const {
  constexpr int kPollMilliseconds = 50;
  pollfd waiting{.fd = pipe_.get(), .events = POLLIN};
  while (!stop_.stop_requested()) {
    if (::poll(&waiting, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t got = ::read(pipe_.get(), to, static_cast<std::size_t>(count));
    if (got < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    return got > 0 ? static_cast<int>(got) : AVERROR_EOF;
  }
  return AVERROR_EXIT;
}

double Demuxer::frames_per_second() const {
  const AVRational rate = av_guess_frame_rate(format_.get(), video_, nullptr);
  return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : ClipOptions{}.sequence_rate;
}

double Demuxer::seconds() const {
  const double stated = video_->duration > 0
                            ? static_cast<double>(video_->duration) * av_q2d(video_->time_base)
                            : static_cast<double>(format_->duration) / AV_TIME_BASE;
  // These state where they end, however late they start.
  const std::string_view name = format_->iformat->name;
  const bool states_end = name.starts_with("matroska") || name == "asf" || name == "nut";
  const double start =
      static_cast<double>(std::max<std::int64_t>(format_->start_time, 0)) / AV_TIME_BASE;
  return std::max(0.0, states_end && stated > start ? stated - start : stated);
}

bool Demuxer::sends_in_real_time() const {
  // Segmented streams arrive in bursts, well ahead of their time.
  const std::string_view name = format_->iformat->name;
  return kind_ == Location::Kind::kUrl && seconds() == 0 && name != "hls" && name != "dash";
}

/// Recordings that were joined or paused restart their clocks, in formats that allow it.
void Demuxer::smooth_over_jump(AVPacket& packet) {
  constexpr std::int64_t kMostBack = AV_TIME_BASE / 10;
  constexpr std::int64_t kMostForward = std::int64_t{10} * AV_TIME_BASE;
  constexpr AVRational kUnit{1, AV_TIME_BASE};
  if ((format_->iformat->flags & AVFMT_TS_DISCONT) == 0 || packet.dts == AV_NOPTS_VALUE) return;
  const AVRational base = format_->streams[packet.stream_index]->time_base;
  std::optional<std::int64_t>& expected =
      expected_.at(packet.stream_index == video_->index ? 0 : 1);
  const std::int64_t time = av_rescale_q(packet.dts, base, kUnit);
  const std::int64_t jump = expected ? time + shift_ - *expected : 0;
  if (jump < -kMostBack || jump > kMostForward) shift_ -= jump;
  expected = time + shift_ + av_rescale_q(packet.duration, base, kUnit);
  packet.dts += av_rescale_q(shift_, kUnit, base);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += av_rescale_q(shift_, kUnit, base);
}

av::Packet Demuxer::read() {
  av::Packet packet(av_packet_alloc());
  waiting_since_ = Clock::now();
  while (true) {
    const int status = av_read_frame(format_.get(), packet.get());
    if (status < 0 && kind_ == Location::Kind::kUrl) check_tls_failure();
    if (status == AVERROR_EOF) return nullptr;
    if (status == AVERROR_EXIT) throw Error("it has fallen silent");
    av::check(status, "reading stopped");
    const AVStream* stream = format_->streams[packet->stream_index];
    if (stream == video_ || stream == sound_) {
      smooth_over_jump(*packet);
      return packet;
    }
    av_packet_unref(packet.get());
  }
}

void Demuxer::seek(std::int64_t timestamp) {
  expected_ = {};
  shift_ = 0;
  waiting_since_ = Clock::now();
  if (av_seek_frame(format_.get(), video_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0) return;
  // Some formats refuse a time before their first frame, instead of going there.
  av::check(av_seek_frame(format_.get(), video_->index, timestamp, 0), "cannot seek");
}

}  // namespace mullion
