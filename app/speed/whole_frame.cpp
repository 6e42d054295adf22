#include "speed/whole_frame.h"

#include <future>

#include "display/texture_painter.h"
#include "support/clock.h"

namespace mullion::speed {
namespace {

/// Returns the intervals between the frames that it has drawn.
std::vector<FrameRecord> draw_off_screen(GLFWwindow* window, PresentQueue::Seat& seat,
                                         std::span<const Size> sizes) {
  const CurrentContext current(window);
  std::vector<gl::Texture> targets;
  std::vector<gl::Object> framebuffers;
  for (const Size size : sizes)
    framebuffers.push_back(gl::make_framebuffer(targets.emplace_back(size)));
  TexturePainter painter;
  const std::stop_source never;
  std::vector<FrameRecord> frames;
  Instant last = Clock::now();
  while (const std::shared_ptr<const TextureSet> set =
             seat.next(never.get_token()).value_or(PresentQueue::Request{}).textures) {
    set->written.wait_on_gpu();
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      const auto [width, height] = sizes[index];
      painter.draw(set->textures[index], false, framebuffers[index].name(), {0, 0, width, height},
                   height);
    }
    gl::Fence::now().wait_on_cpu();
    seat.done();
    const Instant now = Clock::now();
    frames.push_back({.frametime_ms = to_milliseconds(now - std::exchange(last, now))});
  }
  return frames;
}

}  // namespace

double milliseconds_into_textures(Backend& backend, const Workload& workload) {
  TextureRing ring;
  return milliseconds_for([&] {
    const std::shared_ptr<TextureSet> textures = ring.acquire(workload.baked->resolutions());
    backend.finish(backend.render(workload.job(textures.get())));
    gl::Fence::now().wait_on_cpu();
  });
}

Statistics time_whole_frames(Display& display, Backend& backend, const Workload& workload) {
  constexpr int kWarmUpFrames = 6;
  constexpr double kMilliseconds = 2000;
  const std::vector<Size>& sizes = workload.baked->resolutions();
  PresentQueue queue;
  PresentQueue::Seat seat(queue, false);
  const Window window = display.make_window("Mullion bench", {1, 1});
  auto drawing = std::async(std::launch::async, draw_off_screen, window.get(), std::ref(seat),
                            std::span(sizes));
  // An empty request ends the drawing, however this returns.
  std::unique_ptr<PresentQueue, void (*)(PresentQueue*)> ending(
      &queue, [](PresentQueue* ended) { ended->publish({}); });

  TextureRing ring;
  const Instant start = Clock::now();
  for (int frame = 0; frame < 2 * kWarmUpFrames || milliseconds_since(start) < kMilliseconds;
       ++frame) {
    const std::shared_ptr<TextureSet> textures = ring.acquire(sizes);
    backend.render(workload.job(textures.get()));
    ring.finish(*textures);
    static_cast<void>(queue.wait_until_shown());
    queue.publish({textures});
  }
  ending.reset();
  const std::vector<FrameRecord> frames = drawing.get();
  return summarise(
      std::span(frames).subspan(std::min<std::size_t>(kWarmUpFrames, frames.size() / 2)));
}

}  // namespace mullion::speed
