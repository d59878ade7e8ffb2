.PHONY: testdata
testdata: build
	rm -rf testdata/format-1
	bin/landcast demo --generate-only --size 64 --folder testdata/format-1
	bin/landcast build testdata/format-1/region.toml --out testdata/format-1/built --models hazard
	cd testdata/format-1/built/sample && rm .lock */report.html */animation.gif */*.csv
