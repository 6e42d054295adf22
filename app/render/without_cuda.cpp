// Takes the CUDA back end's place in a build without the toolkit.
#include "render/backend.h"
#include "support/error.h"

namespace mullion {

std::unique_ptr<Backend> make_cuda_backend(TextureRoute /*route*/) {
  throw Error("this build was made without the CUDA Toolkit");
}

std::pmr::memory_resource* upload_memory() {
  return std::pmr::get_default_resource();
}

}  // namespace mullion
