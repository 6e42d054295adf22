#include "media/video/deinterlacer.h"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <fmt/core.h>

namespace mullion {
namespace {

constexpr std::string_view kFailure = "cannot deinterlace";

}  // namespace

Deinterlacer::Deinterlacer(const AVFrame& first, AVRational time_base)
    : graph_(avfilter_graph_alloc()),
      width_(first.width),
      height_(first.height),
      format_(first.format) {
  const auto add = [this](const char* name, const std::string& settings, AVFilterContext* after) {
    AVFilterContext* filter = nullptr;
    av::check(avfilter_graph_create_filter(&filter, avfilter_get_by_name(name), name,
                                           settings.empty() ? nullptr : settings.c_str(), nullptr,
                                           graph_.get()),
              kFailure);
    if (after != nullptr) av::check(avfilter_link(after, 0, filter, 0), kFailure);
    return filter;
  };
  source_ = add("buffer",
                fmt::format("video_size={}x{}:pix_fmt={}:time_base={}/{}", width_, height_, format_,
                            time_base.num, time_base.den),
                nullptr);
  sink_ = add("buffersink", "", add("bwdif", "mode=send_field:deint=interlaced", source_));
  av::check(avfilter_graph_config(graph_.get(), nullptr), kFailure);
}

void Deinterlacer::free_graph(AVFilterGraph** graph) {
  avfilter_graph_free(graph);
}

bool Deinterlacer::suits(const AVFrame& picture) const {
  return picture.width == width_ && picture.height == height_ && picture.format == format_;
}

void Deinterlacer::push(AVFrame* picture) {
  av::check(av_buffersrc_add_frame(source_, picture), kFailure);
}

av::Picture Deinterlacer::pull() {
  av::Picture picture(av_frame_alloc());
  return av_buffersink_get_frame(sink_, picture.get()) >= 0 ? std::move(picture) : nullptr;
}

}  // namespace mullion
