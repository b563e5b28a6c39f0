shared_code(ros_messages ros_messages/occupancy.cpp ros_messages/reporter.cpp)

find_package(PkgConfig)
if(PkgConfig_FOUND)
  # raw_type.cpp fills tables that differ in other versions.
  pkg_check_modules(CYCLONE QUIET IMPORTED_TARGET CycloneDDS>=0.10 CycloneDDS<0.11)
  pkg_check_modules(COMPRESSION QUIET IMPORTED_TARGET libzstd zlib)
endif()

if(CYCLONE_FOUND)
  builtin_plugin(system_ros2
    ros2/commands.cpp ros2/node.cpp ros2/raw_type.cpp ros2/ros2.cpp ros2/services.cpp)
  target_link_libraries(system_ros2 PRIVATE ros_messages fmt::fmt PkgConfig::CYCLONE)
else()
  message(STATUS "Skipping the plugin system/ros2: it needs Cyclone DDS 0.10")
endif()

if(COMPRESSION_FOUND)
  builtin_plugin(system_mcap mcap/bag.cpp mcap/mcap.cpp mcap/schemas.cpp)
  target_link_libraries(system_mcap PRIVATE ros_messages PkgConfig::COMPRESSION)
else()
  message(STATUS "Skipping the plugin system/mcap: it needs Zstandard and zlib")
endif()

publish_header(mpi/cluster.hpp)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  builtin_plugin(system_mpi mpi/mpi.cpp)
  target_link_libraries(system_mpi PRIVATE MPI::MPI_CXX)
else()
  message(STATUS "Skipping the plugin system/mpi: it needs Open MPI")
endif()
