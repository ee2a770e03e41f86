LINTER_VERSION := v2.15.0
LINTER := $(or $(shell command -v golangci-lint),.tools/golangci-lint)
NODE22 := .tools/node22/bin/node
OUTSIDE_CLIENTS := cmd/swarmtab/e2e/clients/node_modules
JS_LINTERS := .lint/node_modules
PYTHON_LINTERS := .tools/python/bin/mypy

# For `make run`: a site of your own, its schema, and more flags for the crawl.
URL ?=
SCHEMA ?= examples/shop/product.json
FLAGS ?=
OUT ?= rows.jsonl
export URL SCHEMA OUT

# Fixes the cases of the property tests, and the faults of `make chaos`.
SEED ?= 1

.PHONY: bench build chaos dist run test lint lint-scripts generate sdk

# The tag leaves out a codec of gin that nothing uses: 9 MB.
build:
	CGO_ENABLED=0 go build -tags nomsgpack -o bin/swarmtab ./cmd/swarmtab

# VERSION and PLATFORMS are passed on, such as VERSION=1.2.0 PLATFORMS=linux/arm64.
dist:
	@deploy/dist.sh

# Builds the npm package and the wheel.
PACKAGES ?= dist
sdk:
	@deploy/install.sh node flit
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

# The end-to-end tests run a binary that Go's test cache cannot see, hence -count.
test: build $(NODE22) $(OUTSIDE_CLIENTS)
	@deploy/install.sh postgres headless-shell chromium xvfb nginx python3 flit
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" RAPID_SEED=$(SEED) go test -count=1 -timeout 30m ./...

# The fault suite at full length; then its crowd and its races again, under the race detector.
CHAOS = go test -count=1 -v -timeout 60m ./cmd/swarmtab/e2e/chaos -long -seed $(SEED)
chaos: build
	@deploy/install.sh postgres headless-shell
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" $(CHAOS)
	go build -race -o bin/swarmtab-race ./cmd/swarmtab
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab-race" $(CHAOS) -run 'Fifty|Race|Racing|Postgres'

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

$(JS_LINTERS): .lint/package-lock.json
	@deploy/install.sh node
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(PYTHON_LINTERS): .lint/requirements.txt
	if command -v micromamba >/dev/null; then micromamba create -q -y -p "$(CURDIR)/.tools/python" -c conda-forge $$(cat $<); \
	else deploy/install.sh python-venv && python3 -m venv .tools/python && .tools/python/bin/pip install -q -r $<; fi
	@touch $@

.tools/golangci-lint:
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# Debian and Ubuntu ship an older Node, so this one comes from conda-forge unless yours will do.
$(NODE22):
	@deploy/install.sh node
	@if [ "$$(node -p 'parseInt(process.versions.node)')" -ge 22 ]; then mkdir -p $(@D) && ln -sf "$$(command -v node)" $@; \
	elif command -v micromamba >/dev/null; then micromamba create -q -y -p "$(CURDIR)/.tools/node22" -c conda-forge nodejs=22; \
	else echo "The tests need Node 22 or newer. Put it on PATH, or install micromamba, which will fetch it." >&2; exit 1; fi

$(OUTSIDE_CLIENTS): $(dir $(OUTSIDE_CLIENTS))package-lock.json
	@deploy/install.sh node
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

generate:
	go test ./api/catalog -run 'Match.*TheCatalogue' -update

# BENCH takes flags, such as BENCH='-only shop -runs 5'. The real sites are Debian's documentation packages.
bench: build
	@deploy/install.sh postgres headless-shell node scrapy doc-sites
	cd cmd/swarmbench/peers && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	go build -o bin/swarmbench ./cmd/swarmbench
	bin/swarmbench $(BENCH)
