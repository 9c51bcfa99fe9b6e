version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, gocyclo, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.ReadCloser).Close]
    gocyclo:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules: [{name: exported}, {name: package-comments}, {name: var-naming}, {name: error-naming}, {name: indent-error-flow}, {name: unused-parameter}]
    staticcheck:
      checks: [all, -ST1000, -QF1008]
    depguard:
      rules:
        domain:
          files:
            - "**/internal/{applicant,posting,company,bulk,search,normal,ident,phrase,refusal,photo,resume,roster,sheet}/*.go"
            - "**/internal/effect/*.go"
          deny:
            - {pkg: github.com/aws, desc: the domain knows no AWS}
            - {pkg: jiwon/internal/store, desc: the domain knows no adapter}
            - {pkg: jiwon/internal/platform/blob, desc: the domain knows no adapter}
        adapters:
          files: ["**/internal/{store,queue,blob,mail,alimtalk,secret,sheet}/*.go", "!$test"]
          deny:
            - {pkg: jiwon/internal/store, desc: no adapter imports another}
            - {pkg: jiwon/internal/platform/queue, desc: no adapter imports another}
            - {pkg: jiwon/internal/platform/blob, desc: no adapter imports another}
            - {pkg: jiwon/internal/platform/mail, desc: no adapter imports another}
            - {pkg: jiwon/internal/platform/alimtalk, desc: no adapter imports another}
            - {pkg: jiwon/internal/intake, desc: imports point towards the domain}
            - {pkg: jiwon/internal/desk, desc: imports point towards the domain}
        functions:
          files: ["!**/internal/{local,cli}/**", "!$test"]
          deny:
            - {pkg: jiwon/internal/local, desc: no function imports the local stack}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [jiwon]
