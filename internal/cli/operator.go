package cli

import (
	"errors"
	"fmt"
	"runtime/debug"

	"jiwon/internal/app"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/ops/audit"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
)

type createCompanyCommand struct {
	StackFlag
	Name  string `required:"" help:"The company's name."`
	Admin string `required:"" placeholder:"EMAIL" help:"Its first admin."`
}

func (c createCompanyCommand) Run(s *session) error {
	stack, err := c.open(s)
	if errors.Is(err, errNotMigrated) { // a new stack has not been migrated yet
		_, err = migrate.Migration{DB: stack.db}.Run(s.ctx)
	}
	if err != nil {
		return err
	}
	founded, err := team.Found(s.ctx, stack.db, c.Name, c.Admin)
	if err != nil {
		return err
	}
	s.JSON = true
	return s.show(map[string]string{
		"id": founded.Company.ID, "api_key": string(founded.Key),
		"sign_in_url": access.SignInURL(stack.url, founded.Link), "url": stack.url,
	})
}

type linkCommand struct {
	StackFlag
	Company string `required:"" placeholder:"ID" help:"The company's id."`
	Email   string `required:"" help:"The member's address."`
}

func (c linkCommand) Run(s *session) error {
	stack, err := c.open(s)
	if err != nil {
		return err
	}
	email, err := normal.RequiredEmail(c.Email)
	if err != nil {
		return err
	}
	token, err := access.NewLink(s.ctx, stack.db, c.Company, email)
	if err != nil {
		return err
	}
	link := access.SignInURL(stack.url, token)
	return s.show(map[string]string{"sign_in_url": link}, []string{link})
}

type auditCommand struct {
	StackFlag
	Repair bool `help:"Fix what can be derived again."`
}

func (c auditCommand) Run(s *session) error {
	stack, err := c.open(s)
	if err != nil {
		return err
	}
	debug.SetGCPercent(25) // the audit keeps nearly all that it allocates, and by default the heap would be twice that
	bar := s.progress("Reading items")
	var barErr error
	violations, err := audit.Audit{DB: stack.db, Bucket: stack.bucket, Progress: func() { barErr = bar.Add(1) }}.Run(s.ctx)
	if err := errors.Join(err, barErr, bar.Finish()); err != nil {
		return err
	}
	if c.Repair {
		err = audit.Repair(s.ctx, violations)
	}
	left, rows := 0, [][]string{}
	for _, v := range violations {
		status := "repaired"
		if !v.Repaired {
			status, left = "VIOLATION", left+1
		}
		rows = append(rows, []string{status, v.Kind, v.CompanyID, v.Subject, v.Detail})
	}
	if len(violations) == 0 {
		rows = append(rows, []string{"No violations."})
	}
	if err := errors.Join(err, s.show(map[string]any{"violations": violations}, rows...)); err != nil || left == 0 {
		return err
	}
	return fmt.Errorf("violations left: %d", left)
}

type unownedCommand struct {
	StackFlag
	Discard bool `help:"Discard them too."`
}

func (c unownedCommand) Run(s *session) error {
	stack, err := c.open(s)
	if err != nil {
		return err
	}
	rows, err := outbox.DeadLetters(outbox.Unowned).Collect(s.ctx, stack.db)
	if err != nil {
		return err
	}
	if c.Discard {
		for _, row := range rows {
			err = errors.Join(err, outbox.Discard(s.ctx, stack.db, app.Kinds, outbox.Unowned, row.ID))
		}
	}
	return errors.Join(err, s.showDeadLetters(api.Map(rows, staff.ShowEffect)))
}
