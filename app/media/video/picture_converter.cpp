#include "media/video/picture_converter.h"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "media/video/gpu_frames.h"
#include "media/video/video_colour.h"
#include "support/error.h"
#include "wall/wall.h"

namespace mullion {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& picture) {
  const AVBufferRef* pool = picture.hw_frames_ctx;
  return *av_pix_fmt_desc_get(
      pool != nullptr ? reinterpret_cast<const AVHWFramesContext*>(pool->data)->sw_format
                      : static_cast<AVPixelFormat>(picture.format));
}

/// Nothing where the kernel cannot read the picture as it is.
std::optional<ContentView> as_yuv(const AVFrame& picture, const AVPixFmtDescriptor& layout) {
  if (layout.flags != AV_PIX_FMT_FLAG_PLANAR || layout.nb_components != 3 ||
      layout.comp[1].offset != 0)
    return std::nullopt;
  const auto subsampled = [](int length, int log2_factor) {
    return divide_up(length, 1 << log2_factor);
  };
  ContentView view{.shape = {.format = layout.comp[0].depth > 8 ? Format::kYuv16 : Format::kYuv8,
                             .size = {picture.width, picture.height},
                             .chroma = {subsampled(picture.width, layout.log2_chroma_w),
                                        subsampled(picture.height, layout.log2_chroma_h)},
                             .interleaves_chroma = layout.comp[2].plane == 1}};
  for (std::size_t plane = 0; plane < 3; ++plane) {
    view.planes.at(plane) = reinterpret_cast<const std::byte*>(picture.data[plane]);
    view.pitches.at(plane) = picture.linesize[plane];
  }
  return view;
}

ColourTags tags_of(const AVFrame& picture) {
  const AVFrameSideData* profile = av_frame_get_side_data(&picture, AV_FRAME_DATA_ICC_PROFILE);
  if (profile == nullptr) return {};
  return {.icc_profile = {reinterpret_cast<const char*>(profile->data), profile->size}};
}

}  // namespace

bool has_16_bits(const AVFrame& picture) {
  return layout_of(picture).comp[0].depth > 8;
}

void PictureConverter::store(const AVFrame& picture, Frame& frame) {
  if (std::max(picture.width, picture.height) > kMaxSide) {
    throw Error("it is {}x{}, and video has at most {} pixels a side", picture.width,
                picture.height, kMaxSide);
  }
  const AVPixFmtDescriptor& layout = layout_of(picture);
  std::optional<ContentView> yuv = as_yuv(picture, layout);
  const VideoColour colour = colour_of(picture, layout, peak_nits_);
  if (!yuv) {
    if (colour.is_wide && has_16_bits(picture)) {
      store_as_video(to_raster(picture), colour, frame);
    } else {
      store_raster(to_raster(picture), tags_of(picture), frame);
    }
    return;
  }
  yuv->colour = colour;
  if (picture.hw_frames_ctx != nullptr) {
    keep_on_device(*yuv, frame);
    return;
  }
  ContentBuffer& buffer = frame.planes(yuv->shape);
  buffer.colour() = yuv->colour;
  for (int plane = 0; plane < yuv->shape.plane_count(); ++plane) {
    av_image_copy_plane(reinterpret_cast<std::uint8_t*>(buffer.row(plane, 0)),
                        buffer.view().pitches.at(static_cast<std::size_t>(plane)),
                        picture.data[plane], picture.linesize[plane], yuv->shape.row_bytes(plane),
                        yuv->shape.size_of(plane).height);
  }
}

const Raster& PictureConverter::to_raster(const AVFrame& picture) {
  const Size size{picture.width, picture.height};
  const bool is_deep = has_16_bits(picture);
  const int pitch = size.width * (is_deep ? 8 : 4);
  const int range = has_full_range(picture) ? 1 : 0;
  const std::array<int, 5> wanted{size.width, size.height, picture.format, matrix_of(picture),
                                  range};
  if (!scaler_ || scaler_is_for_ != wanted) {
    scaler_.reset(sws_getContext(
        size.width, size.height, static_cast<AVPixelFormat>(picture.format), size.width,
        size.height, is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA,
        SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, nullptr, nullptr, nullptr));
    if (!scaler_)
      throw Error("pictures in the format {} cannot be converted", layout_of(picture).name);
    const int* matrix = sws_getCoefficients(matrix_of(picture));
    constexpr int kUnchanged = 1 << 16;
    sws_setColorspaceDetails(scaler_.get(), matrix, range, matrix, 1, 0, kUnchanged, kUnchanged);
    // swscale may write a little beyond the last row.
    raster_ = {size, is_deep, {std::malloc(Size{pitch, size.height}.area() + 256), std::free}};
    if (!raster_.samples) throw std::bad_alloc();
    scaler_is_for_ = wanted;
  }
  const std::array<std::uint8_t*, 4> planes{static_cast<std::uint8_t*>(raster_.samples.get())};
  const std::array<int, 4> pitches{pitch};
  av::check(sws_scale(scaler_.get(), picture.data, picture.linesize, 0, size.height, planes.data(),
                      pitches.data()),
            "cannot be converted");
  return raster_;
}

void PictureConverter::free_scaler(SwsContext** scaler) {
  sws_freeContext(*scaler);
}

}  // namespace mullion
