# What the avoidance behaviors share.
shared_code(crowd
  crowd/avoidance.cpp crowd/brakes.cpp crowd/bypass.cpp crowd/parked.cpp crowd/stall_recovery.cpp
  crowd/surroundings.cpp)

builtin_plugin(behavior_dash dash.cpp)
builtin_plugin(behavior_orca orca/lanes.cpp orca/orca.cpp orca/program.cpp orca/walls.cpp)
builtin_plugin(behavior_rvo rvo/rvo.cpp rvo/search.cpp)
builtin_plugin(behavior_sfm sfm/sfm.cpp sfm/social.cpp sfm/visibility.cpp)
foreach(name dash orca rvo sfm)
  target_include_directories(behavior_${name} PRIVATE .)  # Highway includes the source again
  target_link_libraries(behavior_${name} PRIVATE crowd paddock_highway)
endforeach()

builtin_plugin(behavior_navigate
  navigate/believed_world.cpp navigate/drawing.cpp navigate/explore.cpp navigate/navigate.cpp
  navigate/navigator.cpp navigate/path_finder.cpp navigate/reporting.cpp navigate/route.cpp
  navigate/saving.cpp navigate/senses.cpp navigate/sensed_map.cpp navigate/supervisor.cpp
  navigate/tracker.cpp)
target_link_libraries(behavior_navigate PRIVATE planning_common)
foreach(name constant fields flock line_pid waypoints)
  builtin_plugin(behavior_${name} steering/${name}.cpp)
endforeach()

builtin_plugin(behavior_traffic
  traffic/control.cpp traffic/driving.cpp traffic/fleet.cpp traffic/floor.cpp traffic/following.cpp
  traffic/joint_plan.cpp traffic/layout.cpp traffic/outsiders.cpp traffic/parking.cpp
  traffic/queues.cpp traffic/right_of_way.cpp traffic/router.cpp traffic/saving.cpp traffic/schedule.cpp
  traffic/targets.cpp traffic/tracks.cpp traffic/traffic.cpp traffic/yielding.cpp)
target_link_libraries(behavior_traffic PRIVATE planning_common roadmaps)
publish_header(traffic/traffic.hpp)
