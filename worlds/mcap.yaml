# The plaza, recorded as a ROS 2 bag for Foxglove or `ros2 bag play`.
extends: plaza.yaml
plugins: [{name: mcap, file: plaza.mcap}]
