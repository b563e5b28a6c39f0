# A robot's lidar reveals the map of caves.yaml, which starts hidden under fog.
extends: caves.yaml
world: {fog_map: true}
