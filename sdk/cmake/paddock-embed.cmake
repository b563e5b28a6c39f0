# paddock_embed(TARGET NAME FOLDER) gives TARGET the header NAME.hpp. Its array NAME holds the
# relative path and the text of each file in FOLDER.
function(paddock_embed target name folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  file(GLOB_RECURSE files RELATIVE "${folder}" CONFIGURE_DEPENDS "${folder}/*")
  set(rows "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${file}")
    file(READ "${folder}/${file}" text)
    string(APPEND rows "    {\"${file}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.hpp")
  file(WRITE "${output}.new" "#pragma once\n#include <string_view>\n#include <utility>\n"
    "inline constexpr std::pair<std::string_view, std::string_view> ${name}[] = {\n${rows}};\n")
  file(COPY_FILE "${output}.new" "${output}" ONLY_IF_DIFFERENT)
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
