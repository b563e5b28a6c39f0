find_package(Boost 1.74 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)

add_library(paddock_core SHARED
  host.cpp simulation.cpp
  base/scratch.cpp base/thread_pool.cpp
  config/binder.cpp config/describe.cpp config/diagnostics.cpp
  config/document.cpp config/line_check.cpp config/overrides.cpp config/yaml_reader.cpp
  config/yaml_writer.cpp
  registry/instance.cpp registry/manifest.cpp registry/registry.cpp registry/shared_library.cpp
  geometry/approach.cpp geometry/beam_sweep.cpp geometry/cell_bits.cpp
  geometry/collider.cpp geometry/crowding.cpp geometry/distance.cpp geometry/fan.cpp
  geometry/figure.cpp
  geometry/layer.cpp geometry/nearby.cpp geometry/outline.cpp geometry/rays.cpp geometry/scene.cpp
  geometry/sightlines.cpp geometry/simple_polygon.cpp
  model/blueprint_reader.cpp model/editor.cpp model/editor_yaml.cpp model/entry.cpp
  model/extensions.cpp model/key_tables.cpp model/loader.cpp model/map_maker.cpp model/merge.cpp
  model/model.cpp model/placement.cpp model/plugin_reader.cpp model/reading.cpp
  model/settings_reader.cpp model/shapes.cpp model/source.cpp
  step/batch.cpp step/batch_set.cpp step/channel_transfer.cpp step/edits.cpp step/goals.cpp
  step/kernels.cpp step/live_world.cpp step/mover.cpp step/request_queue.cpp step/results.cpp
  step/rollouts.cpp step/sensing.cpp step/state.cpp step/statuses.cpp step/stepper.cpp step/trips.cpp
  step/world_files.cpp step/world_services.cpp
  storage/archive.cpp storage/bodies_part.cpp storage/files_part.cpp storage/fingerprint.cpp
  storage/model_part.cpp storage/plugins_part.cpp storage/state_file.cpp storage/world_writer.cpp
  frame/controls.cpp frame/display.cpp frame/frame_store.cpp frame/history.cpp frame/inbox.cpp
  frame/timeline.cpp
  worlds/agent_rows.cpp worlds/engine.cpp worlds/layout.cpp worlds/world_batch.cpp)
add_library(paddock::core ALIAS paddock_core)
set_target_properties(paddock_core PROPERTIES OUTPUT_NAME paddock SOVERSION 2 EXPORT_NAME core)
merge_sources(paddock_core)
use_header_set(paddock_core common_headers)
target_include_directories(paddock_core PRIVATE .)
target_compile_definitions(paddock_core PRIVATE
  BOOST_DLL_USE_STD_FS PADDOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(paddock_core
  PUBLIC paddock::sdk
  PRIVATE Boost::headers fmt::fmt paddock_highway TBB::tbb ${CMAKE_DL_LIBS}
          $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
target_link_options(paddock_core PRIVATE
  "LINKER:-z,defs" "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
install(TARGETS paddock_core EXPORT paddock DESTINATION lib)
