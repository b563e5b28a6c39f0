# A vacuum picks up all the trash by a shortest tour. In a window, buttons and clicks change the room.
world: {width: 14, height: 10, step_time: 0.2, obstacle_map: {name: tiles, chances: weighted}}
robot:
  kinematics: tile_step
  shape: {name: circle, radius: 0.3}
  state: [0.5, 0.5, 0]
  goal: []
  behavior: full
plugins: [vacuum]
