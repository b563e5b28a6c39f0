shared_code(planning_common
  common/clearance_tiles.cpp common/grid_search.cpp common/mobility.cpp)

builtin_plugin(planner_grid
  grid/clearance.cpp grid/grid.cpp grid/jumps.cpp grid/lattice.cpp grid/lattices.cpp)
builtin_plugin(planner_costmap costmap/costmap.cpp costmap/smoothing.cpp)
builtin_plugin(planner_hybrid_astar hybrid/hybrid_astar.cpp hybrid/moves.cpp)
target_link_libraries(planner_costmap PRIVATE planning_common)
target_link_libraries(planner_hybrid_astar PRIVATE planning_common)

shared_code(roadmaps
  roadmap/free_space.cpp roadmap/laying.cpp roadmap/lines.cpp roadmap/passages.cpp
  roadmap/roadmap.cpp)
builtin_plugin(planner_fleet
  fleet/anytime.cpp fleet/cbs.cpp fleet/constrained_search.cpp fleet/distances.cpp fleet/guides.cpp
  fleet/lacam.cpp fleet/lns.cpp fleet/path_index.cpp fleet/pibt.cpp fleet/planners.cpp
  fleet/prioritized.cpp fleet/query.cpp fleet/sipp.cpp)
target_link_libraries(planner_fleet PRIVATE roadmaps)

# The local planners are behaviors.
shared_code(local_planning
  local/aim.cpp local/critic.cpp local/local_planner.cpp local/pursuit.cpp local/reference.cpp
  local/safety.cpp local/scoring.cpp)
target_include_directories(local_planning PRIVATE .)  # Highway includes the source again
target_link_libraries(local_planning PUBLIC planning_common paddock_highway)
foreach(name dwa mppi rpp)
  builtin_plugin(behavior_${name} local/${name}.cpp)
  target_link_libraries(behavior_${name} PRIVATE local_planning)
endforeach()

find_package(nanoflann CONFIG QUIET)
if(nanoflann_FOUND)
  foreach(name prm rrt)
    builtin_plugin(planner_${name} sampling/${name}.cpp)
    target_link_libraries(planner_${name} PRIVATE nanoflann::nanoflann)
  endforeach()
  # nanoflann copies its empty trees, whose bounds it sets only once they have points.
  target_compile_options(planner_rrt PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
else()
  message(STATUS "Skipping the sampling planners: they need nanoflann")
endif()
