#version 330 core
// One triangle that covers the viewport. Textures hold their top row first.
uniform sampler2D picture;
out vec2 place;
out vec2 texel_place;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  place = vec2(corner.x, 1.0 - corner.y);
  texel_place = place * textureSize(picture, 0);
  gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
