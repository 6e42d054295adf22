find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)


add_executable(mullion_tests
  main.cpp support/clips.cpp support/desktop.cpp support/displays.cpp support/helpers.cpp
  support/process.cpp support/reference.cpp support/reference_content.cpp
  support/reference_projection.cpp support/lossy_network.cpp support/served_app.cpp
  support/sync_judge.cpp
  browser_test.cpp fuzz_findings_test.cpp recovery_test.cpp remote_test.cpp service_test.cpp
  node_parts_test.cpp nodes_test.cpp soak_test.cpp
  cli_test.cpp colour_test.cpp docs_test.cpp engine_test.cpp grading_test.cpp layout_test.cpp
  match_panel_test.cpp match_test.cpp monitors_test.cpp panel_test.cpp patterns_test.cpp
  pixel_test.cpp playback_test.cpp readings_test.cpp seam_test.cpp speed_test.cpp
  dimming_test.cpp output_files_test.cpp saving_test.cpp stills_test.cpp toolchain_test.cpp
  url_security_test.cpp
  telemetry_test.cpp texture_test.cpp transport_test.cpp video_test.cpp wall_file_test.cpp)
target_link_libraries(mullion_tests PRIVATE mullion_match mullion_parsers mullion_service
  mullion_speed GTest::gmock rapidcheck PkgConfig::http_client
  PkgConfig::lcms PkgConfig::x11 PkgConfig::ffmpeg)
add_dependencies(mullion_tests mullion mullion_install_files)
set_property(SOURCE docs_test.cpp layout_test.cpp toolchain_test.cpp PROPERTY COMPILE_DEFINITIONS
  MULLION_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" MULLION_CMAKE_COMMAND="${CMAKE_COMMAND}"
  MULLION_BINARY_DIRECTORY="${PROJECT_BINARY_DIR}")
# Optimising the tests themselves would only slow the build. The reference does real work.
target_compile_options(mullion_tests PRIVATE -O0)
set_source_files_properties(support/reference.cpp support/reference_content.cpp support/helpers.cpp
  support/displays.cpp support/reference_projection.cpp playback_test.cpp seam_test.cpp PROPERTIES COMPILE_OPTIONS -O2)

include(GoogleTest)
gtest_discover_tests(mullion_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

add_library(mullion_parsers OBJECT fuzz/parsers.cpp)
target_link_libraries(mullion_parsers PUBLIC mullion_nodes)
if(MULLION_FUZZ)
  add_executable(mullion_fuzz fuzz/fuzzer.cpp)
  target_link_libraries(mullion_fuzz PRIVATE mullion_parsers)
  target_link_options(mullion_fuzz PRIVATE -fsanitize=fuzzer)
  # Only where bytes are parsed: tracing the pixel loops and the solver would slow the tests tenfold.
  file(GLOB traced CONFIGURE_DEPENDS
    ../app/support/*.cpp ../app/wall/*.cpp ../app/telemetry/*.cpp ../app/remote/*.cpp
    ../app/nodes/protocol.cpp
    ../app/colour/cube.cpp ../app/colour/samples.cpp ../app/colour/readings*.cpp
    ../app/colour/uniformity.cpp ../app/media/stills/metadata.cpp ../app/display/monitor_binding.cpp)
  set_property(SOURCE ${traced} DIRECTORY ../app APPEND PROPERTY COMPILE_OPTIONS
    -fsanitize=fuzzer-no-link)
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(program mullion mullion_tests)
    target_sources(${program} PRIVATE sanitizer_settings.cpp)
  endforeach()
  set_source_files_properties(engine_test.cpp support/helpers.cpp PROPERTIES
    COMPILE_DEFINITIONS MULLION_SANITIZED)
endif()
