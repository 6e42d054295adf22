#include "media/video/video_clip.h"

#include <algorithm>
#include <cmath>

#include "media/video/packet_feed.h"
#include "media/video/picture_converter.h"
#include "media/video/video_decoder.h"
#include "support/error.h"
#include "support/log.h"

namespace mullion {
namespace {

// How far behind the clock the picture may be before each remedy, in seconds.
constexpr double kSkipUnreferencedAfter = 0.1;
constexpr double kSkipToKeyFrameAfter = 0.5;
constexpr double kSoundLead = 0.5;
/// Far less than a frame, and more than the error in a time that was computed from another.
constexpr double kTimeSlack = 1e-5;

Orientation orientation_of(const AVStream& stream) {
  const std::int32_t* m = av::display_matrix_of(stream);
  if (m == nullptr) return {};
  // A stored (p, q) is shown at (m0 · p + m3 · q, m1 · p + m4 · q).
  const bool transposes = std::abs(m[0]) < std::abs(m[1]);
  return {transposes, (transposes ? m[3] : m[0]) < 0, (transposes ? m[1] : m[4]) < 0};
}

class VideoClip final : public Clip {
 public:
  VideoClip(const Location& location, const ClipOptions& options)
      : location_(location),
        sequence_rate_(options.sequence_rate),
        feed_(location, options),
        rate_(feed_.demuxer().frames_per_second()),
        decoder_(feed_.demuxer().video(), location.is_live(),
                 [&] { return options.may_use_gpu.valid() && options.may_use_gpu.get(); }) {
    const AVCodecDescriptor* codec =
        avcodec_descriptor_get(feed_.demuxer().video().codecpar->codec_id);
    has_only_key_frames_ = codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  }

  void seek(double seconds) override {
    if (!origin_ && !peek(0)) return;
    // Some containers land after the time asked for, or where no key frame follows soon enough.
    for (double margin = 0;; margin = 1 + 3 * margin) {
      restart_at(std::max(seconds - margin, -1.0));
      if (margin > seconds || (peek(0) && upcoming_.front().time <= seconds + kTimeSlack)) break;
    }
    while (peek(1) && upcoming_[1].time <= seconds + kTimeSlack) upcoming_.pop_front();
  }

  void seek_frame(std::int64_t index) override {
    if (index == 0 || !peek(0)) return;
    if (const auto time = look_up_time_of(index)) {
      seek(*time);
      for (Decoded& decoded : upcoming_) decoded.index = last_.index = index++;
      return;
    }
    while (peek(0) && upcoming_.front().index < index) upcoming_.pop_front();
  }

  [[nodiscard]] double seconds() const override {
    return has_ended_ ? end_ : feed_.demuxer().seconds();
  }
  [[nodiscard]] bool is_timed() const override { return feed_.has_moved(); }
  [[nodiscard]] bool sends_in_real_time() const override {
    return feed_.demuxer().sends_in_real_time();
  }
  void take_sound(const SoundSink& sink) override {
    if (origin_) feed_.take_sound(*origin_, sink);
  }

 private:
  struct Position {
    double time = 0;
    std::int64_t index = -1;
    std::int64_t tick = -1;
  };
  struct Decoded : Position {
    av::Picture picture;
  };

  bool fill(Frame& frame, double due) override {
    try {
      return fill_or_throw(frame, due);
    } catch (const Error& error) {
      if (upcoming_.empty() || upcoming_.front().picture->hw_frames_ctx == nullptr) throw;
      log::warning("{} goes on in software: {}", location_.shown(), error.what());
      upcoming_.clear();
      if (decoder_.is_on_gpu()) decoder_.leave_gpu();
      return fill_or_throw(frame, due);
    }
  }

  bool fill_or_throw(Frame& frame, double due) {
    catch_up(due);
    // A late frame is not worth converting, but the picture must still move now and then.
    const Instant start = Clock::now();
    while (peek(0) && upcoming_.front().time + 2 / rate_ < due &&
           to_seconds(Clock::now() - start) < 1 / rate_ && peek(1)) {
      upcoming_.pop_front();
    }
    if (!peek(0)) return false;
    const Decoded& decoded = upcoming_.front();
    converter_.store(*decoded.picture, frame);
    AVStream& stream = feed_.demuxer().video();
    const AVRational aspect = av_guess_sample_aspect_ratio(nullptr, &stream, decoded.picture.get());
    frame.geometry = {orientation_of(stream),
                      aspect.num > 0 ? std::clamp(av_q2d(aspect), 0.01, 100.0) : 1};
    frame.time = decoded.time;
    frame.index = decoded.index;
    frame.tick = decoded.tick;
    upcoming_.pop_front();
    if (!location_.is_live())
      feed_.read_sound_until(origin_.value_or(0) + std::max(frame.time, due) + kSoundLead);
    return true;
  }

  void catch_up(double due) {
    const double lateness = due - last_.time - 2 / rate_;
    const bool hurries = lateness > kSkipUnreferencedAfter;
    decoder_.hurry(hurries);
    // What was skipped leaves the decoder some frames later.
    if (hurries) uncounted_until_ = std::max(uncounted_until_, due + 1);
    if (!origin_ || has_ended_ ||
        lateness < (has_only_key_frames_ ? kSkipUnreferencedAfter : kSkipToKeyFrameAfter))
      return;
    // The frames still in the decoder are too late anyway, and their successors are going.
    decoder_.flush();
    upcoming_.clear();
    feed_.skip_to_key_frame(*origin_ + due);
    uncounted_until_ = std::max(uncounted_until_, feed_.end_of_packets() - *origin_ + 1);
  }

  void restart_at(double seconds) {
    feed_.seek(origin_.value_or(0) + seconds);
    decoder_.flush();
    decoder_.hurry(false);
    upcoming_.clear();
    has_ended_ = false;
    has_jumped_ = true;
  }

  /// Whether there is a picture that many after the next.
  bool peek(std::size_t ahead) {
    while (upcoming_.size() <= ahead && !has_ended_) {
      auto picture = decoder_.next([this] { return feed_.next(); });
      has_ended_ = !picture;
      if (picture) place_in_time(*picture);
      if (has_ended_ && origin_) end_ = std::max(end_, on_grid(feed_.end_of_packets() - *origin_));
    }
    return upcoming_.size() > ahead;
  }

  /// Containers round timestamps, often to milliseconds, which would make the cadence uneven.
  [[nodiscard]] double on_grid(double time) const {
    const double nearest = std::round(time * 2 * rate_) / (2 * rate_);
    return std::abs(nearest - time) <= std::min(feed_.seconds_of(1), 0.002) ? nearest : time;
  }

  void place_in_time(VideoDecoder::Picture& picture) {
    const double period = 1 / (picture.is_field ? 2 * rate_ : rate_);
    const double stamp =
        picture.timestamp ? feed_.seconds_of(*picture.timestamp) : origin_.value_or(0) + end_;
    if (!origin_) origin_ = stamp;
    const double time = on_grid(stamp - *origin_);
    if (std::exchange(has_jumped_, false)) {
      last_.tick = std::llround(time / period);
      last_.index = picture.is_field ? last_.tick / 2 : last_.tick;
    } else if (time < uncounted_until_) {
      const std::int64_t steps = std::max(1LL, std::llround((time - last_.time) / period));
      last_.tick += steps;
      last_.index += picture.is_field ? (steps + (picture.is_second_field ? 0 : 1)) / 2 : steps;
    } else {
      ++last_.tick;
      last_.index += picture.is_second_field ? 0 : 1;
    }
    last_.time = time;
    const std::int64_t length = picture.is_field ? 0 : av::duration_of(*picture.frame);
    end_ = on_grid(time + (length > 0 ? feed_.seconds_of(static_cast<double>(length)) : period));
    has_fields_ |= picture.is_field;
    upcoming_.push_back({last_, std::move(picture.frame)});
  }

  /// From the packets' timestamps alone, which is far quicker than decoding up to it. Nothing where
  /// packets and frames may not match one to one, or the clip is shorter.
  [[nodiscard]] std::optional<double> look_up_time_of(std::int64_t index) const {
    constexpr std::int64_t kMostReordered = 64;
    if (has_fields_ || location_.is_live()) return std::nullopt;
    Demuxer scout(location_, {.sequence_rate = sequence_rate_});
    std::vector<double> times;
    while (std::ssize(times) - kMostReordered <= index) {
      const av::Packet packet = scout.read();
      if (!packet) break;
      if (packet->pts == AV_NOPTS_VALUE) return std::nullopt;
      const double time =
          on_grid(feed_.seconds_of(static_cast<double>(packet->pts)) - origin_.value_or(0));
      if (time >= 0 && (packet->flags & AV_PKT_FLAG_DISCARD) == 0) times.push_back(time);
    }
    std::ranges::sort(times);
    if (index >= std::ssize(times) || std::ranges::adjacent_find(times) != times.end())
      return std::nullopt;
    return times[static_cast<std::size_t>(index)];
  }

  Location location_;
  double sequence_rate_;
  PacketFeed feed_;
  double rate_;
  VideoDecoder decoder_;
  PictureConverter converter_;
  bool has_only_key_frames_ = false;
  bool has_fields_ = false;

  std::optional<double> origin_;  // the first picture's time on the stream's clock
  std::deque<Decoded> upcoming_;
  Position last_;  // decoded
  double end_ = 0;
  bool has_ended_ = false;
  // Frames are numbered by counting them, except across a seek or a skip, where the time has to
  // tell.
  bool has_jumped_ = false;
  double uncounted_until_ = kNotDue;
};

}  // namespace

std::unique_ptr<Clip> open_video(const Location& location, const ClipOptions& options) {
  return std::make_unique<VideoClip>(location, options);
}

void read_first_picture(const Path& path, const ColourTags& tags, Frame& frame) {
  PictureConverter converter;
  const Raster& raster = [&]() -> const Raster& {
    Demuxer demuxer({Location::Kind::kFile, path.string()}, {});
    VideoDecoder decoder(demuxer.video(), false, [] { return false; });
    const auto picture = decoder.next([&] { return demuxer.read(); });
    if (!picture)
      throw Error(
          "the image is broken, or of a kind that cannot be decoded, such as arithmetic-coded JPEG "
          "or animated WebP");
    check_image_size({picture->frame->width, picture->frame->height}, has_16_bits(*picture->frame));
    return converter.to_raster(*picture->frame);
  }();  // the decoder's memory is free again before the frame's is taken
  store_raster(raster, tags, frame);
}

}  // namespace mullion
