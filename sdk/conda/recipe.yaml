# The Python package and `sim`, for rattler-build. conda-forge lacks libcsv and Fast DDS, so this
# builds as a wheel does: with the system's compiler and the packages that tools/dev installs,
# which the result then carries.
package:
  name: paddock
  version: 2.0.0

source:
  path: ../..

build:
  script:
    - export PATH=/usr/bin:/bin CMAKE_GENERATOR=Ninja
    - export PADDOCK_LIBRARY_PATH="$RECIPE_DIR/../../build/3d/lib"  # MuJoCo, if tools/dev has installed it
    - $PYTHON -m pip install . --no-build-isolation --no-deps
  dynamic_linking:
    binary_relocation: false  # its libraries already find each other by relative paths

requirements:
  host: [python 3.11.*, nanobind >=2, pip, scikit-build-core >=0.10]
  run: [python, numpy >=1.24, __glibc >=2.36]

tests:
  - script:
      - python -c "import paddock; assert paddock.load({'robot':{}}).frame().ndim == 3"
      - sim --version

about:
  summary: A fast, plugin-architected multi-robot simulator that runs IR-SIM's worlds and scripts
  license_file: LICENSE
