add_custom_target(paddock_plugins)

# A built-in plugin is built just as anyone else's is.
function(builtin_plugin name)
  paddock_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/paddock")
  merge_sources(${name})
  use_header_set(${name} ${header_set})
  add_dependencies(paddock_plugins ${name})
  install(TARGETS ${name} DESTINATION lib/paddock)
endfunction()

# A header through which others use a built-in plugin. They include it as <paddock/NAME.hpp>.
function(publish_header file)
  get_filename_component(name "${file}" NAME)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/include/paddock/${name}" COPYONLY)
  install(FILES "${file}" DESTINATION include/paddock)
endfunction()

# Code that several of them link.
function(shared_code name)
  add_library(${name} STATIC ${ARGN})
  merge_sources(${name})
  use_header_set(${name} ${header_set})
  target_link_libraries(${name} PUBLIC paddock::sdk)
endfunction()

publish_header(kinematics/twist_gains.hpp)
publish_header(kinematics/wheelbase.hpp)
builtin_plugin(kinematics_acker kinematics/acker.cpp)
builtin_plugin(kinematics_diff kinematics/diff.cpp)
builtin_plugin(kinematics_holonomic kinematics/holonomic.cpp)
builtin_plugin(kinematics_lagging kinematics/lagging.cpp)
builtin_plugin(kinematics_omni kinematics/omni.cpp)
builtin_plugin(kinematics_passive kinematics/passive.cpp)

add_subdirectory(behaviors)

builtin_plugin(sensor_bump sensors/bump.cpp)
builtin_plugin(sensor_contact2d sensors/contact2d.cpp)
builtin_plugin(sensor_fmcw_lidar2d sensors/fmcw_lidar2d.cpp)
builtin_plugin(sensor_fov sensors/fov.cpp)
builtin_plugin(sensor_lidar2d sensors/lidar2d.cpp)
builtin_plugin(sensor_odometry sensors/odometry.cpp)
builtin_plugin(sensor_particle_filter sensors/particle_filter.cpp)
builtin_plugin(sensor_surroundings sensors/surroundings.cpp)
builtin_plugin(sensor_proprioception sensors/proprioception/proprioception.cpp)
publish_header(sensors/vision/vision_channels.hpp)
builtin_plugin(sensor_vision sensors/vision/camera.cpp sensors/vision/lidar3d.cpp sensors/vision/presets.cpp)
target_link_libraries(sensor_vision PRIVATE fmt::fmt)
add_subdirectory(rays3d)

find_package(PNG)
add_subdirectory(isolation)
find_library(ASSIMP assimp)
find_library(STB stb)
shared_code(model_search maps/scene/model_search.cpp)
if(ASSIMP AND STB)
  shared_code(model_files maps/scene/mesh_file.cpp maps/scene/texture_file.cpp)
  target_link_libraries(model_files PUBLIC model_search ${ASSIMP} ${STB})
endif()
find_package(tinyxml2 CONFIG QUIET)
find_package(urdfdom CONFIG QUIET)
if(TARGET model_files AND tinyxml2_FOUND AND urdfdom_FOUND)
  shared_code(urdf_document maps/scene/urdf_document.cpp)
  target_link_libraries(urdf_document PUBLIC
    console_bridge fmt::fmt tinyxml2::tinyxml2 urdfdom::urdfdom_model)
endif()
shared_code(roqsim_devices
  translators/roqsim/devices.cpp translators/roqsim/nodes.cpp translators/roqsim/sensors.cpp)
target_link_libraries(roqsim_devices PUBLIC fmt::fmt model_search)
add_subdirectory(physics/mujoco_library)
add_subdirectory(controllers)
add_subdirectory(maps)
add_subdirectory(physics)
add_subdirectory(planners)
add_subdirectory(renderers)
add_subdirectory(systems)
add_subdirectory(bridges)
add_subdirectory(suites)

# What every world is read with.
builtin_plugin(keys_builtin keys/keys.cpp)
target_link_libraries(keys_builtin PRIVATE plot_keys fmt::fmt)
builtin_plugin(translator_irsim
  translators/irsim/colors.cpp translators/irsim/idle_keys.cpp translators/irsim/irsim.cpp
  translators/irsim/shipped_maps.cpp)
builtin_plugin(translator_models
  translators/models.cpp translators/roqsim/models.cpp translators/roqsim/props.cpp
  translators/roqsim/robots.cpp translators/roqsim/world.cpp)
target_link_libraries(translator_models PRIVATE model_search roqsim_devices)
