# What every target of the project shares.
add_library(mullion_options INTERFACE)
target_include_directories(mullion_options INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/app)
target_compile_options(mullion_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wnon-virtual-dtor>"
  # Designated initialisers leave members at their defaults on purpose.
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo;--threads=0>")

# mullion_library(NAME SOURCE... [USES LAYER...]) adds the layer mullion_NAME.
function(mullion_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  add_library(mullion_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  list(TRANSFORM arg_USES PREPEND mullion_)
  target_link_libraries(mullion_${name} PUBLIC mullion_options ${arg_USES})
endfunction()

# mullion_embed(TARGET NAME FILE) compiles FILE in as `std::string_view mullion::embedded::NAME()`.
function(mullion_embed target name file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
