# Programs that scripts/tools.sh installs are used only when PATH has none of that name.
export PATH := $(PATH):$(CURDIR)/.tools/bin

LAB := etcd kube-apiserver kube-scheduler kube-controller-manager

# Nearly every test in these packages starts a control plane of its own.
SLOW := ./test/e2e ./test/faults ./test/agree ./test/evictions ./test/drains ./test/deploys

.PHONY: build test test-e2e test-advice race lint demo generate agree agree-karpenter agree-headroom agree-pod-security agree-evictions agree-drains agree-deploys layouts test-node test-image storm faults guards bench dist release-files

# The tag leaves out gRPC's debug pages, whose templates would make the linker keep every unused method.
build:
	go build -tags grpcnotrace -o bin/unstick ./cmd/unstick

test:
	@scripts/tools.sh $(LAB) kubectl helm moto_server || true
	@SLOW='$(SLOW)' scripts/test.sh $(LAB) kubectl helm moto_server chromium prometheus-alertmanager

test-e2e:
	@scripts/tools.sh $(LAB) kubectl helm mcp
	go test -p 2 -parallel 3 -count=1 -timeout 40m $(SLOW)

test-advice:
	@scripts/tools.sh $(LAB) kubectl
	go test -tags long -parallel 4 -count=1 -timeout 30m ./test/stuck

# These are the packages with goroutines of their own. The demo runs the whole bot in one process.
# The tests in bot/incidents use one goroutine and much CPU; those in bot drive its store concurrently.
race:
	go test -race -p 1 -count=1 -timeout 30m $$(go list ./bot/... | grep -v /incidents$$) \
		./k8s ./k8s/lease ./k8s/internal/... ./remediate/... ./gather ./internal/cache ./cmd/internal/app ./cmd/demo

# The linter's cache holds file paths, so one shared between checkouts reports on the wrong files.
lint:
	@scripts/tools.sh golangci-lint actionlint
	actionlint
	GOLANGCI_LINT_CACHE=$(CURDIR)/.cache/lint golangci-lint run ./...
	cd test/karpenter && GOLANGCI_LINT_CACHE=$(CURDIR)/.cache/lint golangci-lint run ./...

demo:
	go run ./cmd/demo

generate:
	go generate ./...

agree:
	@scripts/tools.sh $(LAB)
	UNSTICK_AGREE_PODS=2000 UNSTICK_AGREE_CLAIMS=500 go test ./test/agree -run TestAgree -count=1 -timeout 60m -v

agree-pod-security:
	@scripts/tools.sh $(LAB)
	go test ./test/podsecurity -count=1 -timeout 20m -v -cases 1000 -seed $(or $(SEED),1)

# PODS is rounded up to whole rounds of about 70.
agree-karpenter:
	@scripts/tools.sh $(LAB)
	UNSTICK_AGREE_PODS=$(or $(PODS),500) scripts/karpenter.sh

# A round is about 13 NodePools. agree-karpenter runs one too.
agree-headroom:
	@scripts/tools.sh $(LAB)
	UNSTICK_HEADROOM_ROUNDS=$(or $(ROUNDS),6) scripts/karpenter.sh -run TestHeadroomIsKarpenters

# SHORT=1 runs a few cases of each family. The node has one emulated CPU, so only some run at once.
test-node:
	@scripts/tools.sh $(LAB) kubelet kubectl
	@scripts/guest.sh
	go test -tags long -count=1 -parallel 8 -timeout 60m -v $(if $(SHORT),-short) ./test/node
	@scripts/tools.sh helm
	go test -tags long -count=1 -timeout 30m -run TestDeletionsAndACordonOnARealNode ./test/e2e

test-image:
	@scripts/tools.sh $(LAB) kubelet kubectl helm
	@scripts/guest.sh
	go test -tags long -count=1 -timeout 40m -run TestTheImageRunsOnARealNode ./test/e2e

agree-evictions:
	@scripts/tools.sh $(LAB)
	UNSTICK_EVICTION_CASES=1000 go test ./test/evictions -count=1 -timeout 30m -v

agree-drains:
	@scripts/tools.sh $(LAB) kubectl
	go test ./test/drains -count=1 -timeout 60m -v -drains $(or $(DRAINS),210) -seed $(or $(SEED),1) $(if $(CROWDED),-crowded)

agree-deploys:
	@scripts/tools.sh $(LAB)
	UNSTICK_DEPLOYS=$(or $(DEPLOYS),500) UNSTICK_DEPLOY_SEED=$(or $(SEED),1) go test ./test/deploys -count=1 -timeout 90m -v

layouts:
	@scripts/tools.sh kustomize helm
	go test -tags long ./test/layouts -count=1 -timeout 30m -v -random $(or $(RANDOM_LAYOUTS),20)

storm:
	@scripts/tools.sh $(LAB) helm
	@scripts/storm.sh

faults:
	@scripts/tools.sh $(LAB)
	@scripts/faults.sh

guards:
	go test -tags long -count=1 -timeout 20m -v -run TestEachGuardIsMissedWhenRemoved ./test/guards

bench:
	@scripts/tools.sh $(LAB)
	@scripts/bench.sh $(SECTIONS)

dist:
	@scripts/dist.sh $(TARGETS)

release-files:
	@scripts/tools.sh helm syft
	@scripts/release.sh files $(TARGETS)
