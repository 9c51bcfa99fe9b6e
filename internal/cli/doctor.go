package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"jiwon/internal/cli/doctor"
	"jiwon/internal/platform/normal"
)

type doctorCommand struct {
	StackFlag
	SendTo string        `placeholder:"ADDRESS" help:"Send one real mail there, and follow it through the stack."`
	Wait   time.Duration `default:"45s" help:"How long to wait for that mail."`
}

func (c doctorCommand) Run(s *session) (err error) {
	if c.SendTo, err = normal.Email(c.SendTo); err != nil {
		return fmt.Errorf("--send-to: %w", err)
	}
	stack, err := c.describe(s)
	if err != nil {
		return err
	}
	findings := doctor.Doctor{Stack: stack, SendTo: c.SendTo, Wait: c.Wait}.Run(s.ctx)
	var rows [][]string
	var failed []string
	for _, f := range findings {
		status := string(f.Status)
		if f.Status == doctor.Failed {
			status, failed = strings.ToUpper(status), append(failed, f.Check)
		}
		rows = append(rows, []string{status, f.Check, f.Detail})
		if f.Fix != "" {
			rows = append(rows, []string{"", "", "→ " + f.Fix})
		}
	}
	if err := errors.Join(s.ctx.Err(), s.show(map[string]any{"checks": findings}, rows...)); err != nil || len(failed) == 0 {
		return err
	}
	return fmt.Errorf("checks that failed: %s", strings.Join(failed, ", "))
}
