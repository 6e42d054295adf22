# Enables CUDA, and sets MULLION_CUDA, where a usable toolkit is installed.
option(MULLION_USE_CUDA "Use the CUDA Toolkit where there is one" ON)
set(MULLION_CUDA OFF)
if(NOT MULLION_USE_CUDA)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/find_cuda_compiler.cmake)
mullion_find_cuda_compiler()
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

set(MULLION_CUDA ON)
# sm_80 code also runs on sm_86 and sm_89. The driver compiles the compute_90 PTX for any later card
# that has no native code.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE gpu_codes)
  if(gpu_codes MATCHES "sm_120")
    list(APPEND CMAKE_CUDA_ARCHITECTURES 120-real)
  endif()
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# The host compiler may be older than the C++ compiler, whose libstdc++ and libgcc must be linked.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
