"""Fails unless its input is a valid STAC Item. Only the core schemas come with pystac, and nothing is fetched."""
import json
import sys

import pystac
from pystac.extensions.classification import Classification

item = json.load(sys.stdin)
pystac.validation.validate_dict(item, extensions=[])
for asset in pystac.Item.from_dict(item).assets.values():
    for entry in asset.extra_fields.get("classification:classes", []):
        Classification.create(**entry)  # checks the fields and the colour
