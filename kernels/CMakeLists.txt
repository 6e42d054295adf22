mullion_library(kernels content.cpp cpu/cpu_kernel.cpp cpu/prepare.cpp cpu/render_tile.cpp)
target_link_libraries(mullion_kernels PRIVATE PkgConfig::hwy TBB::tbb)
# The formulas keep vectors in structs, which SVE's sizeless types do not allow; NEON remains.
target_compile_definitions(mullion_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

if(MULLION_CUDA)
  target_sources(mullion_kernels PRIVATE cuda/error.cpp cuda/fused_kernel.cu cuda/prepare.cu
    cuda/resources.cpp cuda/stepwise.cu)
  target_link_libraries(mullion_kernels PUBLIC CUDA::cudart_static)
  target_compile_definitions(mullion_kernels PUBLIC MULLION_HAS_CUDA)
endif()
