LINTER_VERSION := v2.15.0
LINTER := $(or $(shell command -v golangci-lint),.tools/golangci-lint)
NODE22 := .tools/node22/bin/node
OUTSIDE_CLIENTS := cmd/swarmtab/e2e/clients/node_modules
JS_LINTERS := .lint/node_modules
PYTHON_LINTERS := .tools/python/bin/mypy
# The oldest supported Postgres, for the tests of upgrades. With no micromamba they are skipped.
OLDEST_POSTGRES := $(if $(shell command -v micromamba),.tools/postgres14/bin/initdb)

# A Node that is older than the SDK supports, or has no npm, gives way to the one in .tools.
ifneq ($(shell command -v npm >/dev/null && node -p 'parseInt(process.versions.node) >= 20' 2>/dev/null),true)
export PATH := $(CURDIR)/$(dir $(NODE22)):$(PATH)
endif

# For `make run`: a site of your own, its schema, and more flags for the crawl.
URL ?=
SCHEMA ?= examples/shop/product.json
FLAGS ?=
OUT ?= rows.jsonl
export URL SCHEMA OUT

# Fixes the cases of the property tests, and the faults of `make chaos`.
SEED ?= 1
# Tests of one package that run at once. Many wait for a lease or a slow page, so cores are not the bound.
AT_ONCE ?= 4
# More flags for go test, such as -json.
TEST_FLAGS ?=

.PHONY: bench build chaos dist freeze race run test lint lint-scripts generate sdk

# The tag leaves out a codec of gin that nothing uses: 9 MB.
build:
	CGO_ENABLED=0 go build -tags nomsgpack -o bin/swarmtab ./cmd/swarmtab

# VERSION and PLATFORMS are passed on, such as VERSION=1.2.0 PLATFORMS=linux/arm64.
dist:
	@deploy/dist.sh

# Builds the npm package and the wheel.
PACKAGES ?= dist
sdk: $(NODE22)
	@deploy/install.sh flit
	mkdir -p "$(PACKAGES)"
	npm pack --silent --pack-destination "$(PACKAGES)" ./sdk/node
	cd sdk/python && flit build --format wheel
	install -m 644 sdk/python/dist/*.whl "$(PACKAGES)" && rm -r sdk/python/dist

run: build
	@deploy/install.sh postgres
	@deploy/install.sh headless-shell || echo "Going on without a browser, which only script-built pages need." >&2
ifeq ($(value URL),)
	go run ./examples/shop bin/swarmtab crawl {url} --schema "$$SCHEMA" --keep '^/product/' --limit 5000 -o "$$OUT" $(FLAGS)
else
	bin/swarmtab crawl "$$URL" --schema "$$SCHEMA" -o "$$OUT" $(FLAGS)
endif
	@echo "The rows are in $$OUT. The first one:" && head -n 1 "$$OUT"

# Go reruns only the packages whose inputs changed, and those that run the binary, which is touched here.
# `make lint` runs go vet. The slow packages are listed first so that none of them ends the run alone.
GO_TEST = RAPID_SEED=$(SEED) go test -vet=off -timeout 30m $(TEST_FLAGS)
SLOW = ./cmd/swarmtab/e2e/... ./queue
# These keep Chromium busy, so they run one test a core: more would only starve pages until they time out.
BROWSER = ./render ./api/catalog/browsertest
without_browser = -parallel $(AT_ONCE) $$(go list $(1) | grep -vxF "$$(go list $(BROWSER))")
test: build $(NODE22) $(OUTSIDE_CLIENTS) $(OLDEST_POSTGRES)
	@deploy/install.sh postgres headless-shell chromium xvfb certutil nginx wget ps python3 pip flit
	@touch bin/swarmtab
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" $(GO_TEST) $(call without_browser,$(SLOW) ./...)
	$(GO_TEST) $(BROWSER)

# The packages whose state is shared between goroutines, under the race detector.
# The PDF test is left to `make test`, since compiling its reader takes ten times as long here.
race:
	@deploy/install.sh postgres headless-shell chromium ps gcc
	$(GO_TEST) -race -skip TestARedirectToAPDFGivesItsText $(call without_browser,./queue/... ./crawl/... ./api/... ./render/...)
	$(GO_TEST) -race $(BROWSER)

# Run this at a release: what is there today may then never be removed.
freeze: build $(NODE22)
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" go test ./cmd/swarmtab -run Surface -freeze

# The fault suite at full length; then its crowd and its races again, under the race detector; then a test that waits a minute.
CHAOS = go test -count=1 -v -timeout 60m -parallel $(AT_ONCE) ./cmd/swarmtab/e2e/chaos -long -seed $(SEED)
chaos: build $(NODE22) $(OUTSIDE_CLIENTS)
	@deploy/install.sh postgres headless-shell
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" $(CHAOS)
	go build -race -o bin/swarmtab-race ./cmd/swarmtab
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab-race" $(CHAOS) -run 'Fifty|Race|Racing|Postgres'
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" go test -count=1 -parallel $(AT_ONCE) ./cmd/swarmtab/e2e/clients -run LongestWait -long

lint: $(LINTER) lint-scripts
	$(LINTER) run
	go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...

lint-scripts: $(NODE22) $(JS_LINTERS) $(PYTHON_LINTERS)
	$(NODE22) $(JS_LINTERS)/.bin/eslint --config .lint/eslint.config.mjs --max-warnings 0 .
	$(NODE22) $(JS_LINTERS)/.bin/tsc --project .lint
	$(NODE22) $(JS_LINTERS)/.bin/tsc --project .lint/tsconfig.console.json
	.tools/python/bin/ruff check
	.tools/python/bin/ruff format --check
	.tools/python/bin/mypy

$(PYTHON_LINTERS): .lint/requirements.txt
	if command -v micromamba >/dev/null; then micromamba create -q -y -p "$(CURDIR)/.tools/python" -c conda-forge $$(cat $<); \
	else deploy/install.sh python-venv && python3 -m venv .tools/python && .tools/python/bin/pip install -q -r $<; fi
	@touch $@

.tools/postgres14/bin/initdb:
	deploy/postgres14.sh "$(CURDIR)/.tools/postgres14" || echo "Going on without Postgres 14, so the tests of upgrades are skipped." >&2

.tools/golangci-lint:
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

$(NODE22):
	deploy/node22.sh "$(CURDIR)/.tools/node22"

$(OUTSIDE_CLIENTS) $(JS_LINTERS): %/node_modules: %/package-lock.json | $(NODE22)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

generate:
	go test ./api/catalog -run 'Match.*TheCatalogue' -update

# BENCH takes flags, such as BENCH='-only shop -runs 5'. The real sites are Debian's documentation packages.
bench: build $(NODE22)
	@deploy/install.sh postgres headless-shell scrapy doc-sites dokuwiki
	cd cmd/swarmbench/peers && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	go build -o bin/swarmbench ./cmd/swarmbench
	bin/swarmbench $(BENCH)
