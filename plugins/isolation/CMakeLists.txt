shared_code(isolated_library isolated_library.cpp)
target_link_libraries(isolated_library PUBLIC ${CMAKE_DL_LIBS})

# find_isolated_library(NAME LIBRARY HEADER) sets NAME_LIBRARY and NAME_HEADERS. It looks in
# PADDOCK_LIBRARY_PATH or where tools/dev installs from conda-forge, and then in the usual places.
function(find_isolated_library name library header)
  set(home "${PROJECT_SOURCE_DIR}/build/3d")
  if(NOT "$ENV{PADDOCK_LIBRARY_PATH}" STREQUAL "")
    set(home "$ENV{PADDOCK_LIBRARY_PATH}/..")
  endif()
  find_library(found_library ${library} HINTS "${home}/lib" NO_CACHE)
  find_path(found_headers ${header} HINTS "${home}/include" NO_CACHE)
  if(found_library AND found_headers)
    file(REAL_PATH "${found_library}" found_library)
    file(REAL_PATH "${found_headers}" found_headers)
    set(${name}_LIBRARY "${found_library}" PARENT_SCOPE)
    set(${name}_HEADERS "${found_headers}" PARENT_SCOPE)
  endif()
endfunction()
