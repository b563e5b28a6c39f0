set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/paddock")
add_custom_target(paddock_plugins)

# A built-in plugin is built just as anyone else's is.
function(builtin_plugin name)
  paddock_add_plugin(${name} ${ARGN})
  add_dependencies(paddock_plugins ${name})
  install(TARGETS ${name} DESTINATION lib/paddock)
endfunction()

builtin_plugin(kinematics_acker kinematics/acker.cpp)
builtin_plugin(kinematics_diff kinematics/diff.cpp)
builtin_plugin(kinematics_omni kinematics/omni.cpp)
builtin_plugin(kinematics_passive kinematics/passive.cpp)

add_subdirectory(behaviors)

builtin_plugin(sensor_contact2d sensors/contact2d.cpp)
builtin_plugin(sensor_fmcw_lidar2d sensors/fmcw_lidar2d.cpp)
builtin_plugin(sensor_fov sensors/fov.cpp)
builtin_plugin(sensor_lidar2d sensors/lidar2d.cpp)

builtin_plugin(physics_contact
  physics/contact/contact.cpp physics/contact/hold_back.cpp physics/contact/hull.cpp
  physics/contact/ledger.cpp
  physics/contact/meet.cpp physics/contact/pairs.cpp physics/contact/rebound.cpp
  physics/contact/solver.cpp)
builtin_plugin(physics_halting physics/halting.cpp)

find_package(nlohmann_json CONFIG REQUIRED)
builtin_plugin(system_coverage
  systems/coverage/coverage.cpp systems/coverage/inputs.cpp systems/coverage/report.cpp
  systems/coverage/sight.cpp systems/coverage/survey.cpp systems/coverage/tally.cpp)
target_link_libraries(system_coverage PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
builtin_plugin(system_fog systems/fog.cpp)
builtin_plugin(system_scenario
  systems/scenario/expectation.cpp systems/scenario/scenario.cpp systems/scenario/triggers.cpp
  systems/scenario/watch.cpp)
target_link_libraries(system_scenario PRIVATE fmt::fmt)

find_package(PNG)
add_subdirectory(maps)
add_subdirectory(planners)
add_subdirectory(renderers)
