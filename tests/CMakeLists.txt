find_package(Catch2 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(fastrtps CONFIG REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
include(Catch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  support/*.cpp core/*_test.cpp plugins/*_test.cpp project/*_test.cpp sdk/*_test.cpp
  tools/*_test.cpp)
if(NOT TARGET mujoco_library)
  list(FILTER sources EXCLUDE REGEX "physics/(mujoco|mujoco_rays)_test")  # they call it themselves
endif()
list(REMOVE_ITEM sources support/main.cpp)  # it must see Catch's header first, with its own macros
add_executable(paddock_tests ${sources})
merge_sources(paddock_tests)
target_sources(paddock_tests PRIVATE support/main.cpp)
add_dependencies(paddock_tests paddock_runtime)
set_target_properties(paddock_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(paddock_tests PRIVATE .)
target_compile_options(paddock_tests PRIVATE -O1)  # builds in half the time
target_compile_definitions(paddock_tests PRIVATE
  PADDOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PADDOCK_BINARY_DIR="${PROJECT_BINARY_DIR}"
  PADDOCK_CXX_FLAGS="${CMAKE_CXX_FLAGS}")
target_link_libraries(paddock_tests PRIVATE
  paddock::core paddock_highway Catch2::Catch2 Eigen3::Eigen fastrtps fmt::fmt JPEG::JPEG
  nlohmann_json::nlohmann_json PNG::PNG)
if(TARGET mujoco_library)
  target_link_libraries(paddock_tests PRIVATE mujoco_library)
endif()
target_precompile_headers(paddock_tests PRIVATE
  ${standard_headers} <nlohmann/json.hpp> <regex> <support/catch.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

catch_discover_tests(paddock_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")

# The templates and the manual's examples are held to our own warnings and lint.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ../sdk/template/*.cpp ../docs/examples/*.cpp)
add_library(paddock_examples OBJECT ${examples})
use_header_set(paddock_examples common_headers)
target_link_libraries(paddock_examples PRIVATE paddock::sdk Eigen3::Eigen)

# Plugin libraries for the tests, most with something wrong, each in a folder of its own.
paddock_add_plugin(narrator fixtures/narrator.cpp)
paddock_add_plugin(flawed fixtures/flawed.cpp)
paddock_add_plugin(unlinked fixtures/caller.cpp)
paddock_add_plugin(needy fixtures/caller.cpp)
paddock_add_plugin(stranger fixtures/stranger.cpp)
foreach(name stranger narrator flawed unlinked needy)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_dependencies(paddock_tests ${name})
endforeach()
target_link_options(unlinked PRIVATE "LINKER:-z,undefs")
add_library(out_of_reach SHARED fixtures/out_of_reach.cpp)
set_target_properties(out_of_reach PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(needy PRIVATE out_of_reach)
set_target_properties(needy PROPERTIES SKIP_BUILD_RPATH ON)

# Unconfigured Fast DDS and Cyclone DDS participants, for the tests of the ROS 2 bridge.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CYCLONE REQUIRED IMPORTED_TARGET CycloneDDS>=0.10 CycloneDDS<0.11)
file(GLOB peer_sources CONFIGURE_DEPENDS fixtures/ros_peer/*.cpp)
add_executable(ros_peer ${peer_sources})
set_target_properties(ros_peer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(ros_peer PRIVATE .)
target_compile_options(ros_peer PRIVATE -O1)
target_link_libraries(ros_peer PRIVATE fastrtps fmt::fmt PkgConfig::CYCLONE)

if(PADDOCK_PYTHON)
  file(GLOB modules CONFIGURE_DEPENDS sdk/python/test_*.py plugins/bridges/stock/test_*.py)
  foreach(module ${modules})
    get_filename_component(name "${module}" NAME_WE)
    add_test(NAME python/${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
      COMMAND "${Python_EXECUTABLE}" -m pytest -q -rs -p no:cacheprovider "${module}")
    set_tests_properties(python/${name} PROPERTIES
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CXX=${CMAKE_CXX_COMPILER};PADDOCK_BUILD=${PROJECT_BINARY_DIR}"
      SKIP_REGULAR_EXPRESSION "SKIPPED \\[" TIMEOUT 1800)
  endforeach()
endif()
