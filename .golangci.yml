version: "2"

run:
  tests: true
  build-tags: [long]
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - makezero
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - unconvert
    - wastedassign
  exclusions:
    presets:
      - std-error-handling # unchecked Close and Print
    rules:
      - linters: [forbidigo]
        path: ^remediate/pullrequest/
        text: may write to a repository
      # doctor uses the cloud clients to check their permissions.
      - linters: [forbidigo]
        path: ^(remediate/internal|k8s|gather|test|cmd/internal/doctor)/|_test\.go$
  settings:
    staticcheck:
      # The defaults, less QF1008: kind.GroupVersion.String() says what kind.String() would not.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Every write to a cluster or a cloud goes through an action, and so past the executor's guards.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^k8s\.Client\.(LabelNode|CordonNode|ScaleDeployment|SetNodePoolLimits|SaveNodePoolRequirements|Objects|Revisions|Conn)$
          msg: only an action in remediate/internal may write to a cluster
        - pattern: ^gather\.Clients\.(GCP|AWS)$
          msg: only an action in remediate/internal may use a cloud's client; ask gather for facts
        - pattern: ^githost\.Repository\.(CreateBranch|DeleteBranch|CreatePullRequest)$
          msg: only remediate/pullrequest may write to a repository
    # Imports point down: cmd, bot, remediate, gather, check, diagnose, k8s and cloud and githost, internal.
    # The rules go by directory, so a new family, action or destination needs none of its own.
    depguard:
      rules:
        internal:
          list-mode: lax
          files:
            - "${config-path}/internal/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/internal
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: internal imports nothing of ours from outside it
        githost:
          list-mode: lax
          files:
            - "${config-path}/githost/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/githost
            - github.com/unstick-bot/unstick/internal
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: githost imports only internal
        k8s:
          list-mode: lax
          files:
            - "${config-path}/k8s/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/internal
            - github.com/unstick-bot/unstick/k8s
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: k8s imports only internal
        cloud:
          list-mode: lax
          files:
            - "${config-path}/cloud/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/cloud
            - github.com/unstick-bot/unstick/internal
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: cloud imports only internal
        state:
          list-mode: lax
          files:
            - "${config-path}/k8s/state/**"
            - "${config-path}/cloud/state/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/internal/text$
            - github.com/unstick-bot/unstick/k8s/state
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: the state packages are plain data, below the clients
        diagnose:
          list-mode: lax
          files:
            - "${config-path}/diagnose/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/cloud/state$
            - github.com/unstick-bot/unstick/diagnose
            - github.com/unstick-bot/unstick/internal/text$
            - github.com/unstick-bot/unstick/k8s/state
            - net/netip$
            - net/url$
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: diagnose imports only the state packages and internal/text
            - pkg: os
              desc: diagnose does no I/O
            - pkg: net
              desc: diagnose does no I/O
            - pkg: syscall
              desc: diagnose does no I/O
            - pkg: k8s.io/client-go
              desc: diagnose does no I/O
        diagnose-engine:
          list-mode: lax
          files:
            - "${config-path}/diagnose/*.go"
            - "${config-path}/diagnose/census/**"
            - "${config-path}/diagnose/fit/**"
            - "${config-path}/diagnose/lazy/**"
            - "${config-path}/diagnose/manifest/**"
            - "${config-path}/diagnose/message/**"
            - "${config-path}/diagnose/nodepool/**"
            - "${config-path}/diagnose/typo/**"
            - "${config-path}/diagnose/units/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/diagnose/census$
            - github.com/unstick-bot/unstick/diagnose/fit$
            - github.com/unstick-bot/unstick/diagnose/lazy$
            - github.com/unstick-bot/unstick/diagnose/manifest$
            - github.com/unstick-bot/unstick/diagnose/message$
            - github.com/unstick-bot/unstick/diagnose/typo$
          deny:
            - pkg: github.com/unstick-bot/unstick/diagnose/
              desc: the engine and its helpers import no family of rules
        diagnose-families:
          list-mode: lax
          files:
            - "${config-path}/diagnose/*/**"
            - "!${config-path}/diagnose/display/**"
            - "!$test"
          deny:
            - pkg: github.com/unstick-bot/unstick/diagnose/rules
              desc: rules lists the families, so no family imports it
        check:
          list-mode: lax
          files:
            - "${config-path}/check/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/check
            - github.com/unstick-bot/unstick/cloud/state$
            - github.com/unstick-bot/unstick/diagnose
            - github.com/unstick-bot/unstick/internal/text$
            - github.com/unstick-bot/unstick/k8s/state
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: check imports only diagnose, the state packages and internal/text
            - pkg: os
              desc: check does no I/O
            - pkg: net
              desc: check does no I/O
            - pkg: syscall
              desc: check does no I/O
            - pkg: k8s.io/client-go
              desc: check does no I/O
        gather:
          list-mode: lax
          files:
            - "${config-path}/gather/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/cloud
            - github.com/unstick-bot/unstick/diagnose
            - github.com/unstick-bot/unstick/gather
            - github.com/unstick-bot/unstick/internal
            - github.com/unstick-bot/unstick/k8s
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: gather imports only diagnose, k8s, cloud and internal
        remediate:
          list-mode: lax
          files:
            - "${config-path}/remediate/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/check
            - github.com/unstick-bot/unstick/cloud
            - github.com/unstick-bot/unstick/diagnose
            - github.com/unstick-bot/unstick/gather
            - github.com/unstick-bot/unstick/githost
            - github.com/unstick-bot/unstick/internal
            - github.com/unstick-bot/unstick/k8s
            - github.com/unstick-bot/unstick/remediate
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: remediate imports only gather, check, diagnose, k8s, cloud, githost and internal
        remediate-actions:
          list-mode: lax
          files:
            - "${config-path}/remediate/internal/**"
            - "!$test"
          deny:
            - pkg: github.com/unstick-bot/unstick/remediate$
              desc: remediate lists the actions, so no action imports it
        bot:
          list-mode: lax
          files:
            - "${config-path}/bot/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/bot
            - github.com/unstick-bot/unstick/check
            - github.com/unstick-bot/unstick/cloud/state$
            - github.com/unstick-bot/unstick/diagnose
            - github.com/unstick-bot/unstick/gather
            - github.com/unstick-bot/unstick/githost
            - github.com/unstick-bot/unstick/internal
            - github.com/unstick-bot/unstick/k8s
            - github.com/unstick-bot/unstick/remediate
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: bot imports nothing from cmd or deploy, and no cloud client
        bot-subpackages:
          list-mode: lax
          files:
            - "${config-path}/bot/*/**"
            - "!$test"
          deny:
            - pkg: github.com/unstick-bot/unstick/bot$
              desc: bot wires its subpackages together, so none imports it
        # Any package under bot that is not listed here counts as a destination.
        bot-core:
          list-mode: lax
          files:
            - "${config-path}/bot/*.go"
            - "${config-path}/bot/approval/**"
            - "${config-path}/bot/attention/**"
            - "${config-path}/bot/audit/**"
            - "${config-path}/bot/auto/**"
            - "${config-path}/bot/capacity/**"
            - "${config-path}/bot/command/**"
            - "${config-path}/bot/health/**"
            - "${config-path}/bot/incidents/**"
            - "${config-path}/bot/ledger/**"
            - "${config-path}/bot/notify/**"
            - "${config-path}/bot/pause/**"
            - "${config-path}/bot/pullrequests/**"
            - "${config-path}/bot/runner/**"
            - "${config-path}/bot/watcher/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/bot/approval
            - github.com/unstick-bot/unstick/bot/attention
            - github.com/unstick-bot/unstick/bot/audit
            - github.com/unstick-bot/unstick/bot/auto
            - github.com/unstick-bot/unstick/bot/capacity
            - github.com/unstick-bot/unstick/bot/command
            - github.com/unstick-bot/unstick/bot/health
            - github.com/unstick-bot/unstick/bot/incidents
            - github.com/unstick-bot/unstick/bot/ledger
            - github.com/unstick-bot/unstick/bot/notify
            - github.com/unstick-bot/unstick/bot/pause
            - github.com/unstick-bot/unstick/bot/pullrequests
            - github.com/unstick-bot/unstick/bot/runner
            - github.com/unstick-bot/unstick/bot/watcher
          deny:
            - pkg: github.com/unstick-bot/unstick/bot/
              desc: the core imports no destination; cmd/internal/app passes them in
        bot-base:
          list-mode: lax
          files:
            - "${config-path}/bot/audit/**"
            - "${config-path}/bot/health/**"
            - "${config-path}/bot/incidents/**"
            - "${config-path}/bot/ledger/**"
            - "${config-path}/bot/notify/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/bot/audit
            - github.com/unstick-bot/unstick/bot/health
            - github.com/unstick-bot/unstick/bot/incidents
            - github.com/unstick-bot/unstick/bot/ledger
            - github.com/unstick-bot/unstick/bot/notify
          deny:
            - pkg: github.com/unstick-bot/unstick/bot/
              desc: the rest of the core builds on these packages
        slack:
          list-mode: lax
          files:
            - "$all"
            - "!${config-path}/bot/slack/**"
            - "!${config-path}/test/**"
            - "!$test"
          deny:
            - pkg: github.com/slack-go/slack
              desc: only bot/slack knows Slack
        deploy:
          list-mode: lax
          files:
            - "${config-path}/deploy/**"
            - "!$test"
          allow:
            - github.com/unstick-bot/unstick/cloud
            - github.com/unstick-bot/unstick/deploy
          deny:
            - pkg: github.com/unstick-bot/unstick
              desc: deploy imports only the cloud clients
        test-support:
          list-mode: lax
          files:
            - "$all"
            - "!${config-path}/test/**"
            - "!${config-path}/cmd/demo/**"
            - "!$test"
          deny:
            - pkg: github.com/unstick-bot/unstick/test
              desc: the product imports no test support
