find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(sim
  sim/main.cpp sim/command_line.cpp
  common/output_file.cpp
  bench/step.cpp
  plugin/list.cpp plugin/show.cpp
  run/actions.cpp run/csv.cpp run/progress.cpp run/run.cpp run/trace.cpp
  world/check.cpp)
target_include_directories(sim PRIVATE .)
target_link_libraries(sim PRIVATE paddock::core Boost::program_options fmt::fmt)
