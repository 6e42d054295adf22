#include <oneapi/tbb/parallel_for.h>

#include "cli/arguments.h"
#include "display/display.h"
#include "media/manifest_file.h"
#include "media/playlist.h"
#include "media/stills/image_file.h"
#include "media/video/video_clip.h"
#include "render/backend_pair.h"
#include "render/bake.h"
#include "support/error.h"
#include "support/log.h"
#include "support/signature.h"
#include "support/text.h"

namespace mullion::cli {
namespace {

/// A folder counts as a clip whose frames are the first pictures of its files.
std::unique_ptr<Clip> open_clip(const Content& content, const Wall& wall, std::int64_t& number,
                                const ClipOptions& options) {
  if (content.is_pattern()) return content.pattern->make(lay_out(wall), kDefaultRefreshRate);
  if (content.paths.empty()) return open_video(Location::of(content.stream), options);
  if (!is_folder(content.paths.front())) return open_file(content.paths.front(), options);
  const std::vector<Path> files = list_files(content.paths);
  if (number >= std::ssize(files))
    throw Error("it has no frame {}, since it holds {} files to play", number, files.size());
  const Path& file = files[static_cast<std::size_t>(std::exchange(number, 0))];
  log::detail("rendering {}", file.string());
  return open_file(file, options);
}

std::shared_ptr<Frame> read_frame(const Content& content, const Wall& wall, std::int64_t number,
                                  const ClipOptions& options) {
  try {
    const std::unique_ptr<Clip> clip = open_clip(content, wall, number, options);
    clip->seek_frame(number);
    auto frame = std::make_shared<Frame>();
    if (!clip->next(*frame) || frame->index != number) throw Error("it has no frame {}", number);
    return frame;
  } catch (const Error& error) {
    throw Error("{}: {}", content.arguments(), error.what());
  }
}

/// Throws Error where an output would replace an input, or a file that Mullion did not write.
void check_outputs(std::span<const Path> outputs, const Content& content, const Wall& wall) {
  std::vector<Path> inputs;
  if (!content.paths.empty()) inputs = list_dependencies(content.paths.front());
  if (content.stream == "-") inputs = {"/dev/stdin"};
  for (const Path& output : outputs) {
    const bool is_in_content_directory =
        !content.paths.empty() && is_same_file(output.parent_path(), content.paths.front());
    if (is_in_content_directory ||
        (is_present(output) && std::ranges::any_of(inputs, [&](const Path& input) {
           return is_same_file(output, input);
         })))
      throw Error("{} would be written over the content; choose another --out", output.string());
    check_not_in_use(wall, output);
    check_replaceable(output);
  }
}

std::span<const Image> render_pictures(BackendPair& backends, BackendChoice choice,
                                       const RenderJob& job) {
  const auto pictures_from = [&job](Backend& backend) {
    backend.finish(backend.render(job));
    return backend.pictures();
  };
  try {
    if (backends.cuda() != nullptr) return pictures_from(*backends.cuda());
  } catch (const std::runtime_error& error) {
    if (choice == BackendChoice::kCuda) throw;
    backends.retire_cuda(error.what());
  }
  return pictures_from(backends.cpu());
}

}  // namespace

int render(const RenderArguments& arguments) {
  const Wall wall = open_wall(arguments.wall).wall();
  check_node(wall, arguments.wall.node);
  const Content content = parse_content({arguments.content});
  const BakedWall baked(wall,
                        {.tints_screens = content.is_pattern() && content.pattern->tints_screens,
                         .elsewhere = screens_elsewhere(wall, arguments.wall.node)});
  std::vector<Path> paths;
  for (const std::size_t index : baked.screens())
    paths.push_back(Path(arguments.out) / (wall.screens[index].name + ".png"));
  check_outputs(paths, content, wall);
  const auto frame = read_frame(
      content, wall, arguments.frame,
      {.sequence_rate = wall.sequence_rate, .verifies_tls = !arguments.skips_tls_verification});
  RenderPlan plan;
  baked.place(frame->view().shape.size, frame->geometry, plan);

  const BackendChoice choice = arguments.wall.backend;
  BackendPair::Factory make_cuda;
  if (choice != BackendChoice::kCpu)
    make_cuda = [] { return make_cuda_backend(TextureRoute::kNone); };
  BackendPair backends(choice, make_cuda);
  const std::span<const Image> pictures = render_pictures(backends, choice, {frame, plan});

  make_folder(arguments.out);
  // Compressing takes far longer than rendering.
  tbb::parallel_for(std::size_t{0}, paths.size(),
                    [&](std::size_t index) { write_png(paths[index], pictures[index]); });
  for (const Path& path : paths) fmt::print("{}\n", printable(path.string()));
  return kSuccess;
}

}  // namespace mullion::cli
