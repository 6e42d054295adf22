#version 330 core
// Shows a texture. Capitals are defined when the shader is compiled. With no taps, texels
// are copied as they are. Otherwise each pixel averages TAPS by TAPS samples, so that fine lines
// survive shrinking. CUDA cannot write to a 10-bit texture, so those come PACKED in four bytes.
// A simulated screen goes through a table of LOOK nodes a side.
uniform sampler2D picture;
uniform sampler3D look;
in vec2 place;
in vec2 texel_place;
out vec4 colour;

vec3 sample_at(vec2 at) {
#if TAPS > 0 && !PACKED
  return texture(picture, at).rgb;
#else
#if TAPS == 0
  vec4 texel = texelFetch(picture, ivec2(texel_place), 0);
#else
  ivec2 size = textureSize(picture, 0);
  vec4 texel = texelFetch(picture, min(ivec2(at * size), size - 1), 0);
#endif
#if PACKED
  uvec4 bytes = uvec4(round(texel * 255.0));
  uint word = bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
  return vec3(uvec3(word, word >> 10, word >> 20) & 1023u) / 1023.0;
#else
  return texel.rgb;
#endif
#endif
}

void main() {
  const int kTaps = max(TAPS, 1);
  vec2 pixel = vec2(dFdx(place.x), dFdy(place.y));
  vec3 sum = vec3(0.0);
  for (int y = 0; y < kTaps; ++y) {
    for (int x = 0; x < kTaps; ++x) sum += sample_at(place + pixel * ((vec2(x, y) + 0.5) / kTaps - 0.5));
  }
  vec3 signal = sum / (kTaps * kTaps);
#if LOOK > 0
  signal = texture(look, (signal * (LOOK - 1) + 0.5) / LOOK).rgb;
#endif
  colour = vec4(signal, 1.0);
}
