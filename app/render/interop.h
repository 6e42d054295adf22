// Lets CUDA write straight into OpenGL's textures. The textures' context must be current.
#pragma once

#include <optional>
#include <span>

#include "display/texture_ring.h"
#include "kernels/cuda/resources.h"

namespace mullion {

/// The CUDA device that draws the current context, if one does.
[[nodiscard]] std::optional<int> device_of_gl_context();

class Registration;

/// Registers the set with CUDA, for as long as the set lives. Throws cuda::Error.
Registration& register_once(TextureSet& set);

/// A set's textures as surfaces. OpenGL may not touch them while this lives. All are mapped in
/// one call, which costs a quarter of mapping them one by one.
class MappedTextures {
 public:
  /// Throws cuda::Error.
  MappedTextures(Registration& registration, cudaStream_t stream);
  MappedTextures(const MappedTextures&) = delete;
  MappedTextures& operator=(const MappedTextures&) = delete;
  ~MappedTextures();

  /// Throws cuda::Error.
  [[nodiscard]] std::span<const cudaSurfaceObject_t> surfaces() const;

 private:
  Registration& registration_;
  cudaStream_t stream_;
};

}  // namespace mullion
