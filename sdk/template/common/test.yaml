# `sim run test.yaml` exits with 1 unless the expectations are met.
extends: world.yaml
plugins:
  - name: scenario
    expect:
      - all_arrive_within: 30
      - never: {collides: true}
