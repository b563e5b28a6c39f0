shared_code(lattice grid/clearance.cpp grid/lattice.cpp grid/lattices.cpp)

builtin_plugin(planner_grid grid/grid.cpp grid/jumps.cpp)
builtin_plugin(planner_hybrid_astar hybrid/hybrid_astar.cpp)
target_link_libraries(planner_grid PRIVATE lattice)
target_link_libraries(planner_hybrid_astar PRIVATE lattice)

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
