# Precompiled headers for Paddock's own build. GCC uses one only under the flags that made it, so
# programs and libraries are all compiled as position-independent code with threads.
add_compile_options(-fPIC -pthread)

# add_header_set(NAME HEADER...) precompiles the headers once, for any number of targets.
function(add_header_set name)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${name}.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/${name}.cpp")
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

function(use_header_set target name)
  # fmt's own definitions must be those of the set.
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
  target_precompile_headers(${target} REUSE_FROM ${name})
endfunction()

set(standard_headers
  <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <cstdint> <cstdio> <cstring>
  <filesystem> <functional> <limits> <list> <map> <memory> <mutex> <numeric> <optional> <set>
  <span> <stdexcept> <string> <string_view> <unordered_map> <utility> <vector> <fmt/format.h>)
add_header_set(common_headers ${standard_headers})
add_header_set(json_headers ${standard_headers} <nlohmann/json.hpp>)
# The set that plugins and shared code get. A folder may choose another.
set(header_set common_headers)
