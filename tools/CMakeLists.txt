find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(PNG REQUIRED)

set(header_set json_headers)

shared_code(running
  common/chart.cpp common/gnuplot.cpp common/json.cpp
  run/actions.cpp run/frames.cpp run/interruption.cpp run/metrics_collector.cpp run/progress.cpp
  run/recording.cpp run/report.cpp run/run_options.cpp run/time_plot.cpp run/trace.cpp
  run/trip_record.cpp run/until.cpp)
target_include_directories(running PUBLIC .)
target_link_libraries(running PUBLIC fmt::fmt nlohmann_json::nlohmann_json ${LIBCSV} PNG::PNG)

# The commands are a library, so that Python can run them with its own plugins.
add_library(paddock_commands SHARED
  sim/commands.cpp sim/command_line.cpp sim/completion.cpp sim/python_launch.cpp
  common/reference.cpp
  batch/recording_file.cpp batch/replay.cpp
  bench/frame.cpp bench/step.cpp
  map/commands.cpp map/read.cpp map/write.cpp
  plan/agents.cpp plan/cell_graph.cpp plan/fleet_film.cpp plan/path.cpp plan/path_query.cpp
  plan/scenarios.cpp
  plugin/check.cpp plugin/list.cpp plugin/new.cpp plugin/rules.cpp plugin/show.cpp
  plugin/test_run.cpp
  run/render.cpp run/run.cpp
  world/check.cpp world/hivebr_converter.cpp world/import.cpp world/schema.cpp world/show.cpp)
target_link_libraries(paddock_commands PRIVATE paddock::core running Boost::program_options)
target_compile_options(paddock_commands PRIVATE -O1)  # it only calls the engine, and builds sooner
target_link_options(paddock_commands PRIVATE "LINKER:-z,defs")
merge_sources(paddock_commands)
use_header_set(paddock_commands json_headers)
paddock_embed(paddock_commands templates "${PROJECT_SOURCE_DIR}/sdk/template")
set_target_properties(paddock_commands PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS paddock_commands DESTINATION lib)

add_executable(sim sim/main.cpp)
add_executable(paddock::sim ALIAS sim)
target_link_libraries(sim PRIVATE paddock_commands)
set_target_properties(sim PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS sim EXPORT paddock DESTINATION bin)
install(FILES sim/completion.bash DESTINATION share/bash-completion/completions RENAME sim)
install(FILES sim/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _sim)

find_package(SQLite3 3.36)
find_package(yaml-cpp CONFIG REQUIRED)
if(SQLite3_FOUND)
  builtin_plugin(tool_batch
    batch/comparison.cpp batch/database.cpp batch/file_lock.cpp batch/launch.cpp
    batch/names.cpp batch/paper_table.cpp batch/plugin_digests.cpp batch/row_choice.cpp
    batch/library.cpp batch/overlaps.cpp batch/plan.cpp batch/plot.cpp
    batch/report.cpp batch/rerun.cpp batch/results.cpp batch/runner.cpp batch/salvage.cpp
    batch/schema.cpp batch/statistics.cpp batch/summary.cpp batch/sweep.cpp batch/worker.cpp
    batch/worker_pool.cpp)
  target_link_libraries(tool_batch PRIVATE running Boost::headers SQLite::SQLite3
    $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
else()
  message(STATUS "Skipping sim batch sweep, report, rerun and salvage: they need SQLite")
endif()

# Benchmarks against other libraries. They are built only when asked for.
find_package(box2d CONFIG QUIET)
if(box2d_FOUND)
  add_executable(box2d_pushing EXCLUDE_FROM_ALL peers/box2d_pushing.cpp)
  target_link_libraries(box2d_pushing PRIVATE paddock::core box2d::box2d fmt::fmt)
endif()
foreach(name boost_astar scalar_mppi)
  add_executable(${name} EXCLUDE_FROM_ALL peers/${name}.cpp)
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE paddock::core Boost::headers fmt::fmt)
endforeach()
find_library(OMPL ompl)
find_path(OMPL_HEADERS ompl/config.h PATH_SUFFIXES ompl-1.5 ompl-1.6)
find_package(Eigen3 CONFIG QUIET)
if(OMPL AND OMPL_HEADERS AND Eigen3_FOUND)
  add_executable(ompl_planners EXCLUDE_FROM_ALL peers/ompl_planners.cpp)
  target_include_directories(ompl_planners SYSTEM PRIVATE "${OMPL_HEADERS}")
  target_link_libraries(ompl_planners PRIVATE paddock::core ${OMPL} Eigen3::Eigen fmt::fmt)
endif()
find_package(embree 3 CONFIG QUIET)
if(embree_FOUND)
  add_executable(embree_rays3d EXCLUDE_FROM_ALL peers/embree_rays3d.cpp)
  target_link_libraries(embree_rays3d PRIVATE paddock::core embree fmt::fmt)
endif()
