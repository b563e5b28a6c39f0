# Makes an installed tree carry the libraries, the font and the three.js that it takes from the
# system. It runs at the end of an install, for the tarball and for wheels.
cmake_policy(VERSION 3.25)

# Adds the copyright files of the Debian packages that the bundled files come from, as each licence
# asks to go along with its work. dpkg-query is slow to start, so it is asked about all at once.
function(bundle_copyrights prefix)
  get_property(patterns GLOBAL PROPERTY bundled_files)
  list(TRANSFORM patterns REPLACE "^.*/" "*/")
  execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners ERROR_QUIET)
  string(REPLACE "\n" ";" owners "${owners}")
  foreach(owner IN LISTS owners)
    string(REGEX MATCH "^[^:,]+" package "${owner}")
    if(EXISTS "/usr/share/doc/${package}/copyright")
      file(MAKE_DIRECTORY "${prefix}/share/doc/paddock/bundled")
      file(COPY_FILE "/usr/share/doc/${package}/copyright" "${prefix}/share/doc/paddock/bundled/${package}")
    endif()
  endforeach()
endfunction()

function(bundle_file prefix file destination)
  file(REAL_PATH "${file}" original)
  get_filename_component(folder "${prefix}/${destination}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  file(COPY_FILE "${original}" "${prefix}/${destination}")
  set_property(GLOBAL APPEND PROPERTY bundled_files "${original}")
endfunction()

function(bundle_libraries prefix)
  find_program(patchelf patchelf REQUIRED)
  file(GLOB own "${prefix}/bin/sim" "${prefix}/*.so" "${prefix}/lib/libpaddock.so.*"
    "${prefix}/lib/libpaddock_commands.so" "${prefix}/lib/paddock/*.so")
  # MPI must be the one that the cluster's own mpirun belongs to.
  list(FILTER own EXCLUDE REGEX "/system_mpi\\.so$")
  file(GET_RUNTIME_DEPENDENCIES MODULES ${own} RESOLVED_DEPENDENCIES_VAR libraries
    CONFLICTING_DEPENDENCIES_PREFIX conflicts
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(paddock(_commands)?|c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
  # Where /lib is a link to /usr/lib, one library may be found under both.
  foreach(name ${conflicts_FILENAMES})
    list(GET conflicts_${name} 0 library)
    list(APPEND libraries "${library}")
  endforeach()

  # Under names of their own, they can't be mistaken for the copies that a Python program loads.
  set(renames)
  foreach(library ${libraries})
    get_filename_component(name "${library}" NAME)
    list(APPEND renames --replace-needed "${name}" "paddock-${name}")
  endforeach()
  macro(patch)
    execute_process(COMMAND "${patchelf}" ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
  endmacro()
  foreach(library ${libraries})
    get_filename_component(name "${library}" NAME)
    set(copy "lib/paddock-bundled/paddock-${name}")
    bundle_file("${prefix}" "${library}" "${copy}")
    # One kind of change in each call, as patchelf 0.14 mixes up the names otherwise.
    patch(${renames} "${prefix}/${copy}")
    patch(--set-soname "paddock-${name}" "${prefix}/${copy}")
    patch(--set-rpath "$ORIGIN" "${prefix}/${copy}")
  endforeach()
  foreach(file ${own})
    get_filename_component(folder "${file}" DIRECTORY)
    file(RELATIVE_PATH way "${folder}" "${prefix}/lib/paddock-bundled")
    patch(${renames} "${file}")
    patch(--add-rpath "$ORIGIN/${way}" "${file}")
  endforeach()
endfunction()

function(bundle prefix three_js)
  bundle_libraries("${prefix}")
  execute_process(COMMAND fc-match "--format=%{file}" "DejaVu Sans" OUTPUT_VARIABLE font)
  if(NOT EXISTS "${font}")
    message(FATAL_ERROR "A package carries a font, but fc-match finds none. Install fontconfig and DejaVu Sans.")
  endif()
  bundle_file("${prefix}" "${font}" share/paddock/bundled/sans.ttf)
  if(EXISTS "${three_js}")
    bundle_file("${prefix}" "${three_js}" share/paddock/bundled/three.module.js)
  endif()
  bundle_copyrights("${prefix}")
endfunction()

# CPack includes this file for each generator. The .deb names Debian's packages in their place.
if(CPACK_GENERATOR STREQUAL "TGZ")
  bundle("${CPACK_TEMPORARY_INSTALL_DIRECTORY}" "${CPACK_PADDOCK_THREE_JS}")
endif()
