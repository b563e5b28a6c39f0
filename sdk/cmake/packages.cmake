# `cpack` in the build folder makes a .deb and a tarball.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Paddock developers")
set(CPACK_PACKAGE_DESCRIPTION "Paddock runs IR-SIM's worlds, with every model, sensor and renderer a plugin.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, gnuplot-nox | gnuplot, libjs-three")  # films, charts, 3D pages
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/bundle.cmake")
set(CPACK_PADDOCK_THREE_JS "${PADDOCK_THREE_JS}")
include(CPack)

if(PADDOCK_BUNDLE)
  install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/bundle.cmake")
  install(CODE "bundle(\"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" \"${PADDOCK_THREE_JS}\")")
endif()
