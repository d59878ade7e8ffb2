"""Reads the job's places through OWSLib, finding each pixel from the capabilities alone."""
import io
import json
import sys

from owslib.util import openURL
from owslib.wmts import WebMapTileService
from PIL import Image
from pyproj import Transformer

job = json.load(sys.stdin)
service = WebMapTileService(job["base"] + "/wmts")
layer = service["{region}:{layer}".format(**job)]
(matrix_set,) = (service.tilematrixsets[name] for name in layer.tilematrixsetlinks)
matrix = matrix_set.tilematrix["14"]


def picture(answer):
    return Image.open(io.BytesIO(answer.read())).convert("RGB")


def colour(place, fetch):
    x, y = Transformer.from_crs("EPSG:4326", matrix_set.crs, always_xy=True).transform(*place)
    metres = matrix.scaledenominator * 0.00028
    column, i = divmod(int((x - matrix.topleftcorner[0]) / metres), matrix.tilewidth)
    row, j = divmod(int((matrix.topleftcorner[1] - y) / metres), matrix.tileheight)
    tile = fetch(layer=layer.id, tilematrixset=matrix_set.identifier, tilematrix=matrix.identifier, row=row, column=column)
    return "#" + bytes(picture(tile).getpixel((i, j))).hex()


def rest(**tile):
    return openURL(service.buildTileResource(**tile))


legend = picture(openURL(layer.styles["default"]["legend"]))
swatches = dict.fromkeys("#" + bytes(legend.getpixel((10, y))).hex() for y in range(legend.height))
json.dump({
    "kvp": [colour(place, service.gettile) for place in job["places"]],
    "rest": [colour(place, rest) for place in job["places"]],
    "legend": [swatch for swatch in swatches if swatch != "#ffffff"],
}, sys.stdout)
