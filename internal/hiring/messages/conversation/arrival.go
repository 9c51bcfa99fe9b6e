package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// InboundFolder is where SES puts each mail that it receives. The template names it.
const InboundFolder = "inbound/"

// Operator stands in for the company of a mail that names none, in a stack that has several. `jiwon doctor` lists those.
const Operator = "operator"

// maxTargets is how many of one mail's addresses are served.
const maxTargets = 10

// Arrival is a raw mail in the bucket, and the addresses for which it is still to be filed.
type Arrival struct {
	Object     string    `json:"object"`
	To         []Target  `json:"to"`
	Spam       bool      `json:"spam,omitempty"`
	Virus      bool      `json:"virus,omitempty"`
	Unverified bool      `json:"unverified,omitempty"`
	Placed     bool      `json:"placed,omitempty"` // by a person
	At         time.Time `json:"at"`
}

// Target is what an address led to when the mail arrived.
type Target struct {
	CompanyID   string `json:"company"`
	PostingID   string `json:"posting,omitempty"`
	ApplicantID string `json:"applicant,omitempty"`   // if the address names one who exists
	Matched     bool   `json:"matched,omitempty"`     // and has their present key
	AdminsOnly  bool   `json:"admins_only,omitempty"` // it names one who is gone, whose posting may have been restricted
}

// Removal names objects to delete. With an id, it is the expiry of that unmatched mail.
type Removal struct {
	Objects     []string `json:"objects,omitempty"`
	UnmatchedID string   `json:"unmatched,omitempty"`
}

var (
	File = outbox.Kind[Arrival]{Spec: outbox.Spec{
		Name: "reply_filing", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("File a mail that came in"),
	}}
	Remove = outbox.Kind[Removal]{Spec: outbox.Spec{
		Name: "reply_removal", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("Remove a mail's working copy"),
	}}
)

// Filing is the effect that files an arrival for its first target.
func (a Arrival) Filing(now time.Time) *outbox.Row {
	to := a.To[0]
	return File.New(outbox.NewEvent("mail.received", to.CompanyID, to.PostingID, now), a, strings.Fields(to.ApplicantID)...)
}

// Notification is what SES says of a mail that it has put in the bucket.
type Notification struct {
	Type string `json:"notificationType"`
	Mail struct {
		Timestamp time.Time `json:"timestamp"`
	} `json:"mail"`
	Receipt struct {
		Recipients []string `json:"recipients"`
		Spam       verdict  `json:"spamVerdict"`
		Virus      verdict  `json:"virusVerdict"`
		DMARC      verdict  `json:"dmarcVerdict"`
		Action     struct {
			ObjectKey string `json:"objectKey"`
		} `json:"action"`
	} `json:"receipt"`
}

type verdict struct {
	Status string `json:"status"`
}

// ParseNotification reports false for any other message.
func ParseNotification(body string) (n Notification, is bool) {
	err := json.Unmarshal([]byte(body), &n)
	return n, err == nil && n.Type == "Received"
}

// SetupObject is what SES writes to try the bucket, when the rule is created.
const SetupObject = InboundFolder + "AMAZON_SES_SETUP_NOTIFICATION"

// Record enqueues the filing of a mail. A repeat changes nothing.
func Record(ctx context.Context, db *table.DB, n Notification) error {
	r := n.Receipt
	if !strings.HasPrefix(r.Action.ObjectKey, InboundFolder) || r.Action.ObjectKey == SetupObject {
		return nil
	}
	return db.Update(ctx, func(tx *table.Tx) (err error) {
		a := Arrival{
			Object: r.Action.ObjectKey, At: n.Mail.Timestamp,
			Spam: r.Spam.Status == "FAIL", Virus: r.Virus.Status == "FAIL", Unverified: r.DMARC.Status == "FAIL",
		}
		if a.To, err = targets(ctx, tx, r.Recipients); err != nil {
			return err
		}
		row := a.Filing(tx.Now())
		row.Event.ID = ident.Moment(a.At) + strings.ToUpper(ident.Hash(a.Object))[:16]
		row.ID = cmp.Or(row.Subject(), row.Event.ID) + "-" + row.Event.ID
		earlier, err := outbox.Item(row.Event.Tenant, row.ID).Get(ctx, tx)
		if earlier == nil && err == nil {
			outbox.Save(tx, row)
		}
		return err
	})
}

// targets is never empty.
func targets(ctx context.Context, tx *table.Tx, recipients []string) (all []Target, err error) {
	for _, address := range recipients[:min(len(recipients), maxTargets)] {
		local, _, _ := strings.Cut(address, "@")
		to, err := target(ctx, tx, local)
		if err != nil {
			return nil, err
		} else if to.CompanyID != "" && !slices.Contains(all, to) {
			all = append(all, to)
		}
	}
	if len(all) > 0 {
		return all, nil
	}
	sole, err := table.Or(company.SoleItem.Get(ctx, tx))
	return []Target{{CompanyID: cmp.Or(sole.CompanyID, Operator), AdminsOnly: true}}, err
}

func target(ctx context.Context, tx *table.Tx, local string) (Target, error) {
	companyID, applicantID := application.NamedBy(local)
	if companyID == "" {
		return Target{}, nil
	} else if c, err := company.Item(companyID).Get(ctx, tx); c == nil {
		return Target{}, err
	} else if applicantID == "" {
		return Target{CompanyID: companyID}, nil
	}
	a, err := application.Item(companyID, applicantID).Get(ctx, tx)
	if a.Gone() {
		return Target{CompanyID: companyID, AdminsOnly: true}, err
	}
	return Target{CompanyID: companyID, PostingID: a.PostingID, ApplicantID: a.ID, Matched: a.HasMailbox(local)}, nil
}

// ObjectsOf returns the whole mails that an effect is to file or remove.
func ObjectsOf(row *outbox.Row) []string {
	if a, err := File.Args(row); row.Kind == File.Name && err == nil {
		return []string{a.Object, Listing{row.Event.ID, a.To[0]}.ObjectKey()}
	} else if r, err := Remove.Args(row); row.Kind == Remove.Name && err == nil {
		return r.Objects
	}
	return nil
}
