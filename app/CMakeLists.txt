# One target a folder, from the bottom up. A layer includes only those that it USES.
mullion_library(support
  support/atomic_file.cpp support/csv.cpp support/files.cpp support/log.cpp support/page.cpp
  support/redaction.cpp support/signature.cpp support/staged_file.cpp support/text.cpp
  support/user_folders.cpp support/version.cpp)
mullion_embed(mullion_support report_style ${PROJECT_SOURCE_DIR}/assets/report.css)
target_link_libraries(mullion_support PUBLIC fmt::fmt Threads::Threads PRIVATE spdlog::spdlog)
set_source_files_properties(support/version.cpp PROPERTIES
  COMPILE_DEFINITIONS MULLION_VERSION="${PROJECT_VERSION}")

mullion_library(colour
  colour/colorimetry.cpp colour/colour_table.cpp colour/common_gamut.cpp colour/cube.cpp
  colour/display_fit.cpp colour/display_model.cpp colour/least_squares.cpp
  colour/luminance_unit.cpp colour/samples.cpp colour/simulated_panels.cpp colour/uniformity.cpp
  colour/readings.cpp colour/readings_cgats.cpp colour/readings_profile.cpp colour/white_point.cpp
  USES kernels support)
target_link_libraries(mullion_colour PRIVATE Eigen3::Eigen PkgConfig::lcms TBB::tbb)

mullion_library(wall
  wall/arrange.cpp wall/autosave.cpp wall/commands.cpp wall/document.cpp wall/layout.cpp
  wall/list_patch.cpp wall/matched.cpp wall/memory.cpp wall/merge.cpp wall/parameters.cpp wall/paths.cpp
  wall/presets.cpp wall/slider_values.cpp wall/text_patch.cpp wall/toml_value.cpp
  wall/wall.cpp wall/wall_reader.cpp wall/wall_writer.cpp wall/warp.cpp
  USES colour support)
target_link_libraries(mullion_wall PRIVATE tomlplusplus::tomlplusplus)

mullion_library(media
  media/clip.cpp media/collect.cpp media/demo.cpp media/frame.cpp media/manifest_file.cpp
  media/paint.cpp
  media/patterns.cpp media/player.cpp media/playlist.cpp media/programme.cpp media/sequencer.cpp
  media/sound/sound_buffer.cpp media/sound/speaker.cpp
  media/stills/image_file.cpp media/stills/linearizer.cpp media/stills/metadata.cpp
  media/stills/png_writer.cpp media/stills/raster.cpp
  media/video/deinterlacer.cpp media/video/demuxer.cpp media/video/ffmpeg.cpp
  media/video/gpu_frames.cpp media/video/location.cpp media/video/network_access.cpp
  media/video/packet_feed.cpp
  media/video/picture_converter.cpp media/video/sound_decoder.cpp media/video/video_clip.cpp
  media/video/video_colour.cpp media/video/video_decoder.cpp
  USES wall)
target_link_libraries(mullion_media PRIVATE
  PkgConfig::stb PkgConfig::ffmpeg PkgConfig::lcms PkgConfig::sdl ${CMAKE_DL_LIBS})

mullion_library(display
  display/display.cpp display/gl.cpp display/output_windows.cpp display/present_queue.cpp
  display/presenter.cpp display/texture_painter.cpp display/texture_ring.cpp
  display/monitor_binding.cpp display/stay_awake.cpp display/typefaces.cpp display/x11_monitor.cpp
  USES wall)
target_link_libraries(mullion_display PUBLIC glad glfw
  PRIVATE PkgConfig::fonts PkgConfig::systemd PkgConfig::x11)
mullion_embed(mullion_display regular_font ${MULLION_REGULAR_FONT})
mullion_embed(mullion_display bold_font ${MULLION_BOLD_FONT})
target_compile_definitions(mullion_display PUBLIC GLFW_INCLUDE_NONE)
mullion_embed(mullion_display vertex_shader ${PROJECT_SOURCE_DIR}/shaders/present.vert)
mullion_embed(mullion_display fragment_shader ${PROJECT_SOURCE_DIR}/shaders/present.frag)

mullion_library(telemetry
  telemetry/frame_log.cpp telemetry/lateness.cpp telemetry/log_reader.cpp telemetry/nvml.cpp telemetry/report.cpp
  telemetry/report_html.cpp telemetry/setup.cpp telemetry/statistics.cpp
  telemetry/system_monitor.cpp
  USES support)
target_link_libraries(mullion_telemetry PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})


mullion_library(render
  render/backend_pair.cpp render/bake.cpp render/bake_grading.cpp render/bake_projection.cpp
  render/bake_uniformity.cpp render/bake_uplift.cpp render/colour_probe.cpp render/cpu_backend.cpp
  render/file_cache.cpp render/light_image.cpp
  USES display media telemetry)
target_link_libraries(mullion_render PRIVATE TBB::tbb)
if(MULLION_CUDA)
  target_sources(mullion_render PRIVATE render/cuda_backend.cpp render/device_tables.cpp
    render/interop.cpp)
else()
  target_sources(mullion_render PRIVATE render/without_cuda.cpp)
endif()

mullion_library(match
  match/by_eye.cpp match/looks.cpp match/match.cpp match/match_html.cpp match/match_report.cpp
  match/proof.cpp match/screen_readings.cpp
  USES render)
target_link_libraries(mullion_match PRIVATE TBB::tbb)

mullion_library(speed speed/whole_frame.cpp speed/workload.cpp USES render)
target_link_libraries(mullion_speed PRIVATE TBB::tbb)
if(MULLION_CUDA)
  target_sources(mullion_speed PRIVATE speed/gpu_timer.cpp)
endif()

mullion_library(engine
  engine/comparison.cpp engine/content.cpp engine/content_deck.cpp engine/engine.cpp
  engine/frame_renderer.cpp engine/output_manager.cpp engine/pacer.cpp engine/session.cpp
  engine/local_playback.cpp engine/shared_playback.cpp engine/wall_baker.cpp
  engine/wall_keeper.cpp
  USES render)

mullion_library(service
  service/autostart.cpp service/restart_policy.cpp service/supervisor.cpp
  USES support)
target_link_libraries(mullion_service PRIVATE PkgConfig::systemd)
mullion_embed(mullion_service service_unit ${PROJECT_SOURCE_DIR}/packaging/mullion.service.in)
mullion_embed(mullion_service autostart_entry ${PROJECT_SOURCE_DIR}/packaging/autostart.desktop)

mullion_library(remote
  remote/api.cpp remote/http_server.cpp remote/json.cpp remote/network.cpp remote/osc.cpp
  remote/remote.cpp remote/status.cpp remote/token.cpp remote/web.cpp
  USES engine)
target_link_libraries(mullion_remote
  PUBLIC nlohmann_json::nlohmann_json PRIVATE PkgConfig::http_server PkgConfig::osc)
foreach(part html css js)
  mullion_embed(mullion_remote remote_${part} ${PROJECT_SOURCE_DIR}/assets/remote.${part})
endforeach()
mullion_embed(mullion_remote icon ${PROJECT_SOURCE_DIR}/packaging/mullion.svg)

mullion_library(nodes
  nodes/follower.cpp nodes/inventory.cpp nodes/leader.cpp nodes/network_clock.cpp
  nodes/own_copy.cpp nodes/protocol.cpp nodes/uplink.cpp
  USES remote)
target_link_libraries(mullion_nodes PRIVATE
  PkgConfig::ffmpeg PkgConfig::http_client PkgConfig::network_clock)

mullion_library(ui
  ui/actions.cpp ui/blend_tab.cpp ui/colour_tab.cpp ui/content_bar.cpp ui/dialogs.cpp
  ui/file_picker.cpp ui/fonts.cpp ui/icons.cpp ui/layout_tab.cpp ui/notices.cpp ui/output_tab.cpp
  ui/match_guides.cpp ui/match_report_dialog.cpp ui/match_tab.cpp ui/matching.cpp
  ui/nodes_bar.cpp
  ui/panel.cpp ui/panel_window.cpp ui/parameter_rows.cpp ui/performance_view.cpp
  ui/playlist_tab.cpp ui/previews.cpp ui/show_tab.cpp ui/slider.cpp ui/template_dialog.cpp ui/theme.cpp
  ui/toolbar.cpp ui/transport_bar.cpp ui/wall_view.cpp ui/warp_editor.cpp ui/widgets.cpp
  ui/workspace.cpp
  USES engine match service)
target_link_libraries(mullion_ui PRIVATE PkgConfig::imgui PkgConfig::fonts PkgConfig::x11)

mullion_library(cli
  cli/arguments.cpp cli/autostart.cpp cli/bench.cpp cli/check.cpp cli/chores.cpp cli/collect.cpp
  cli/command_line.cpp cli/export.cpp cli/manual.cpp cli/match.cpp cli/play.cpp cli/render.cpp
  cli/report.cpp
  USES nodes speed ui)
target_link_libraries(mullion_cli PRIVATE CLI11::CLI11 TBB::tbb)

add_executable(mullion main.cpp)
target_link_libraries(mullion PRIVATE mullion_cli)
