LINTER_VERSION := v2.15.0
LINTER := $(or $(shell command -v golangci-lint),.tools/golangci-lint)

# For `make run`: a site of your own, its schema, and more flags for the crawl.
URL ?=
SCHEMA ?= examples/shop/product.json
FLAGS ?=
OUT ?= rows.jsonl
export URL SCHEMA OUT

.PHONY: bench build run test lint generate

build:
	go build -o bin/swarmtab ./cmd/swarmtab

run: build
	@deploy/install.sh postgres headless-shell
ifeq ($(value URL),)
	go run ./examples/shop bin/swarmtab crawl {url} --schema "$$SCHEMA" --keep '^/product/' --limit 5000 -o "$$OUT" $(FLAGS)
else
	bin/swarmtab crawl "$$URL" --schema "$$SCHEMA" -o "$$OUT" $(FLAGS)
endif
	@echo "The rows are in $$OUT. The first one:" && head -n 1 "$$OUT"

# The end-to-end tests run a binary that Go's test cache cannot see, hence -count.
test: build
	@deploy/install.sh postgres headless-shell chromium
	TEST_SWARMTAB="$(CURDIR)/bin/swarmtab" go test -count=1 -timeout 30m ./...

lint: $(LINTER)
	$(LINTER) run
	go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...

.tools/golangci-lint:
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

generate:
	go test ./api/catalog -run TestTheReferenceMatchesTheCatalogue -update

# BENCH takes flags, such as BENCH='-only shop -runs 5'. The real sites are Debian's documentation packages.
bench: build
	@deploy/install.sh postgres headless-shell node scrapy doc-sites
	cd cmd/swarmbench/peers && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	go build -o bin/swarmbench ./cmd/swarmbench
	bin/swarmbench $(BENCH)
