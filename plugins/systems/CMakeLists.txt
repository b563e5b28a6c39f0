builtin_plugin(system_battery battery/battery.cpp battery/charging.cpp battery/docking.cpp)
builtin_plugin(system_command_noise command_noise.cpp)
builtin_plugin(system_fog fog.cpp)

builtin_plugin(system_radio radio/radio.cpp)
publish_header(radio/radio.hpp)

builtin_plugin(system_log log.cpp)
target_link_libraries(system_log PRIVATE fmt::fmt)

builtin_plugin(system_scenario
  scenario/condition_monitor.cpp scenario/expectation.cpp scenario/last_step.cpp
  scenario/region.cpp scenario/scenario.cpp scenario/triggers.cpp)
target_link_libraries(system_scenario PRIVATE fmt::fmt)
