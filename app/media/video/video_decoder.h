// Packets to progressive pictures, on NVDEC or in software. One thread at a time.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>

#include "media/video/deinterlacer.h"

namespace mullion {

class VideoDecoder {
 public:
  struct Picture {
    av::Picture frame;
    std::optional<double> timestamp;  // in the stream's time base; a field's can be a half
    bool is_field = false;
    bool is_second_field = false;
  };

  /// `may_use_gpu` is asked only for a stream that NVDEC could take. Throws Error.
  VideoDecoder(const AVStream& stream, bool is_live, const std::function<bool()>& may_use_gpu);

  [[nodiscard]] bool is_on_gpu() const { return codec_->hw_device_ctx != nullptr; }

  /// Takes packets from `supply`, which gives null at the end. Nothing after the last picture.
  /// Broken packets are passed over. Where NVDEC fails, software takes up from the last key frame.
  [[nodiscard]] std::optional<Picture> next(const std::function<av::Packet()>& supply);

  /// For when the GPU fails elsewhere. NVDEC also refuses some streams only at their first frame.
  void leave_gpu();

  /// Leaves out the frames that no other depends on.
  void hurry(bool is_late) { codec_->skip_frame = is_late ? AVDISCARD_NONREF : AVDISCARD_DEFAULT; }
  /// Forgets everything, as after a seek.
  void flush();

 private:
  [[nodiscard]] av::Picture decode(const std::function<av::Packet()>& supply);
  [[nodiscard]] std::optional<Picture> take_field();

  void open_software();
  [[nodiscard]] av::Packet next_packet(const std::function<av::Packet()>& supply);

  const AVStream& stream_;
  bool is_live_;
  av::Codec codec_;
  std::deque<av::Packet> since_key_frame_;  // kept on the GPU, and given again in software
  std::optional<std::int64_t> last_from_gpu_;
  std::optional<Deinterlacer> deinterlacer_;
  std::array<char, 2> tags_{};  // only their addresses count: they tell one frame from the next
  std::size_t pushed_ = 0;
  void* last_source_ = nullptr;
  bool has_ended_ = false;
};

}  // namespace mullion
