"""Reads the job's places through GDAL's WMTS driver."""
import json
import subprocess
import sys
from xml.etree import ElementTree

job = json.load(sys.stdin)
source = "WMTS:{base}/wmts/1.0.0/WMTSCapabilities.xml,layer={region}:{layer}".format(**job)
shown = {"wmts": [], "location info": []}
for place in job["places"]:
    command = ["gdallocationinfo", "--config", "GDAL_ENABLE_WMS_CACHE", "NO", "-xml", "-wgs84", source, *map(str, place)]
    report = ElementTree.fromstring(subprocess.check_output(command))
    shown["wmts"].append("#" + bytes(int(value.text) for value in report.iter("Value"))[:3].hex())
    shown["location info"].append("".join(report.find(".//LocationInfo").itertext()))
json.dump(shown, sys.stdout)
