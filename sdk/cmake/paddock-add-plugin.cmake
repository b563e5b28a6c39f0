# paddock_add_plugin(NAME SOURCE...) builds a plugin library, NAME.so, as the target NAME.
function(paddock_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE paddock::sdk)
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  # A missing symbol fails the build and not the run, and only the one entry point is exported.
  target_link_options(${name} PRIVATE
    "LINKER:-z,defs" "LINKER:-z,nodelete"
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
endfunction()
