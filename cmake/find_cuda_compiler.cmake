# Selects an nvcc of version 12 or later and a host compiler that it accepts.

# Sets `result` to the host compilers to try, in order: the user's choice, the project's C++
# compiler, then every g++ on PATH, newest first.
function(mullion_list_host_compilers result)
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST directories)
  set(installed)
  foreach(directory IN LISTS directories)
    file(GLOB compilers ${directory}/g++ ${directory}/g++-[0-9]*)
    foreach(compiler IN LISTS compilers)
      execute_process(COMMAND ${compiler} -dumpversion OUTPUT_VARIABLE version
                      OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
      file(REAL_PATH ${compiler} compiler)
      list(APPEND installed "${version} ${compiler}")
    endforeach()
  endforeach()
  list(SORT installed COMPARE NATURAL ORDER DESCENDING)
  list(TRANSFORM installed REPLACE "^[0-9.]* " "")
  set(${result} ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX} ${CMAKE_CXX_COMPILER} ${installed})
  list(REMOVE_DUPLICATES ${result})
  return(PROPAGATE ${result})
endfunction()

# A validator for find_program. Caches the first host compiler with which `nvcc` builds a C++20
# program. Where there is none, records the cause and sets `result` to false.
function(mullion_validate_nvcc result nvcc)
  set(probe ${CMAKE_BINARY_DIR}/CMakeFiles/nvcc_probe.cu)
  file(WRITE ${probe} "#include <span>\nstatic_assert(__CUDACC_VER_MAJOR__ >= 12);\nint main() {}\n")
  mullion_list_host_compilers(host_compilers)
  foreach(host_compiler IN LISTS host_compilers)
    execute_process(
      COMMAND ${nvcc} -ccbin ${host_compiler} -std=c++20 -arch=sm_75 ${probe} -o ${probe}.out
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
    if(status EQUAL 0)
      set(CMAKE_CUDA_HOST_COMPILER ${host_compiler} CACHE FILEPATH "The host compiler of nvcc" FORCE)
      return()
    endif()
  endforeach()
  string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" cause "${errors}")
  list(JOIN host_compilers ", " host_compilers)
  set_property(GLOBAL APPEND_STRING PROPERTY MULLION_NVCC_ERRORS
               "\n  ${nvcc} failed with each host compiler (${host_compilers}): ${cause}")
  set(${result} FALSE PARENT_SCOPE)
endfunction()

# Sets CMAKE_CUDA_COMPILER and CMAKE_CUDA_HOST_COMPILER. The search runs at every configure until
# it succeeds, so that a toolkit or a host compiler that is installed later is found.
function(mullion_find_cuda_compiler)
  if(CMAKE_CUDA_COMPILER AND NOT EXISTS "${CMAKE_CUDA_COMPILER}")
    unset(CMAKE_CUDA_COMPILER CACHE)
  elseif(CMAKE_CUDA_COMPILER AND NOT EXISTS "${CMAKE_CUDA_HOST_COMPILER}")
    mullion_validate_nvcc(is_usable ${CMAKE_CUDA_COMPILER})  # find_program skips a given value
  endif()
  find_program(CMAKE_CUDA_COMPILER nvcc
    HINTS ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin
    VALIDATOR mullion_validate_nvcc)
  get_property(errors GLOBAL PROPERTY MULLION_NVCC_ERRORS)
  if(errors AND NOT CMAKE_CUDA_COMPILER)
    message(WARNING "This build is CPU-only, although a CUDA Toolkit is installed. CUDA needs "
                    "version 12 or later and a g++ that it supports, on PATH or in CUDAHOSTCXX."
                    "${errors}")
  endif()
endfunction()
