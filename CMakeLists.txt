cmake_minimum_required(VERSION 3.25)
project(paddock VERSION 2.0.0 LANGUAGES CXX DESCRIPTION "A plugin-architected multi-robot simulator")

option(PADDOCK_BUILD_TESTS "Build the tests" ON)
option(PADDOCK_BUNDLE "Install the system libraries that it needs too, as for a wheel" OFF)
option(PADDOCK_FUZZ "Link the fuzz targets; the preset fuzz has the flags for it" OFF)
option(PADDOCK_MERGE_SOURCES "Compile the sources of a folder as one, for a quicker cold build" ON)
option(PADDOCK_PYTHON "Build the Python module, for Python_EXECUTABLE" OFF)
option(PADDOCK_WERROR "Make warnings errors, as the presets do" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out as an installed one is: bin/, lib/ and lib/paddock/ for the plugins.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # So that another checkout, or a wheel (Python sets a locale), can use what this one has built.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
    CCACHE_SLOPPINESS=locale,pch_defines,time_macros,include_file_mtime,include_file_ctime "${CCACHE}")
endif()

add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
  $<$<BOOL:${PADDOCK_WERROR}>:-Werror>
  -fno-math-errno)
# GCC collects its garbage from 128 MB on, which costs a merged source about a tenth of its time.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)

find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_library(LIBCSV csv REQUIRED)

# For targets with Highway kernels. SSSE3 would add build time for processors from before 2009.
add_library(paddock_highway INTERFACE)
target_link_libraries(paddock_highway INTERFACE hwy::hwy)
target_compile_definitions(paddock_highway INTERFACE HWY_DISABLED_TARGETS=HWY_SSSE3)

include(sdk/cmake/merge-sources.cmake)
include(sdk/cmake/precompiled-headers.cmake)
add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(tools)

# All that running a world takes.
add_custom_target(paddock_runtime)
add_dependencies(paddock_runtime sim paddock_plugins)

# What worlds/plaza.yaml takes but for a renderer, so that `tools/dev run` can show it early.
add_custom_target(paddock_example)
add_dependencies(paddock_example
  sim behavior_rvo keys_builtin kinematics_diff physics_halting planner_grid sensor_lidar2d
  system_painter system_wander translator_irsim)

if(PADDOCK_PYTHON)
  add_subdirectory(sdk/python)
endif()

configure_file(plugins/maps/cave.png share/paddock/assets/cave.png COPYONLY)
install(FILES plugins/maps/cave.png DESTINATION share/paddock/assets)
install(DIRECTORY worlds DESTINATION share/paddock)
install(DIRECTORY docs DESTINATION share/doc/paddock PATTERN site EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/paddock)
include(sdk/cmake/packages.cmake)

if(PADDOCK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PADDOCK_BUILD_TESTS OR PADDOCK_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
