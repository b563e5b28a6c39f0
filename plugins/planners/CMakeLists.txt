shared_code(lattice grid/clearance.cpp grid/lattice.cpp grid/lattices.cpp)

builtin_plugin(planner_grid grid/grid.cpp grid/jumps.cpp)
builtin_plugin(planner_hybrid_astar hybrid/hybrid_astar.cpp)
builtin_plugin(planner_prm sampling/prm.cpp)
builtin_plugin(planner_rrt sampling/rrt.cpp)
target_link_libraries(planner_grid PRIVATE lattice)
target_link_libraries(planner_hybrid_astar PRIVATE lattice)
