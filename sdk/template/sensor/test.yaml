# `sim run test.yaml` exits with 1 unless the expectations are met.
extends: world.yaml
plugins:
  - name: scenario
    expect:
      - eventually: {reading: {channel: gap, below: 0.81}}
      - never: {reading: {channel: gap, below: 0.79}}
