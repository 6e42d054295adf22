#include "tests/support/clips.h"

#include <iterator>
#include <sstream>

#include "media/playlist.h"

namespace mullion::test {

void ffmpeg(const ScratchFolder& folder, const std::string& arguments) {
  std::istringstream words("ffmpeg -nostdin -v error -y " + arguments);
  Process program({std::istream_iterator<std::string>(words), {}}, folder.path());
  if (program.wait() != 0) throw Error("ffmpeg {}: {}", arguments, program.output());
}

std::string numbered_frames(std::string_view rate, int count, int first) {
  return fmt::format(
      "-f lavfi -i "
      "color=s=8x2:r={},format=gray,geq=255*mod(floor((N+{})/pow(2\\,X))\\,2),trim=end_frame={},"
      "scale=256:144:flags=neighbor,setsar=1,format=yuv420p",
      rate, first, count);
}

Image shown(const Frame& frame, Size size, BackendKind backend) {
  const Wall wall = make_grid({1, 1}, size == Size{} ? frame.view().shape.size : size);
  const auto renderer =
      backend == BackendKind::kCuda ? make_cuda_backend(TextureRoute::kNone) : make_cpu_backend();
  return std::move(render_wall(*renderer, frame, wall).front());
}

int number_in(const Frame& frame) {
  const Image image = shown(frame);
  int number = 0;
  for (int bit = 0; bit < 8; ++bit) {
    number |=
        (channel_of(image.row(image.size().height / 2)[(2 * bit + 1) * image.size().width / 16],
                    1) > 127
             ? 1
             : 0)
        << bit;
  }
  return number;
}

Frame first_frame_of(const Path& path, const ClipOptions& options) {
  Frame frame;
  if (!open_file(path, options)->next(frame)) throw Error("{} has no frame", path.string());
  return frame;
}

}  // namespace mullion::test
