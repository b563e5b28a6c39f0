# `sim run test.yaml` exits with 1 unless the expectations are met.
extends: world.yaml
plugins:
  - name: scenario
    expect:
      - eventually: {time: 15, enters: [8.5, 5, 0.01]}
        within: 15
