// Package accesslog reads the log that package access writes.
package accesslog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Filter says which lines are wanted. A line must match every field that is set.
type Filter struct {
	MemberID    string `query:"member_id" doc:"What the member did, and changes to their rights."`
	ApplicantID string `query:"applicant_id"`
	From        string `query:"from" doc:"A date in the company's time zone, or an RFC 3339 time. It is included."`
	To          string `query:"to" doc:"The same, and included too."`
}

func (f Filter) wants(line *access.Line) bool {
	byMember := f.MemberID == "" || f.MemberID == line.Of || f.MemberID == line.MemberID
	return byMember && cmp.Or(f.ApplicantID, line.ApplicantID) == line.ApplicantID
}

// open returns the lines between the filter's dates.
func (f Filter) open(
	ctx context.Context, actor access.Actor,
) (auth access.Authorized, c company.Company, lines table.Range[access.Line], err error) {
	if auth, err = actor.May(access.ReadLog, ""); err != nil {
		return auth, c, lines, err
	}
	if c, err = table.Or(company.Item(auth.CompanyID).Get(ctx, auth.DB)); err != nil {
		return auth, c, lines, err
	}
	var problems usererr.Fields
	from, _, err := c.Period(cmp.Or(f.From, "1970-01-01"))
	problems.Check("from", err)
	_, to, err := c.Period(cmp.Or(f.To, "9999-01-01"))
	problems.Check("to", err)
	if len(problems) == 0 && to.Before(from) {
		problems.Add("to", "bad_span", "The last day cannot be before the first.")
	}
	return auth, c, access.Lines(auth.CompanyID).From(ident.Moment(from)).UpTo(ident.Moment(to)), problems.Err()
}

// maxReads is how many batches of [table.MaxExamined] lines one page may read. If too few match, the page is short and has a cursor.
const maxReads = 20

// List returns who did what to whose data, newest first.
func List(ctx context.Context, actor access.Actor, f Filter, paging page.Request) (found page.List[access.Line], err error) {
	auth, _, lines, err := f.open(ctx, actor)
	for reads := 0; err == nil && reads < maxReads; reads++ {
		var part page.List[access.Line]
		part, err = lines.List(ctx, auth.DB, paging, f.wants)
		found.Items, found.Next = append(found.Items, part.Items...), part.Next
		paging.Cursor, paging.Limit = part.Next, paging.Limit-len(part.Items)
		if part.Next == "" || paging.Limit == 0 {
			break
		}
	}
	return found, err
}

// MaxExported is how many lines an export may have to read.
const MaxExported = 100_000

// Export returns a short-lived link to the lines as CSV, and logs that.
func Export(ctx context.Context, actor access.Actor, f Filter) (string, error) {
	auth, c, lines, err := f.open(ctx, actor)
	if err != nil {
		return "", err
	}
	var file bytes.Buffer
	rows, err := sheet.NewCSV(&file, []string{
		"at", "actor", "member_id", "via", "source_address", "action", "posting_id", "applicant_id", "change", "of", "role", "name",
	})
	if err != nil {
		return "", err
	}
	read, zone := 0, c.Zone()
	for l, err := range lines.All(ctx, auth.DB) {
		read++
		if err == nil && read > MaxExported {
			err = usererr.At("from", "too_many", "These days have more than %s lines. Export fewer at a time.", MaxExported)
		} else if err == nil && f.wants(l) {
			err = rows.Write([]string{
				l.At.In(zone).Format(time.RFC3339), l.Actor, l.MemberID, l.Via, l.Address, string(l.Action),
				l.PostingID, l.ApplicantID, string(l.Change), l.Of, string(l.Role), l.Name,
			})
		}
		if err != nil {
			return "", err
		}
	}
	if err := errors.Join(rows.Close(), auth.LogReading(ctx, access.Exported, "", "")); err != nil {
		return "", err
	}
	return spreadsheet.Handout{
		Filename:    "access-log " + auth.DB.Now().In(zone).Format(time.DateOnly) + ".csv",
		ContentType: "text/csv; charset=utf-8",
		Data:        file.Bytes(),
	}.Link(ctx, auth, "")
}
