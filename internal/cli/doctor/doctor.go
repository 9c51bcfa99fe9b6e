// Package doctor checks a deployed stack and its AWS account for common setup mistakes. It only reads, except for an
// optional test mail.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"

	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

type Status string

// Only Failed says that something is wrong.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Unknown Status = "unknown" // the check could not be made
	Skipped Status = "skipped" // the stack does not use the feature
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func found(status Status, format string, args ...any) Finding {
	return Finding{Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (f Finding) fixedBy(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// Stack is a deployed stack, as CloudFormation describes it.
type Stack struct {
	Name, Status        string
	Profile             string // of the operator's AWS settings, if they named one
	Parameters, Outputs map[string]string
	AWS                 aws.Config
	DB                  *table.DB
	Bucket              *blob.Bucket
	LookupMX            func(context.Context, string) ([]*net.MX, error) // nil for a stack on an emulator
}

type Doctor struct {
	Stack
	SendTo string        // where to send a mail; empty sends none
	Wait   time.Duration // for that mail

	wiring  func() (wiring, error)
	account func() (mailAccount, error)
}

// checkTimeout limits every check except the test mail.
const checkTimeout = 20 * time.Second

// Run makes all checks concurrently.
func (d Doctor) Run(ctx context.Context) []Finding {
	brief, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	d.wiring = sync.OnceValues(func() (wiring, error) { return d.readWiring(brief) })
	d.account = sync.OnceValues(func() (mailAccount, error) { return d.readMailAccount(brief) })
	checks := []struct {
		name string
		make func(context.Context) (Finding, error)
	}{
		{"stack", d.stack}, {"format", d.format}, {"concurrency", d.concurrency}, {"event_sources", d.eventSources}, {"schedules", d.schedules},
		{"throughput", d.throughput}, {"ses_sandbox", d.bySES(d.sandbox)}, {"ses_sender", d.bySES(d.sender)}, {"ses_quota", d.bySES(d.quota)},
		{"alimtalk_quota", d.alimTalkQuota}, {"secrets", d.secrets}, {"alarms", d.alarms}, {"base_url", d.baseURL}, {"bucket_cors", d.cors},
		{"reply_domain", d.withReplies(d.replyDomain)}, {"reply_rule", d.withReplies(d.replyRule)}, {"stray_mail", d.withReplies(d.strayMail)},
		{"mail", func(context.Context) (Finding, error) { return d.mail(ctx) }},
	}
	findings := make([]Finding, len(checks))
	var group sync.WaitGroup
	for i, check := range checks {
		group.Go(func() {
			finding, err := check.make(brief)
			if err != nil {
				finding = unknown(err)
			}
			finding.Check = check.name
			findings[i] = finding
		})
	}
	group.Wait()
	return findings
}

// command builds an AWS CLI command for the stack's account and region.
func (d Doctor) command(format string, args ...any) string {
	line := "aws " + fmt.Sprintf(format, args...) + " --region " + d.AWS.Region
	if d.Profile != "" {
		line += " --profile " + d.Profile
	}
	return line
}

func unknown(err error) Finding {
	call, made := errors.AsType[*smithy.OperationError](err)
	refused, answered := errors.AsType[smithy.APIError](err)
	if !made || !answered {
		return found(Unknown, "%v", err)
	}
	finding := found(Unknown, "%s %s answered %s.", call.Service(), call.Operation(), refused.ErrorCode())
	if code := refused.ErrorCode(); strings.Contains(code, "Denied") || strings.Contains(code, "Authorization") {
		return finding.fixedBy("Run this with credentials that allow that call.")
	}
	return finding
}

func (d Doctor) stack(context.Context) (Finding, error) {
	switch {
	case strings.HasSuffix(d.Status, "_IN_PROGRESS"):
		return found(Unknown, "It is being changed: %s.", d.Status).fixedBy("Run this again when that has ended."), nil
	case strings.Contains(d.Status, "ROLLBACK"), !strings.HasSuffix(d.Status, "_COMPLETE"):
		return found(Failed, "Its last deploy failed: %s.", d.Status).
			fixedBy("The stack's events in CloudFormation name the cause. Mend it, and deploy again."), nil
	}
	return found(Passed, "%s in %s is %s.", d.Name, d.AWS.Region, d.Status), nil
}

func (d Doctor) format(ctx context.Context) (Finding, error) {
	switch f, err := format.Read(ctx, d.DB); {
	case errors.Is(err, format.ErrLater):
		return found(Failed, "The stored data has format %d, and this command knows up to %d.", f.Number, format.Current).
			fixedBy("Use the jiwon command of the release that is deployed."), nil
	case err != nil:
		return Finding{}, err
	case f.Number < format.Current:
		return found(Failed, "The stored data is not in format %d yet, so only applying works.", format.Current).
			fixedBy("Run jiwon migrate."), nil
	}
	return found(Passed, "The stored data has format %d.", format.Current), nil
}
