# Freezes a small build in a new folder. Those of released formats are never written again.
FROZEN = testdata/format-$(FORMAT)

.PHONY: testdata
testdata: build
	$(if $(FORMAT),,$(error give the new format's number, as in make testdata FORMAT=2))
	mkdir $(FROZEN)
	bin/landcast demo --generate-only --size 64 --folder $(FROZEN)
	bin/landcast build $(FROZEN)/region.toml --out $(FROZEN)/built --models hazard
	cd $(FROZEN)/built/sample && rm .lock */report.html */animation.gif */*.csv
