FUNCTIONS := Register Applicants Staff Relay Notify Bookkeeping Image Importer Combined Catalog Redrive
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
LAMBDA_ARCH ?= arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)

# nodynamic keeps the HEIC decoder from loading a system library.
BUILD := CGO_ENABLED=0 go build -trimpath -tags lambda.norpc,nodynamic
lower = $(shell echo $(1) | tr A-Z a-z)

.PHONY: dev deploy test test-all race lint prove bench bench-long bench-stack bench-vips bench-photos bench-roster dist dist-functions $(PLATFORMS:%=dist-%) $(FUNCTIONS:%=build-%)

dev:
	go run ./cmd/jiwon dev

# make deploy SENDER=jobs@example.com [PARAMETERS='SmallAccount=true'] [REGION=…] [PROFILE=…] [STACK=…]
# An update keeps each parameter that it does not name. Architecture is always named, since it must be the binaries'.
OVERRIDES = $(strip $(SENDER:%=SenderAddress=%) $(PARAMETERS) Architecture=$(LAMBDA_ARCH:amd64=x86_64))

deploy:
	$(if $(filter-out $(lastword $(OVERRIDES)),$(filter Architecture=%,$(PARAMETERS))),$(error Set LAMBDA_ARCH=amd64 or arm64 in place of Architecture))
	sam build
	sam deploy $(STACK:%=--stack-name %) $(REGION:%=--region %) $(PROFILE:%=--profile %) --parameter-overrides $(OVERRIDES)
	go run ./cmd/jiwon migrate --stack $(or $(STACK),jiwon) $(REGION:%=--region %) $(PROFILE:%=--profile %)

test:
	go test ./...

# Also the slow tests that `go test` only samples, and every tenth failure point.
test-all:
	JIWON_TESTS=all go test ./... -timeout 20m

# Not every test, since SQLite is 30 times slower under the detector.
RACE := CGO_ENABLED=1 go test -race -timeout 20m

race:
	$(RACE) ./internal/outbox/... ./internal/platform/... ./internal/local/... ./internal/hiring/search/list
	$(RACE) ./test/behaviour ./test/proof -run 'AtOnce|Rush|Chaos|Concurrent'

lint:
	golangci-lint run

# The proofs at full length. SEED=n picks another run.
prove:
	JIWON_TESTS=all go test ./test/proof -v -timeout 360m -long $(if $(SEED),-seed $(SEED))

# A figure that misses its target fails its part, and the other parts still run.
bench:
	$(MAKE) --keep-going -j1 bench-stack bench-vips bench-photos bench-roster

# Those that need 100,000 applicants or more.
bench-long:
	go test ./test/bench -run '^$$' -bench Long -benchtime 1x -timeout 60m

bench-stack:
	go test ./test/bench -run '^$$' -bench . -skip Long -benchtime 1x -timeout 60m
bench-vips:
	CGO_ENABLED=0 go test -tags nodynamic ./internal/formats/photo -run '^$$' -bench BesideVips -benchtime 10x
bench-photos:
	CGO_ENABLED=0 go test -tags nodynamic ./internal/formats/photo -run '^$$' -bench LargestPhoto -benchtime 1x
bench-roster:
	go test ./internal/hiring/reports/spreadsheet/roster -run '^$$' -bench 'LargestImport|PastTheLimits' -benchtime 1x

# `sam build` calls these, with ARTIFACTS_DIR set.
$(FUNCTIONS:%=build-%): build-%:
	GOOS=linux GOARCH=$(LAMBDA_ARCH) $(BUILD) -buildvcs=false -ldflags '-s -w' -o '$(ARTIFACTS_DIR)/bootstrap' ./functions/$(call lower,$*)

dist: $(PLATFORMS:%=dist-%) dist-functions

$(PLATFORMS:%=dist-%): dist-%:
	rm -rf dist/jiwon-$* dist/jiwon-$*.* && mkdir -p dist/jiwon-$*
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(BUILD) -ldflags '-s -w -X jiwon/internal/cli.version=$(VERSION)' -o dist/jiwon-$*/ ./cmd/jiwon
	cp LICENSE NOTICE dist/jiwon-$*
	cd dist && $(if $(findstring windows,$*),zip -qr jiwon-$*.zip,tar czf jiwon-$*.tar.gz) jiwon-$* && rm -r jiwon-$*

# Each function's zip, and the template pointed at them, so that `sam deploy` needs no Go.
dist-functions:
	rm -rf dist/stack && mkdir -p dist/stack
	set -e; for function in $(FUNCTIONS); do \
		$(MAKE) build-$$function ARTIFACTS_DIR=dist/stack; \
		zip -qjm dist/stack/$$function.zip dist/stack/bootstrap; \
	done
	awk '/^  [A-Za-z]+:$$/ { id = $$1; sub(":", "", id) } /BuildMethod/ { next } /CodeUri:/ { sub(/\.\./, id ".zip") } 1' infra/template.yaml > dist/stack/template.yaml
	grep -v '^template_file' samconfig.toml > dist/stack/samconfig.toml
	cp LICENSE NOTICE dist/stack
