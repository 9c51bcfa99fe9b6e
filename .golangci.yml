version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, gocritic, gocyclo, lll, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.ReadCloser).Close]
    gocyclo:
      min-complexity: 25
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules: [{name: package-comments}, {name: var-naming}, {name: error-naming}, {name: indent-error-flow}, {name: unused-parameter}]
    staticcheck:
      checks: [all, -ST1000, -QF1008]
    # The layers, from the top: cli, local, app, front, ops, hiring, then outbox and formats, then platform.
    depguard:
      rules:
        platform:
          files: ["**/internal/platform/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/outbox, desc: imports point towards platform}
            - {pkg: jiwon/internal/formats, desc: imports point towards platform}
            - {pkg: jiwon/internal/hiring, desc: imports point towards platform}
            - {pkg: jiwon/internal/ops, desc: imports point towards platform}
            - {pkg: jiwon/internal/front, desc: imports point towards platform}
            - {pkg: jiwon/internal/app, desc: imports point towards platform}
            - {pkg: jiwon/internal/local, desc: imports point towards platform}
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
        outbox:
          files: ["**/internal/outbox/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/formats, desc: imports point towards platform}
            - {pkg: jiwon/internal/hiring, desc: imports point towards platform}
            - {pkg: jiwon/internal/ops, desc: imports point towards platform}
            - {pkg: jiwon/internal/front, desc: imports point towards platform}
            - {pkg: jiwon/internal/app, desc: imports point towards platform}
            - {pkg: jiwon/internal/local, desc: imports point towards platform}
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
        formats:
          files: ["**/internal/formats/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/outbox, desc: imports point towards platform}
            - {pkg: jiwon/internal/hiring, desc: imports point towards platform}
            - {pkg: jiwon/internal/ops, desc: imports point towards platform}
            - {pkg: jiwon/internal/front, desc: imports point towards platform}
            - {pkg: jiwon/internal/app, desc: imports point towards platform}
            - {pkg: jiwon/internal/local, desc: imports point towards platform}
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
            - {pkg: jiwon/internal/platform/table, desc: a format takes bytes and gives values}
            - {pkg: jiwon/internal/platform/blob, desc: a format takes bytes and gives values}
            - {pkg: github.com/aws, desc: a format takes bytes and gives values}
        hiring:
          files: ["**/internal/hiring/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/ops, desc: imports point towards platform}
        ops:
          files: ["**/internal/hiring/**", "**/internal/ops/**", "!**/migrate/devfolder/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/front, desc: imports point towards platform}
            - {pkg: jiwon/internal/app, desc: imports point towards platform}
            - {pkg: jiwon/internal/local, desc: imports point towards platform}
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
        front:
          files: ["**/internal/front/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/app, desc: imports point towards platform}
            - {pkg: jiwon/internal/local, desc: imports point towards platform}
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
            - {pkg: jiwon/internal/platform/table, desc: a front end calls a command}
            - {pkg: jiwon/internal/platform/blob, desc: a front end calls a command}
            - {pkg: github.com/aws/aws-sdk-go-v2, desc: a front end calls a command}
        app:
          files: ["**/internal/app/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/local, desc: imports point towards platform}
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
        local:
          files: ["**/internal/local/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/cli, desc: imports point towards platform}
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^access\.(Actor\.May|Authorized|NewGate|AsAdmin)$', msg: a front end reaches the table and the bucket only through a command}
  exclusions:
    rules:
      - {linters: [forbidigo], path-except: ^internal/front/}
      - {linters: [forbidigo], path: _test\.go$}
      # A struct tag cannot be broken, and a wording stays one literal so that its Korean can be found.
      - {linters: [lll], source: '`(json|query|help|doc|header|placeholder):".*`$|"[^"]{90,}"|`[^`]{90,}`'}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [jiwon]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
