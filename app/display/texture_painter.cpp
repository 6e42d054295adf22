#include "display/texture_painter.h"

#include <glad/gl.h>

#include <algorithm>
#include <string>

#include "support/error.h"

namespace mullion {
namespace embedded {
std::string_view vertex_shader();
std::string_view fragment_shader();
}  // namespace embedded

namespace {

void attach(GLuint program, GLenum stage, const std::string& source) {
  const gl::Object shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  glAttachShader(program, shader.name());
}

gl::Object make_program(int taps, bool has_10_bits, bool has_look) {
  gl::Object program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  std::string fragment(embedded::fragment_shader());
  fragment.insert(fragment.find('\n') + 1,
                  fmt::format("#define TAPS {}\n#define PACKED {:d}\n#define LOOK {}\n", taps,
                              has_10_bits, has_look ? Look::kSide : 0));
  attach(program.name(), GL_VERTEX_SHADER, std::string(embedded::vertex_shader()));
  attach(program.name(), GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(program.name());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 1024> message{};
    glGetProgramInfoLog(program.name(), message.size(), nullptr, message.data());
    throw Error("OpenGL refused a shader: {}", message.data());
  }
  glUseProgram(program.name());
  glUniform1i(glGetUniformLocation(program.name(), "look"), 1);
  return program;
}

}  // namespace

void LookTexture::show(const std::shared_ptr<const Look>& look) {
  if (std::exchange(look_, look) == look || !look) return;
  GLuint name = 0;
  glGenTextures(1, &name);
  texture_ = gl::Object(name, [](GLuint texture) { glDeleteTextures(1, &texture); });
  glBindTexture(GL_TEXTURE_3D, name);
  glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, Look::kSide, Look::kSide, Look::kSide, 0, GL_RGB,
               GL_FLOAT, look->codes.data());
  for (const GLenum axis :
       std::array<GLenum, 3>{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(GL_TEXTURE_3D, axis, GL_CLAMP_TO_EDGE);
  glBindTexture(GL_TEXTURE_3D, 0);
}

TexturePainter::TexturePainter() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  vertex_array_ = gl::Object(name, [](GLuint array) { glDeleteVertexArrays(1, &array); });
}

void TexturePainter::draw(const gl::Texture& texture, bool has_10_bits, unsigned framebuffer,
                          const PixelRect& area, int height, const LookTexture& look) {
  if (area.width() <= 0 || area.height() <= 0) return;
  // A linear sample already spans two texels.
  int taps = std::clamp((texture.size().width / area.width() + 1) / 2, 1, kMostTaps);
  if (texture.size() == Size{area.width(), area.height()}) taps = 0;
  const bool has_look = look.look() != nullptr;
  gl::Object& program =
      programs_.at(static_cast<std::size_t>(4 * taps) + (has_10_bits ? 2 : 0) + (has_look ? 1 : 0));
  if (program.name() == 0) program = make_program(taps, has_10_bits, has_look);

  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_3D, look.name());
  glActiveTexture(GL_TEXTURE0);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(area.left, height - area.bottom, area.width(), area.height());
  glDisable(GL_DITHER);
  glUseProgram(program.name());
  glBindVertexArray(vertex_array_.name());
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindTexture(GL_TEXTURE_2D, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

}  // namespace mullion
