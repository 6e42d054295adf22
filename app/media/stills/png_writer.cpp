// Through FFmpeg, whose zlib is several times as fast as stb's own compressor.
extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/crc.h>
#include <libavutil/opt.h>
}

#include "media/stills/image_file.h"
#include "media/video/ffmpeg.h"
#include "support/atomic_file.h"
#include "support/signature.h"

namespace mullion {
namespace {

constexpr std::size_t kHeaderBytes = 33;  // the magic number and the IHDR chunk

void append_big_endian(std::string& bytes, std::size_t number) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
}

/// Inserts the signature as a tEXt chunk after IHDR.
std::string sign_png(std::string_view png) {
  using namespace std::string_literals;
  const std::string_view payload = png.substr(kHeaderBytes);
  const std::string type_and_data = "tEXtSoftware\0"s + make_signature(payload);
  std::string bytes(png.substr(0, kHeaderBytes));
  append_big_endian(bytes, type_and_data.size() - 4);
  bytes += type_and_data;
  append_big_endian(bytes, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U,
                                   reinterpret_cast<const std::uint8_t*>(type_and_data.data()),
                                   type_and_data.size()));
  bytes += payload;
  return bytes;
}

}  // namespace

void write_png(const Path& path, const Image& image) {
  const std::string doing = "cannot write " + path.string();
  const AVCodec* png = avcodec_find_encoder(AV_CODEC_ID_PNG);
  const av::Codec encoder(avcodec_alloc_context3(png));
  const av::Picture picture(av_frame_alloc());
  picture->width = encoder->width = image.size().width;
  picture->height = encoder->height = image.size().height;
  picture->format = encoder->pix_fmt = AV_PIX_FMT_RGB24;
  encoder->time_base = {1, 1};
  encoder->compression_level = 1;
  av_opt_set(encoder->priv_data, "pred", "sub", 0);
  av::check(avcodec_open2(encoder.get(), png, nullptr), doing);
  av::check(av_frame_get_buffer(picture.get(), 0), doing);
  for (int y = 0; y < picture->height; ++y) {
    std::uint8_t* code = picture->data[0] + std::ptrdiff_t{y} * picture->linesize[0];
    for (const Rgba8 pixel : std::span(image.row(y), static_cast<std::size_t>(picture->width))) {
      for (int channel = 0; channel < 3; ++channel)
        *code++ = static_cast<std::uint8_t>(channel_of(pixel, channel));
    }
  }
  const av::Packet packet(av_packet_alloc());
  av::check(avcodec_send_frame(encoder.get(), picture.get()), doing);
  av::check(avcodec_receive_packet(encoder.get(), packet.get()), doing);
  write_atomically(path, sign_png({reinterpret_cast<const char*>(packet->data),
                                   static_cast<std::size_t>(packet->size)}));
}

}  // namespace mullion
