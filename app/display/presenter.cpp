#include "display/presenter.h"

#include <glad/gl.h>
// glad has to come first.
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>

#include "support/log.h"
#include "wall/layout.h"

namespace mullion {
namespace {

/// A swap only queues the frame. Waiting for it keeps frames from piling up in the driver, and
/// makes the time at which this returns the time at which the frame was shown.
void swap_and_wait(GLFWwindow* window) {
  glfwSwapBuffers(window);
  gl::Fence::now().wait_on_cpu();
}

/// Asking for vsync does not always give it: under Xvfb and some compositors, swaps return at once.
bool swaps_wait_for_refresh(GLFWwindow* window, double refresh_rate) {
  constexpr int kQueuedByDrivers = 3;
  constexpr int kTimed = 4;
  Duration quickest = Duration::max();
  for (int swap = 0; swap < kQueuedByDrivers + kTimed; ++swap) {
    const Instant start = Clock::now();
    glClear(GL_COLOR_BUFFER_BIT);
    swap_and_wait(window);
    if (swap >= kQueuedByDrivers) quickest = std::min(quickest, Clock::now() - start);
  }
  return to_seconds(quickest) * refresh_rate > 0.6;
}

PixelRect on_pixels(const Rect& rect) {
  const auto nearest = [](double edge) { return static_cast<int>(std::lround(edge)); };
  return {nearest(rect.left), nearest(rect.top), nearest(rect.right()), nearest(rect.bottom())};
}

/// Draws a window's views, in the context that was current when it was made.
class ViewPainter {
 public:
  void draw(const Presenter::Contents& contents, const TextureSet& set) {
    window_ = contents.framebuffer;
    labels_.resize(contents.views.size());
    looks_.resize(contents.views.size());
    set.written.wait_on_gpu();
    for (std::size_t index = 0; index < contents.views.size(); ++index) {
      const ScreenView& view = contents.views[index];
      if (set.texture_of(view.screen) == nullptr) continue;
      const gl::Texture& texture = *set.texture_of(view.screen);
      const auto [width, height] = texture.size();
      const Rect area = view.offset
                            ? Rect{(*view.offset)[0], (*view.offset)[1], 1.0 * width, 1.0 * height}
                            : fit_into({0, 0, 1.0 * window_.width, 1.0 * window_.height}, width,
                                       height, Fit::kContain);
      looks_[index].show(view.look);
      painter_.draw(texture, set.has_10_bits, 0, on_pixels(area), window_.height, looks_[index]);
      if (view.label) draw_label(view.label, labels_[index], area);
      for (const Handle& handle : view.handles) draw_handle(handle, area, area.width / width);
    }
  }

 private:
  struct Label {
    std::shared_ptr<const Image> image;
    gl::Texture texture;
  };

  void draw_label(const std::shared_ptr<const Image>& image, Label& label, const Rect& area) {
    if (label.image != image) {
      label = {image, gl::Texture(image->size())};
      label.texture.upload(*image);
    }
    const Size size = image->size();
    const double scale =
        std::min({0.9 * area.width / size.width, 0.9 * area.height / size.height,
                  0.35 * std::min(area.width, area.height) / std::min(size.width, size.height)});
    const Rect middle{area.left + (area.width - scale * size.width) / 2,
                      area.top + (area.height - scale * size.height) / 2, scale * size.width,
                      scale * size.height};
    painter_.draw(label.texture, false, 0, on_pixels(middle), window_.height);
  }

  /// A cross, whose middle is the handle's very place.
  void draw_handle(const Handle& handle, const Rect& area, double zoom) const {
    const double x = area.left + handle.place[0] * zoom;
    const double y = area.top + handle.place[1] * zoom;
    const double arm = std::max(8.0, area.height / (handle.is_selected ? 24 : 48));
    glEnable(GL_SCISSOR_TEST);
    for (const double half : {3.0, 1.0}) {
      const float light = half > 1 ? 0 : 1;
      glClearColor(light, light, handle.is_selected ? 0 : light, 1);
      for (const Rect& bar : {Rect{x - arm, y - half, 2 * arm, 2 * half},
                              Rect{x - half, y - arm, 2 * half, 2 * arm}}) {
        const PixelRect pixels = on_pixels(bar);
        glScissor(pixels.left, window_.height - pixels.bottom, pixels.width(), pixels.height());
        glClear(GL_COLOR_BUFFER_BIT);
      }
    }
    glDisable(GL_SCISSOR_TEST);
  }

  TexturePainter painter_;
  std::vector<Label> labels_;
  std::vector<LookTexture> looks_;
  Size window_;
};

}  // namespace

Presenter::Presenter(GLFWwindow* window, Contents contents, double refresh_rate,
                     PresentQueue& queue)
    : window_(window),
      contents_(std::make_shared<const Contents>(std::move(contents))),
      thread_([this, refresh_rate, &queue](const std::stop_token& stop) {
        try {
          run(stop, refresh_rate, queue);
        } catch (const std::exception& error) {
          log::error("an output has stopped: {}", error.what());
          has_started_ = true;
        }
      }) {}

void Presenter::show(Contents contents) {
  if (contents != *contents_.get())
    contents_.set(std::make_shared<const Contents>(std::move(contents)));
}

void Presenter::run(const std::stop_token& stop, double refresh_rate, PresentQueue& queue) {
  const CurrentContext current(window_);
  ViewPainter painter;
  bool vsync = true;
  glfwSwapInterval(1);
  PresentQueue::Seat seat(queue, swaps_wait_for_refresh(window_, refresh_rate));
  has_started_ = true;
  while (auto request = seat.next(stop)) {
    if (std::exchange(vsync, request->vsync) != request->vsync) glfwSwapInterval(vsync ? 1 : 0);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (request->textures) painter.draw(*contents_.get(), *request->textures);
    swap_and_wait(window_);
    request.reset();
    seat.done();
  }
}

}  // namespace mullion
