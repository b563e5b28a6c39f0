# A robot lifts the fog from the caves with its lidar.
extends: caves.yaml
world: {fog_map: true}
