find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 2 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "PADDOCK_PYTHON needs Python 3.10 or later, with its headers and nanobind")
endif()
find_package(Boost 1.74 CONFIG REQUIRED)

nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP
  src/drawing.cpp src/hooks.cpp src/module.cpp src/multibody.cpp src/navigation_batch.cpp
  src/objects.cpp src/picture_contents.cpp src/placement.cpp src/planning.cpp src/regions.cpp
  src/staging.cpp src/view.cpp src/world.cpp src/world_batch.cpp)
merge_sources(_core)
target_link_libraries(_core PRIVATE paddock::core Boost::headers)
target_compile_options(nanobind-static PRIVATE -w)
add_dependencies(_core paddock_runtime)

# The build folder's python/ can be imported as it is. In a wheel, all is installed in the package.
set(package "${PROJECT_BINARY_DIR}/python/paddock")
set_target_properties(_core PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN/lib")
file(MAKE_DIRECTORY "${package}")
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/paddock" paddock/*.py* paddock/py.typed)
foreach(entry ${entries} irsim rl)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/paddock/${entry}" "${package}/${entry}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${PROJECT_BINARY_DIR}/bin" "${package}/bin" SYMBOLIC)
file(WRITE "${PROJECT_BINARY_DIR}/python/interpreter" "${Python_EXECUTABLE}\n")  # for sim to find
if(SKBUILD)
  install(TARGETS _core DESTINATION .)
endif()
