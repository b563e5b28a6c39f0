builtin_plugin(system_battery battery/battery.cpp battery/charging.cpp battery/docking.cpp)
publish_header(battery/battery.hpp)
builtin_plugin(system_dispatch dispatch/backlog.cpp dispatch/dispatcher.cpp dispatch/job.cpp)
target_link_libraries(system_dispatch PRIVATE fmt::fmt ${LIBCSV})
builtin_plugin(system_command_noise command_noise.cpp)
builtin_plugin(system_fog fog/fog.cpp)

shared_code(plot_keys painter/plot_keys.cpp)
builtin_plugin(system_painter
  painter/object_painter.cpp painter/painter.cpp painter/sprites.cpp painter/trails.cpp)
builtin_plugin(system_teleoperation
  teleoperation/editor.cpp teleoperation/hand_driving.cpp teleoperation/inspector.cpp
  teleoperation/pacer.cpp teleoperation/scrubbing.cpp teleoperation/teleoperation.cpp)
builtin_plugin(system_wander wander/wander.cpp)
target_link_libraries(system_painter PRIVATE plot_keys world_solids fmt::fmt)
target_link_libraries(system_teleoperation PRIVATE fmt::fmt)
target_link_libraries(system_wander PRIVATE fmt::fmt)

builtin_plugin(system_pause pause/pause.cpp)
target_link_libraries(system_pause PRIVATE fmt::fmt)

builtin_plugin(system_radio radio/radio.cpp)
publish_header(radio/radio.hpp)

builtin_plugin(system_map_saver map_saver.cpp)

builtin_plugin(system_log log.cpp)
target_link_libraries(system_log PRIVATE fmt::fmt)

builtin_plugin(system_scenario
  scenario/actions.cpp scenario/channel_condition.cpp scenario/condition_monitor.cpp
  scenario/expectation.cpp scenario/last_step.cpp scenario/region.cpp scenario/scenario.cpp
  scenario/spatial_condition.cpp scenario/targets.cpp scenario/triggers.cpp)
target_link_libraries(system_scenario PRIVATE fmt::fmt)
