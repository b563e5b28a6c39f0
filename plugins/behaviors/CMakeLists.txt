# What the avoidance behaviors share.
add_library(crowd STATIC crowd/brakes.cpp crowd/pilot.cpp crowd/surroundings.cpp)
set_target_properties(crowd PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(crowd PUBLIC paddock::sdk)

builtin_plugin(behavior_dash dash.cpp)
builtin_plugin(behavior_orca orca/lanes.cpp orca/orca.cpp orca/program.cpp orca/walls.cpp)
builtin_plugin(behavior_rvo rvo/rvo.cpp rvo/search.cpp)
builtin_plugin(behavior_sfm sfm/sfm.cpp sfm/social.cpp)
foreach(name dash orca rvo sfm)
  target_include_directories(behavior_${name} PRIVATE .)  # Highway includes the source again
  target_link_libraries(behavior_${name} PRIVATE crowd paddock_highway)
endforeach()

builtin_plugin(behavior_navigate navigate/navigate.cpp)
foreach(name fields flock waypoints)
  builtin_plugin(behavior_${name} steering/${name}.cpp)
endforeach()
