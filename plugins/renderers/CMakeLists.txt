publish_header(image/pixel_buffer.hpp)

find_package(PkgConfig)
find_package(Threads REQUIRED)
if(PkgConfig_FOUND)
  pkg_check_modules(CAIRO QUIET IMPORTED_TARGET cairo fontconfig)
  pkg_check_modules(WINDOW QUIET IMPORTED_TARGET sdl2>=2.0.22 imgui)
  # server.cpp overrides members whose signatures differ in later versions.
  pkg_check_modules(HTTPLIB QUIET IMPORTED_TARGET cpp-httplib>=0.11.4 cpp-httplib<0.12)
endif()
if(NOT CAIRO_FOUND OR NOT TARGET ray_tracing)
  message(STATUS "Skipping the renderers: they need Cairo and Embree 3")
  return()
endif()

# Turns a picture into strokes, and keys and the pointer into events.
shared_code(drawing
  common/bundled_files.cpp common/cairo_canvas.cpp common/figure.cpp common/floor.cpp common/perspective.cpp
  common/primitive_drawer.cpp common/raster.cpp common/scene3d.cpp common/traced_view.cpp
  common/viewer.cpp)
target_link_libraries(drawing PUBLIC ray_tracing world_solids PkgConfig::CAIRO fmt::fmt Threads::Threads)

builtin_plugin(renderer_terminal terminal/keyboard.cpp terminal/screen.cpp terminal/terminal.cpp)
target_link_libraries(renderer_terminal PRIVATE drawing)

find_package(Boost CONFIG REQUIRED)
find_package(GIF 5)
if(GIF_FOUND)
  builtin_plugin(renderer_image
    image/gif.cpp image/image.cpp image/mp4.cpp image/palette.cpp image/svg_canvas.cpp)
  target_link_libraries(renderer_image PRIVATE drawing Boost::headers GIF::GIF)
else()
  message(STATUS "Skipping the plugin renderer/image: it needs giflib")
endif()

if(WINDOW_FOUND)
  builtin_plugin(renderer_window window/inspector.cpp window/panel.cpp window/window.cpp)
  target_link_libraries(renderer_window PRIVATE drawing PkgConfig::WINDOW)
else()
  message(STATUS "Skipping the plugin renderer/window: it needs SDL2 and Dear ImGui")
endif()

set(PADDOCK_THREE_JS /usr/share/javascript/three/three.module.js CACHE FILEPATH
  "Where the web view finds three.js when it runs")
if(HTTPLIB_FOUND)
  builtin_plugin(renderer_web web/frame_encoder.cpp web/panel.cpp web/resources.cpp web/server.cpp web/web.cpp)
  target_compile_definitions(renderer_web PRIVATE PADDOCK_THREE_JS="${PADDOCK_THREE_JS}")
  target_link_libraries(renderer_web PRIVATE
    drawing PkgConfig::HTTPLIB nlohmann_json::nlohmann_json)
  paddock_embed(renderer_web page web/page)
else()
  message(STATUS "Skipping the plugin renderer/web: it needs cpp-httplib 0.11")
endif()
