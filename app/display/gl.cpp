#include "display/gl.h"

#include <glad/gl.h>

#include "support/error.h"

namespace mullion::gl {

Texture::Texture(Size size, bool is_srgb) : size_(size) {
  GLuint name = 0;
  glGenTextures(1, &name);
  object_ = Object(name, [](GLuint texture) { glDeleteTextures(1, &texture); });
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, size.width, size.height, 0,
               GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindTexture(GL_TEXTURE_2D, 0);
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw Error("the graphics card cannot hold a {}x{} picture (OpenGL error {:#x})", size.width,
                size.height, error);
  }
}

void Texture::upload(const Image& image) const {
  glBindTexture(GL_TEXTURE_2D, name());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                  image.row(0));
  glBindTexture(GL_TEXTURE_2D, 0);
}

Object make_framebuffer(const Texture& target) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name(), 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return {name, [](GLuint framebuffer) { glDeleteFramebuffers(1, &framebuffer); }};
}

Fence Fence::now() {
  Fence fence;
  fence.sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
  return fence;
}

void Fence::wait_on_gpu() const {
  glWaitSync(sync_.get(), 0, GL_TIMEOUT_IGNORED);
}

void Fence::wait_on_cpu() const {
  constexpr GLuint64 kOneSecond = 1'000'000'000;
  while (glClientWaitSync(sync_.get(), 0, kOneSecond) == GL_TIMEOUT_EXPIRED) {
  }
}

void Fence::Delete::operator()(GLsync sync) const {
  glDeleteSync(sync);
}

}  // namespace mullion::gl
