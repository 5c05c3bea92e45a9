.PHONY: build lab test test-solvers test-slurm fuzz bench lint dist tools

build: ## the binary, ./assay
	CGO_ENABLED=0 go build -o assay .

lab: build ## set up what is missing and open JupyterLab on the course
	./assay lab

test: tools ## every test; after a failure, also what the machine lacks
	go test -count=1 -timeout=20m ./... || { ./assay doctor --tests; exit 1; }

# conda-forge has no cvc5, and a distribution's Z3 is usually older than its own.
test-solvers: tools ## the tests of outside solvers again, with the z3 and cvc5 on PATH
	z3=$$(command -v z3) || { echo "no z3 on PATH (Debian: apt install z3 cvc5)"; exit 1; }; \
	packages=$$(grep -rl --include='*_test.go' solvertest.Outside ./engines | sed 's|/[^/]*$$||' | sort -u); \
	ASSAY_Z3=$$z3 go test -count=1 -tags=systemsolvers $$packages && \
	ASSAY_Z3=$$z3 go test -count=1 -tags=systemsolvers -run=KilledSolver ./e2e/limits && \
	ASSAY_Z3=$$z3 go test -count=1 -tags=systemsolvers -run=InterruptEndsEachCheck/cvc5 ./e2e/limits

test-slurm: build ## many tasks on a Slurm of one machine, which the test starts on loopback
	go test -count=1 -tags=slurm -run=Slurm ./e2e

FUZZTIME ?= 30s
fuzz: tools ## every fuzz target in turn, each for FUZZTIME
	@grep -rEo --exclude-dir=node_modules --include='*_test.go' '^func Fuzz\w+' . | while IFS=': ' read -r file _ target; do \
	  echo "$$file $$target"; \
	  go test -run='^$$' -fuzz="^$$target\$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=10x "$${file%/*}" || exit 1; \
	done

bench: tools ## speed and memory beside peers; SUBJECTS=kernel runs only that one
	go run ./bench $(SUBJECTS)

lint: tools ## gofmt, go vet and golangci-lint; the strict TypeScript compiler and ESLint
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' ./...)) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	linter=$$(./assay doctor golangci-lint) && "$$linter" run ./...
	npm=$$(./assay doctor npm) && export PATH="$${npm%/*}:$$PATH" && cd workbench/lab/extension && npm ci && npm run check

dist: ## archives for Linux, macOS and Windows, in dist/
	go run ./install/dist

# Status 1 means that some tool is missing, which fails only what needs it.
tools: build
	./assay setup --tests || test $$? = 1
