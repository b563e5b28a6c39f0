"""validate.py SCHEMA WORLD... prints a line for each world that doesn't fit the schema."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

schema = json.loads(Path(sys.argv[1]).read_text())
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for world in sys.argv[2:]:
    errors = validator.iter_errors(yaml.safe_load(Path(world).read_bytes()))
    if error := jsonschema.exceptions.best_match(errors):
        print(world, list(error.absolute_path), error.message[:200])
