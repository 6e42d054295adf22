# Installs the compiler's libstdc++ and libgcc_s in a private directory unless they are the
# distribution's, or older. They are not linked statically: the distribution's C++ libraries would
# load a second runtime, and an exception that crosses between the two aborts the program.
function(mullion_find_runtime_library result name)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name} OUTPUT_VARIABLE path
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${path} ${result})
  return(PROPAGATE ${result})
endfunction()

# The version is at the end of the real file's name, such as libstdc++.so.6.0.30.
mullion_find_runtime_library(compiler_runtime libstdc++.so)
string(REGEX MATCH "[0-9][0-9.]*$" compiler_runtime_version ${compiler_runtime})
file(GLOB system_runtime /usr/lib/*-linux-gnu/libstdc++.so.6.* /usr/lib64/libstdc++.so.6.*
     /usr/lib/libstdc++.so.6.*)
string(REGEX MATCH "[0-9][0-9.]*$" system_runtime_version "${system_runtime}")
if(compiler_runtime MATCHES "^(/usr)?/lib" OR compiler_runtime_version VERSION_LESS system_runtime_version)
  return()
endif()

mullion_find_runtime_library(compiler_unwinder libgcc_s.so.1)
set(runtime_libraries libstdc++.so.6 libgcc_s.so.1)
add_custom_command(OUTPUT ${runtime_libraries}
  COMMAND ${CMAKE_STRIP} --strip-unneeded ${compiler_runtime} -o libstdc++.so.6
  COMMAND ${CMAKE_STRIP} --strip-unneeded ${compiler_unwinder} -o libgcc_s.so.1
  DEPENDS ${compiler_runtime} ${compiler_unwinder} VERBATIM)
add_custom_target(mullion_cxx_runtime DEPENDS ${runtime_libraries})
add_dependencies(mullion_install_files mullion_cxx_runtime)
list(TRANSFORM runtime_libraries PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
install(FILES ${runtime_libraries} DESTINATION lib/mullion)
set_property(TARGET mullion PROPERTY INSTALL_RPATH "$ORIGIN/../lib/mullion")
# RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH.
target_link_options(mullion PRIVATE LINKER:--disable-new-dtags)
