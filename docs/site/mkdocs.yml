# The manual as a site. `tools/dev docs` gathers its source, and fails on a broken link.
site_name: Paddock
docs_dir: ../../build/docs/source
site_dir: ../../build/docs/site
use_directory_urls: false
theme:
  name: material
  font: false  # so that the site needs no network
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.tabs]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions: [pymdownx.highlight, pymdownx.superfences, tables, {toc: {permalink: true}}]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../../sdk/python]
          options:
            allow_inspection: false
            heading_level: 3
            inherited_members: false
            show_if_no_docstring: true
            show_root_heading: true
            show_root_full_path: false
            show_signature_annotations: true
            show_source: false
            filters: ['!^_']
nav:
  - Home:
      - README.md
      - docs/guides/installing.md
      - docs/gallery.md
      - CHANGELOG.md
  - Tutorial:
      - docs/tutorial/1-first-world.md
      - docs/tutorial/2-sensor.md
      - docs/tutorial/3-navigation.md
      - docs/tutorial/4-python.md
      - docs/tutorial/5-sweep.md
      - docs/tutorial/6-plugin.md
  - Guides:
      - Bring your files:
          - docs/guides/ir-sim.md
          - docs/guides/roqsim.md
          - docs/guides/maps.md
      - Move robots:
          - docs/guides/navigation.md
          - docs/guides/planning.md
          - docs/guides/crowds.md
          - docs/guides/contact.md
      - Run a fleet:
          - docs/guides/traffic.md
          - docs/guides/fleets.md
          - docs/guides/coverage.md
          - docs/guides/vacuum.md
      - Work in 3D:
          - docs/guides/2d-to-3d.md
          - docs/guides/robots-3d.md
          - docs/guides/models.md
          - docs/guides/controllers.md
          - docs/guides/policies.md
          - docs/guides/proprioception.md
          - docs/guides/cameras.md
          - docs/guides/mujoco.md
      - Get results:
          - docs/guides/rendering.md
          - docs/guides/scenarios.md
          - docs/guides/paper.md
          - docs/guides/experiments.md
      - Connect your code:
          - docs/guides/python.md
          - docs/guides/learning.md
          - docs/guides/ros.md
          - docs/guides/plugins.md
  - Reference:
      - docs/reference/worlds.md
      - docs/reference/keys.md
      - docs/reference/plugins.md
      - docs/reference/commands.md
      - docs/reference/python.md
      - C++ SDK: docs/reference/sdk/files.html
      - docs/reference/formats.md
      - docs/reference/performance.md
  - Internals:
      - docs/internals/architecture.md
      - docs/internals/developing.md
