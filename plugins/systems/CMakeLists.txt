find_package(nlohmann_json CONFIG REQUIRED)
builtin_plugin(system_coverage
  coverage/coverage.cpp coverage/inputs.cpp coverage/report.cpp
  coverage/sight.cpp coverage/survey.cpp coverage/counts.cpp)
target_link_libraries(system_coverage PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
builtin_plugin(system_fog fog.cpp)
builtin_plugin(system_scenario
  scenario/expectation.cpp scenario/last_step.cpp scenario/region.cpp scenario/scenario.cpp
  scenario/triggers.cpp scenario/watch.cpp)
target_link_libraries(system_scenario PRIVATE fmt::fmt)

builtin_plugin(system_battery battery/battery.cpp battery/charging.cpp battery/docking.cpp)
foreach(name command_noise log radio)
  builtin_plugin(system_${name} ${name}.cpp)
endforeach()
target_link_libraries(system_log PRIVATE fmt::fmt)

builtin_plugin(sensor_line_bar lines/line_bar.cpp)
builtin_plugin(system_laps lines/laps.cpp)
target_link_libraries(system_laps PRIVATE fmt::fmt)
if(TARGET image_decoders)
  builtin_plugin(system_floor lines/floor.cpp)
  target_link_libraries(system_floor PRIVATE image_decoders)
else()
  message(STATUS "Skipping the plugin system/floor: it needs libpng, libjpeg and libstb")
endif()

shared_code(vacuum vacuum/plan.cpp vacuum/tour.cpp)
target_link_libraries(vacuum PUBLIC fmt::fmt)
builtin_plugin(behavior_cleaners vacuum/cleaners.cpp)
builtin_plugin(kinematics_tile_step vacuum/tile_step.cpp)
builtin_plugin(map_tiles vacuum/tiles.cpp)
builtin_plugin(system_vacuum vacuum/vacuum.cpp)
builtin_plugin(tool_vacuum vacuum/study.cpp)
foreach(name behavior_cleaners kinematics_tile_step map_tiles system_vacuum tool_vacuum)
  target_link_libraries(${name} PRIVATE vacuum)
endforeach()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  builtin_plugin(system_mpi mpi.cpp)
  target_link_libraries(system_mpi PRIVATE MPI::MPI_CXX)
else()
  message(STATUS "Skipping the plugin system/mpi: it needs Open MPI")
endif()

add_subdirectory(ros)
