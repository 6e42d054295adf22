#include "media/video/video_colour.h"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>

namespace mullion {
namespace {

constexpr double kHlgPeakNits = 1000;

/// The shares of red and blue in luma.
std::array<double, 2> luma_shares(AVColorSpace matrix) {
  switch (matrix) {
    case AVCOL_SPC_BT709: return {0.2126, 0.0722};
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL: return {0.2627, 0.0593};
    case AVCOL_SPC_SMPTE240M: return {0.212, 0.087};
    case AVCOL_SPC_FCC: return {0.30, 0.11};
    default: return {0.299, 0.114};
  }
}

void set_matrix(VideoColour& colour, const AVFrame& picture, const AVComponentDescriptor& luma) {
  const auto [red, blue] = luma_shares(matrix_of(picture));
  const double green = 1 - red - blue;
  const double unit = 1 << luma.shift;  // one code, as stored
  const double eight_bit_code = unit * (1 << luma.depth) / 256;
  const double top = unit * ((1 << luma.depth) - 1);
  const bool is_full = has_full_range(picture);
  const double black = is_full ? 0 : 16 * eight_bit_code;
  const double luma_scale = 1 / (is_full ? top : 219 * eight_bit_code);
  const double chroma_scale = 2 / (is_full ? top : 224 * eight_bit_code);

  const std::array from_u{0.0, -blue * (1 - blue) / green, 1 - blue};
  const std::array from_v{1 - red, -red * (1 - red) / green, 0.0};
  const auto each = [](auto value) {
    return Rgb<float>{static_cast<float>(value(0U)), static_cast<float>(value(1U)),
                      static_cast<float>(value(2U))};
  };
  colour.luma = static_cast<float>(luma_scale);
  colour.from_u = each([&](unsigned c) { return from_u.at(c) * chroma_scale; });
  colour.from_v = each([&](unsigned c) { return from_v.at(c) * chroma_scale; });
  colour.offset = each([&](unsigned c) {
    return -black * luma_scale -
           (from_u.at(c) + from_v.at(c)) * chroma_scale * 128 * eight_bit_code;
  });
}

/// `site` is where a chroma sample lies among its luma samples: 0 on the first, 1 on the last.
AxisMap chroma_axis(int log2_factor, float site) {
  const auto factor = static_cast<float>(1 << log2_factor);
  return {1 / factor, -site * (factor - 1) / factor};
}

void set_siting(VideoColour& colour, const AVFrame& picture, const AVPixFmtDescriptor& layout) {
  // In the order of AVChromaLocation. Untagged video has it on the left, as MPEG-2 and H.264 do.
  constexpr std::array<std::array<float, 2>, 7> kSites{
      {{0, 0.5}, {0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}}};
  const auto [x, y] = kSites.at(std::min<std::size_t>(picture.chroma_location, kSites.size() - 1));
  colour.chroma_x = chroma_axis(layout.log2_chroma_w, x);
  colour.chroma_y = chroma_axis(layout.log2_chroma_h, y);
}

template <typename Data>
const Data* side_data(const AVFrame& picture, AVFrameSideDataType type) {
  const AVFrameSideData* found = av_frame_get_side_data(&picture, type);
  return found != nullptr ? reinterpret_cast<const Data*>(found->data) : nullptr;
}

void update_peak(const AVFrame& picture, double& nits) {
  const auto* content =
      side_data<AVContentLightMetadata>(picture, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
  const auto* display =
      side_data<AVMasteringDisplayMetadata>(picture, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  if (content != nullptr && content->MaxCLL > 0) {
    nits = content->MaxCLL;
  } else if (display != nullptr && display->has_luminance != 0 &&
             av_q2d(display->max_luminance) >= 100) {
    nits = av_q2d(display->max_luminance);
  }
}

}  // namespace

AVColorSpace matrix_of(const AVFrame& picture) {
  if (picture.colorspace != AVCOL_SPC_UNSPECIFIED && picture.colorspace != AVCOL_SPC_RESERVED &&
      picture.colorspace != AVCOL_SPC_RGB) {
    return picture.colorspace;
  }
  if (picture.color_primaries == AVCOL_PRI_BT2020) return AVCOL_SPC_BT2020_NCL;
  return picture.width >= 1280 || picture.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

bool has_full_range(const AVFrame& picture) {
  const std::string_view format = av_get_pix_fmt_name(static_cast<AVPixelFormat>(picture.format));
  const bool is_untagged_grey =
      format.starts_with("gray") && picture.color_range == AVCOL_RANGE_UNSPECIFIED;
  return picture.color_range == AVCOL_RANGE_JPEG || format.starts_with("yuvj") ||
         format.starts_with("ya") || is_untagged_grey;
}

VideoColour colour_of(const AVFrame& picture, const AVPixFmtDescriptor& layout, double& peak_nits) {
  VideoColour colour;
  set_matrix(colour, picture, layout.comp[0]);
  set_siting(colour, picture, layout);
  update_peak(picture, peak_nits);
  if (picture.color_trc == AVCOL_TRC_SMPTE2084) colour.transfer = VideoTransfer::kPq;
  if (picture.color_trc == AVCOL_TRC_ARIB_STD_B67) colour.transfer = VideoTransfer::kHlg;
  const bool is_hdr = colour.transfer != VideoTransfer::kSdr;
  const double nits = colour.transfer == VideoTransfer::kHlg ? kHlgPeakNits : peak_nits;
  colour.peak = std::max(1.0F, static_cast<float>(nits) / kReferenceWhiteNits);

  // BT.601's two sets of primaries are too near BT.709's to be worth a conversion.
  const bool is_bt2020 = picture.color_primaries == AVCOL_PRI_BT2020 ||
                         (is_hdr && picture.color_primaries == AVCOL_PRI_UNSPECIFIED);
  const bool is_p3 = picture.color_primaries == AVCOL_PRI_SMPTE432;
  if (is_bt2020) {  // ITU-R BT.2407
    colour.to_bt709 = {{1.660491F, -0.587641F, -0.072850F},
                       {-0.124550F, 1.132900F, -0.008350F},
                       {-0.018151F, -0.100579F, 1.118730F}};
  } else if (is_p3) {
    colour.to_bt709 = {{1.224940F, -0.224940F, 0},
                       {-0.042057F, 1.042057F, 0},
                       {-0.019638F, -0.078636F, 1.098274F}};
  }
  colour.is_wide = is_hdr || is_bt2020 || is_p3;
  return colour;
}

}  // namespace mullion
