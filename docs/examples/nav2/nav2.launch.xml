<!-- Nav2 drives the robot of worlds/ros2.yaml. Paddock gives the map and the true pose, so there is
     no map server and no AMCL. Send goals with RViz's "2D Goal Pose". -->
<launch>
  <arg name="world" default="worlds/ros2.yaml"/>
  <arg name="params" default="$(dirname)/nav2_params.yaml"/>
  <set_parameter name="use_sim_time" value="true"/>

  <executable cmd="sim run $(var world) --set plugins.ros2.namespaces=false" output="screen"/>

  <node pkg="nav2_controller" exec="controller_server"><param from="$(var params)"/></node>
  <node pkg="nav2_planner" exec="planner_server"><param from="$(var params)"/></node>
  <node pkg="nav2_behaviors" exec="behavior_server"><param from="$(var params)"/></node>
  <node pkg="nav2_bt_navigator" exec="bt_navigator"><param from="$(var params)"/></node>
  <node pkg="nav2_lifecycle_manager" exec="lifecycle_manager" name="lifecycle_manager" output="screen">
    <param from="$(var params)"/>
  </node>
</launch>
