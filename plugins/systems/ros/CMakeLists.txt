shared_code(ros_messages occupancy.cpp reporter.cpp)

find_package(PkgConfig)
if(PkgConfig_FOUND)
  # raw_type.cpp fills tables that differ in other versions.
  pkg_check_modules(CYCLONE QUIET IMPORTED_TARGET CycloneDDS>=0.10 CycloneDDS<0.11)
  pkg_check_modules(COMPRESSION QUIET IMPORTED_TARGET libzstd zlib)
endif()

if(CYCLONE_FOUND)
  builtin_plugin(system_ros2 commands.cpp node.cpp raw_type.cpp ros2.cpp services.cpp)
  target_link_libraries(system_ros2 PRIVATE ros_messages fmt::fmt PkgConfig::CYCLONE)
else()
  message(STATUS "Skipping the plugin system/ros2: it needs Cyclone DDS 0.10")
endif()

if(COMPRESSION_FOUND)
  builtin_plugin(system_mcap bag.cpp mcap.cpp schemas.cpp)
  target_link_libraries(system_mcap PRIVATE ros_messages PkgConfig::COMPRESSION)
else()
  message(STATUS "Skipping the plugin system/mcap: it needs Zstandard and zlib")
endif()
