# `sim run test.yaml` exits with 1 unless the expectations are met.
extends: world.yaml
plugins:
  - {name: my.plugin, range: 3}
  - name: scenario
    until: 10
    expect:
      - eventually: {moved: 3}
      - never: {moved: 3.2}
