#include "render/interop.h"

#include <glad/gl.h>
// glad has to come first.
#include <cuda_gl_interop.h>

#include <vector>

#include "kernels/cuda/error.h"

namespace mullion {

class Registration {
 public:
  explicit Registration(const TextureSet& set)
      : surfaces(set.textures.size()), surface_handles(set.textures.size()) {
    for (const gl::Texture& texture : set.textures) {
      cudaGraphicsResource_t resource = nullptr;
      cuda::check(cudaGraphicsGLRegisterImage(&resource, texture.name(), GL_TEXTURE_2D,
                                              cudaGraphicsRegisterFlagsSurfaceLoadStore));
      owners.emplace_back(resource);
      resources.push_back(resource);
      cuda::check(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsWriteDiscard));
    }
  }

  [[nodiscard]] int count() const { return static_cast<int>(resources.size()); }

  std::vector<cuda::Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>> owners;
  std::vector<cudaGraphicsResource_t> resources;
  std::vector<cuda::Surface> surfaces;
  std::vector<cudaSurfaceObject_t> surface_handles;
};

std::optional<int> device_of_gl_context() {
  unsigned count = 0;
  int device = 0;
  const bool found = cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) == cudaSuccess;
  return found && count > 0 ? std::optional(device) : std::nullopt;
}

Registration& register_once(TextureSet& set) {
  if (!set.link) set.link = std::make_shared<Registration>(set);
  return *static_cast<Registration*>(set.link.get());
}

MappedTextures::MappedTextures(Registration& registration, cudaStream_t stream)
    : registration_(registration), stream_(stream) {
  cuda::check(
      cudaGraphicsMapResources(registration.count(), registration.resources.data(), stream));
}

MappedTextures::~MappedTextures() {
  cudaGraphicsUnmapResources(registration_.count(), registration_.resources.data(), stream_);
}

std::span<const cudaSurfaceObject_t> MappedTextures::surfaces() const {
  for (std::size_t index = 0; index < registration_.resources.size(); ++index) {
    // The array may differ at each map, though in practice it stays.
    cudaArray_t array = nullptr;
    cuda::check(
        cudaGraphicsSubResourceGetMappedArray(&array, registration_.resources[index], 0, 0));
    cuda::Surface& surface = registration_.surfaces[index];
    if (surface.array() != array) surface = cuda::Surface(array);
    registration_.surface_handles[index] = surface.handle();
  }
  return registration_.surface_handles;
}

}  // namespace mullion
