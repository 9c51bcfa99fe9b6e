package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/privacy/closeaccount"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
)

type eraseCompanyCommand struct {
	StackFlag
	Company string `required:"" placeholder:"ID" help:"The company's id."`
	Name    string `help:"Its name, typed again. Without this, it is asked for."`
}

func (c eraseCompanyCommand) Run(s *session) error {
	stack, err := c.open(s)
	if err != nil {
		return err
	}
	found, err := company.Item(c.Company).Get(s.ctx, stack.db)
	switch {
	case err != nil:
		return err
	case found != nil:
		if err := c.confirm(s, found.Name); err != nil {
			return err
		}
	case c.Name != c.Company || !ident.Valid(c.Company):
		return fmt.Errorf("there is no company %[1]s; to remove anything that an erased one has left, add --name %[1]s", c.Company)
	}
	removed, err := closeaccount.Close{DB: stack.db, Bucket: stack.bucket, CompanyID: c.Company, Wait: s.waitForWorkers}.Run(s.ctx)
	if err != nil {
		return fmt.Errorf("the company is only partly erased, so run this again: %w", err)
	}
	if !removed.UploadsUntil.IsZero() {
		fmt.Fprintf(s.errOut, "A file that someone had begun to send can still arrive. After %s, run this again with --name %s.\n", removed.UploadsUntil.Local().Format("15:04"), c.Company)
	}
	return s.show(removed, []string{fmt.Sprintf("The company is erased: %d items and %d objects.", removed.Items, removed.Objects)})
}

func (c eraseCompanyCommand) confirm(s *session, name string) (err error) {
	if c.Name == "" {
		fmt.Fprintf(s.errOut, "This erases %s for good: every posting, applicant, file, member and log.\nType its name to go on: ", name)
		if c.Name, err = bufio.NewReader(s.in).ReadString('\n'); err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("read the name: %w", err)
		}
	}
	if typed, err := normal.Line(strings.TrimSpace(c.Name), len(name)); err != nil || typed != name {
		return errors.New("that is not the company's name, so nothing was erased")
	}
	return nil
}

func (s *session) waitForWorkers(ctx context.Context, until time.Time) error {
	fmt.Fprintf(s.errOut, "Waiting %s for work that was under way.\n", time.Until(until).Round(time.Second))
	select {
	case <-time.After(time.Until(until)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
