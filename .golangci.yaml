version: "2"

run:
  allow-serial-runners: true
  build-tags: [wine]

linters:
  default: none
  enable:
  - bodyclose
  - copyloopvar
  - errcheck
  - errorlint
  - ginkgolinter
  - govet
  - ineffassign
  - misspell
  - nolintlint
  - revive
  - staticcheck
  - unconvert
  - unparam
  - unused
  settings:
    ginkgolinter:
      forbid-focus-container: true
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
      - name: blank-imports
      - name: context-as-argument
      - name: context-keys-type
      - name: dot-imports
        arguments:
        - allowedPackages:
          - github.com/onsi/ginkgo/v2
          - github.com/onsi/gomega
          - github.com/onsi/gomega/gstruct
          - github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest
      - name: duplicated-imports
      - name: error-naming
      - name: error-return
      - name: errorf
      - name: exported
        arguments: [disableStutteringCheck]
      - name: increment-decrement
      - name: indent-error-flow
      - name: package-comments
      - name: range
      - name: receiver-naming
      - name: superfluous-else
      - name: unexported-return
      - name: unreachable-code
      - name: unused-parameter
      - name: var-declaration
    staticcheck:
      checks:
      - all
      - -QF1008 # Naming an embedded field is often clearer.
      - -ST1000 # This one and the next two repeat revive's rules.
      - -ST1001
      - -ST1020
      - -ST1005 # Errors are whole sentences that end in the remedy.
  exclusions:
    presets:
    - std-error-handling

formatters:
  enable:
  - gofmt
  - goimports
  settings:
    goimports:
      local-prefixes:
      - github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
