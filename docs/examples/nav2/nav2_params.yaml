# Nav2's parameters for the robot of worlds/ros2.yaml. All that is not here has Nav2's default.
lifecycle_manager:
  ros__parameters:
    autostart: true
    node_names: [controller_server, planner_server, behavior_server, bt_navigator]

controller_server:
  ros__parameters:
    controller_frequency: 20.0  # Hz, as the world's step_time is 0.05 s
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 0.8

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      rolling_window: true
      width: 4
      height: 4
      resolution: 0.05
      robot_radius: 0.22  # the robot's 0.2 m, and a margin
      plugins: [obstacles, inflation]
      obstacles:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        # A beam that hits nothing is infinite, and should still clear the cells on its way.
        scan: {topic: /scan, data_type: LaserScan, clearing: true, inf_is_valid: true, max_obstacle_height: 2.0}
      inflation: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.6}

global_costmap:
  global_costmap:
    ros__parameters:
      robot_radius: 0.22
      plugins: [walls, inflation]
      walls: {plugin: "nav2_costmap_2d::StaticLayer", map_subscribe_transient_local: true}
      inflation: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.6}
