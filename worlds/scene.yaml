# A robot with a lidar navigates a Gazebo world, which is loaded as a 2D map so that it runs fast.
world:
  obstacle_map: {name: scene, path: workshop/workshop.world}
robot:
  kinematics: diff
  shape: {name: circle, radius: 0.2}
  state: [-4.2, 2.7, -1.57]
  goal: [3.5, -2.5]
  behavior: {name: navigate, show_path: true}
  sensors: {name: lidar2d, number: 180, angle_range: 6.2832, range_max: 6}
