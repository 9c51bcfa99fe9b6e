package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"jiwon/internal/local"
	"jiwon/internal/ops/audit"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/ops/migrate/devfolder"
)

type migrateCommand struct {
	StackFlag
	DryRun bool `help:"Only count what would change."`
	Again  bool `help:"Repeat the last step, for what was written during the deploy, after that step."`
}

func (c migrateCommand) Run(s *session) (err error) {
	stack, release, err := c.openEvenIfStopped(s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	progress, finish := s.counter("Migrating items")
	result, err := migrate.Migration{DB: stack.db, DryRun: c.DryRun, Again: c.Again, Progress: progress}.Run(s.ctx)
	if err = errors.Join(err, finish()); err != nil {
		return fmt.Errorf("%w; run it again to go on from there", err)
	}
	said := fmt.Sprintf("The stored data now has format %d. Items changed: %d.", result.To, result.Changed)
	if result.From == result.To && result.Changed == 0 {
		said = fmt.Sprintf("The stored data has format %d. There is nothing to do.", result.To)
	} else if c.DryRun {
		said = fmt.Sprintf("The stored data has format %d. Items that would change for format %d: %d.", result.From, result.To, result.Changed)
	}
	if err := s.show(result, []string{said}); err != nil || c.DryRun {
		return err
	}
	return auditAfter(s, stack, result)
}

// openEvenIfStopped also opens the folder of a local stack that is not running.
func (c migrateCommand) openEvenIfStopped(s *session) (_ deployment, release func() error, err error) {
	if _, err := os.Stat(filepath.Join(s.Data, "dev.json")); s.Data == "" || c.Stack != "" || err == nil {
		described, err := c.describe(s)
		return deployment{db: described.DB, bucket: described.Bucket}, func() error { return nil }, err
	}
	if _, err := os.Stat(filepath.Join(s.Data, "company.json")); err != nil {
		return deployment{}, nil, fmt.Errorf("%s is not the folder of a local stack", s.Data)
	}
	folder, err := devfolder.Claim(s.Data, s.errOut)
	if err != nil {
		return deployment{}, nil, err
	}
	stack, err := local.Start(s.ctx, local.Options{Name: "jiwon", Dir: folder.Stores, StoresOnly: true})
	if err != nil {
		return deployment{}, nil, errors.Join(err, folder.Release())
	}
	return deployment{db: stack.DB, bucket: stack.Files}, func() error { return errors.Join(stack.Close(), folder.Release()) }, nil
}

// auditAfter checks the data after a migration. Effects and indexing were paused meanwhile, so their delay is ignored.
func auditAfter(s *session, stack deployment, result migrate.Result) error {
	if result.Changed == 0 {
		return nil
	}
	violations, err := audit.Audit{DB: stack.db, Bucket: stack.bucket}.Run(s.ctx)
	violations = slices.DeleteFunc(violations, func(v audit.Violation) bool { return v.Kind == "overdue" || v.Kind == "catalog_lag" })
	if err == nil && len(violations) > 0 {
		return fmt.Errorf("the stored data is up to date, but the audit finds violations: %d; see jiwon audit", len(violations))
	}
	return err
}
