add_library(paddock_sdk INTERFACE)
add_library(paddock::sdk ALIAS paddock_sdk)
target_include_directories(paddock_sdk INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"  # the headers that plugins publish
  "$<INSTALL_INTERFACE:include>")
set_target_properties(paddock_sdk PROPERTIES EXPORT_NAME sdk)
target_compile_features(paddock_sdk INTERFACE cxx_std_20)
# A fused multiply-add rounds differently, so results would depend on the processor.
target_compile_options(paddock_sdk INTERFACE -ffp-contract=off)

include(cmake/paddock-add-plugin.cmake)
include(cmake/paddock-embed.cmake)

# The build folder is a package too, so a plugin can be built against it with nothing installed.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/paddock")
foreach(file paddock-add-plugin.cmake paddock-config.cmake paddock-embed.cmake plugin.map)
  configure_file(cmake/${file} "${package}/${file}" COPYONLY)
  install(FILES cmake/${file} DESTINATION lib/cmake/paddock)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${package}/paddock-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${package}/paddock-config-version.cmake" DESTINATION lib/cmake/paddock)

install(TARGETS paddock_sdk EXPORT paddock)
install(DIRECTORY include/ DESTINATION include)
install(EXPORT paddock NAMESPACE paddock:: FILE paddock-targets.cmake DESTINATION lib/cmake/paddock)
export(EXPORT paddock NAMESPACE paddock:: FILE "${package}/paddock-targets.cmake")
