# Packages, and the tests that need other servers or a long time.

PACKAGE = landcast-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
SERVICES = $(TOOLS)/services
FUZZ_TIME ?= 10s

.PHONY: dist test-dist test-services soak fuzz

dist: build-packages assets ## Pack both programs in dist/: a .tar.gz, and a .deb on Debian or Ubuntu
	@make/packages dpkg-shlibdeps:dpkg-dev
	rm -rf dist
	go build $(GO_FLAGS) -o dist/$(PACKAGE)/ ./cmd/...
	cp -R README.md LICENSE docs dist/$(PACKAGE)
	tar -czf dist/$(PACKAGE).tar.gz -C dist $(PACKAGE)
	if command -v dpkg-shlibdeps >/dev/null; then make/deb dist/$(PACKAGE) $(VERSION); fi
	rm -r dist/$(PACKAGE)

test-dist: dist ## Unpack the packages elsewhere, and run the demo from them
	LANDCAST_DIST=$(CURDIR)/dist go test -count=1 -run '^TestPackage' ./internal/systemtest

test-services: build-packages assets $(SERVICES)/bin ## Test against real S3 and Temporal servers; needs micromamba
	LANDCAST_SERVICES=$(SERVICES)/bin go test -count=1 -run '^TestService' ./internal/systemtest

$(SERVICES)/bin:
	micromamba create -qy -p $(SERVICES) -c conda-forge seaweedfs=4.18 temporalio-cli

soak: build-packages assets ## Load three replicas for five minutes, killing one and rebuilding twice
	go test -count=1 -v -run '^TestSoak$$' ./internal/systemtest -soak 5m

fuzz: build-packages assets ## Run each fuzz target for FUZZ_TIME
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZ_TIME) "$$(dirname $$file)" || exit; \
	done
