// Turns each field of interlaced video into a whole picture, with FFmpeg's bwdif. Throws Error.
#pragma once

#include "media/video/ffmpeg.h"

struct AVFilterContext;
struct AVFilterGraph;

namespace mullion {

class Deinterlacer {
 public:
  /// For pictures like `first`, with timestamps in `time_base`.
  Deinterlacer(const AVFrame& first, AVRational time_base);

  [[nodiscard]] bool suits(const AVFrame& picture) const;
  /// Null marks the end. Pictures that are not interlaced pass unchanged.
  void push(AVFrame* picture);
  /// Null where it needs more. Timestamps are in halves of the time base.
  [[nodiscard]] av::Picture pull();

 private:
  static void free_graph(AVFilterGraph** graph);

  av::Owner<AVFilterGraph, free_graph> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  int width_;
  int height_;
  int format_;
};

}  // namespace mullion
