package access

import (
	"context"
	"sync"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// LoggedAction is something that the access log records.
type LoggedAction string

const (
	Listed     LoggedAction = "list"
	Searched   LoggedAction = "search"
	Viewed     LoggedAction = "view"
	Downloaded LoggedAction = "download"
	Exported   LoggedAction = "export"
	Added      LoggedAction = "add"
	Edited     LoggedAction = "edit"
	Messaged   LoggedAction = "message"
	Held       LoggedAction = "hold"
	Released   LoggedAction = "release"
	Deleted    LoggedAction = "delete"
	Erased     LoggedAction = "erase"
	SignedIn   LoggedAction = "sign_in"
	SignedOff  LoggedAction = "sign_out"
	Rights     LoggedAction = "rights"
	Configured LoggedAction = "configure"
	Uploaded   LoggedAction = "upload"
	Replayed   LoggedAction = "replay"
	Discarded  LoggedAction = "discard"
)

// The log's actors for what no member or key did.
const (
	TheApplicant = "applicant"
	TheRetention = "retention"
)

// Line is one line of the log of who did what to whose data. It names applicants by id alone and
// holds nothing that was typed by or about them, so it may outlive them.
type Line struct {
	ID          string       `json:"id"`
	At          time.Time    `json:"at"`
	Actor       string       `json:"actor"`
	MemberID    string       `json:"member_id,omitempty"`
	Via         string       `json:"via,omitempty" doc:"The key that acted on the member's behalf."`
	Address     string       `json:"source_address,omitempty" doc:"That the request came from. An applicant's is not kept."`
	Action      LoggedAction `json:"action" enum:"view,download,export,delete,erase,list,search,add,edit,message,hold,release,sign_in,sign_out,rights,configure,upload,replay,discard"`
	PostingID   string       `json:"posting_id" doc:"Empty if it is about no one posting."`
	ApplicantID string       `json:"applicant_id,omitempty"`
	Detail
}

// Expiry is when the line leaves the log.
func (a *Line) Expiry() time.Time { return a.At.AddDate(2, 0, 0) }

const logShards = 2

var LineType = &table.Type[Line]{Name: "access"}

// Lines is a company's log, newest first. A line's position is its id.
func Lines(companyID string) table.Range[Line] {
	return table.In(LineType, table.Shards(table.Partition("access", companyID), logShards)...).Reversed()
}

// Record writes a line of a company's access log. by is zero for what nobody asked for.
func Record(tx *table.Tx, companyID string, by Author, line Line) {
	line.MemberID, line.Via = by.Member, by.Via()
	line.ID, line.At = ident.New(tx.Now()), tx.Now()
	LineType.At(table.Shard(table.Partition("access", companyID), line.ID, logShards), line.ID).Put(tx, &line)
}

// Log writes a line about what someone does. applicantID is empty for several, or a whole posting.
func (who Identity) Log(tx *table.Tx, logged LoggedAction, postingID, applicantID string) {
	line := Line{Actor: who.Name, Address: who.Address, Action: logged, PostingID: postingID, ApplicantID: applicantID}
	Record(tx, who.CompanyID, who.Author(), line)
}

// LogRights writes a line about a change of rights. postingID may be empty.
func (who Identity) LogRights(tx *table.Tx, postingID string, detail Detail) {
	who.LogDetail(tx, Rights, postingID, detail)
}

// LogChange writes a line about a change to the company's settings, or to a posting's. postingID may be empty.
func (who Identity) LogChange(tx *table.Tx, postingID string, detail Detail) {
	who.LogDetail(tx, Configured, postingID, detail)
}

// LogDetail writes a line about something other than applicants.
func (who Identity) LogDetail(tx *table.Tx, logged LoggedAction, postingID string, detail Detail) {
	line := Line{Actor: who.Name, Address: who.Address, Action: logged, PostingID: postingID, Detail: detail}
	Record(tx, who.CompanyID, who.Author(), line)
}

// LogReading logs that personal data is about to be shown. Call it first: what cannot be logged must not be shown.
// Reading the same thing again in one request adds no line.
func (auth Authorized) LogReading(ctx context.Context, logged LoggedAction, postingID, applicantID string) error {
	done, reading := requestOf(ctx).logged, [2]string{string(logged), applicantID}
	if _, is := done.Load(reading); is {
		return nil
	}
	err := auth.DB.Update(ctx, func(tx *table.Tx) error {
		auth.Log(tx, logged, postingID, applicantID)
		return nil
	})
	if err == nil {
		done.Store(reading, true)
	}
	return err
}

type request struct {
	address string
	logged  *sync.Map
}

type requestKey struct{}

// Request returns the context of one request, which came from an address.
func Request(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, requestKey{}, request{address, &sync.Map{}})
}

// Source is the address that the request came from.
func Source(ctx context.Context) string { return requestOf(ctx).address }

func requestOf(ctx context.Context) request {
	if r, is := ctx.Value(requestKey{}).(request); is {
		return r
	}
	return request{logged: &sync.Map{}}
}
