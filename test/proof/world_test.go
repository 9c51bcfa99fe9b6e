// Package proof demonstrates the guarantees: at every point where a flow can fail, and under
// chaos. Its oracle works from what callers were told and from the raw table, bucket and
// providers; the audit is only its last check.
package proof

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/public"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/ident"
)

var (
	long        = flag.Bool("long", false, "run the proofs at full length")
	chaosRounds = flag.Int("rounds", 334, "how many rounds of 300 operations the chaos has at full length")
	seed        = flag.Uint64("seed", 1, "the seed of every random choice")
)

type J = stacktest.J

type hook = func(ctx context.Context, call *local.Call, do func() error) error

// world is a stack, with all that its callers were told and its providers were given.
type world struct {
	*stacktest.Stack
	posting   string
	reviewers []stacktest.Member
	slots     []string

	mu           sync.Mutex
	disturb      hook
	told         map[string]bool      // applicants that a request acknowledged, and whether each should get a receipt
	imported     int                  // rows that an import was asked for
	deleted      map[string]bool      // applicants whose deletion was acknowledged
	personal     map[string][]string  // what each applicant gave that no other did
	scores       map[[2]string]int    // the last that was acknowledged, by applicant and reviewer
	tokens       map[string]string    // that applicants were given
	answers      map[string][]string  // what each who corrected theirs may have now
	uploads      map[string]time.Time // when a caller had sent each
	sends        map[string]int       // messages that really left, by effect
	letters      map[string]string    // the one applicant whom each text was written to
	evidence     map[string][]string  // what was acknowledged of each, and must stay on record
	removed      map[string]bool      // applicants whom staff may have deleted unasked
	erased       map[string]bool      // and who may have erased themselves
	elsewhere    int                  // applicants of a posting that was erased, whom only the company's report counts
	copies       map[string]bool      // applicants that a transfer made
	offers       offers
	arrivals     []*arrival
	waiting      []string     // hires whose erasure was acknowledged for later
	stopped      []string     // messages that were cancelled before their time
	asked        []string     // routes
	seen         findings     // what went wrong in a way that leaves nothing to find later
	serverErrors int          // 5xx answers
	starving     atomic.Int64 // requests that have failed so often that the staff function is spared until they end
	onFail       func()       // runs after each of those, before the retry
}

func newWorld(t *testing.T) *world {
	w := &world{
		Stack:    stacktest.New(t, stacktest.AsHardAsAWS),
		told:     map[string]bool{},
		deleted:  map[string]bool{},
		personal: map[string][]string{},
		sends:    map[string]int{},
		scores:   map[[2]string]int{},
		tokens:   map[string]string{},
		answers:  map[string][]string{},
		letters:  map[string]string{},
	}
	w.uploads, w.evidence, w.removed, w.erased = map[string]time.Time{}, map[string][]string{}, map[string]bool{}, map[string]bool{}
	w.copies = map[string]bool{}
	w.offers = offers{terms: map[string]map[int]string{}, approved: map[string]bool{}, ends: map[string][]application.OfferState{}}
	w.SetHooks(local.Hooks{Call: w.call})
	w.posting = w.NewPosting(
		J{"retention_days": 0, "followers": []string{"team@example.com"}, "questions": []J{{"id": "why", "label": "Why?", "type": "text"}}},
	)
	w.Settle()
	return w
}

func (w *world) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *world) setDisturbance(disturb hook) { w.locked(func() { w.disturb = disturb }) }

func answersRequests(function string) bool {
	return slices.Contains([]string{"Register", "Applicants", "Staff"}, function)
}

func (w *world) call(ctx context.Context, call *local.Call, do func() error) error {
	counted := func() error {
		err := do()
		w.locked(func() {
			w.seen.unless(
				!answersRequests(call.Function) || !strings.HasPrefix(call.Operation, "Send"),
				"G3",
				"%s waits for %s",
				call.Function,
				call.Operation,
			)
			if in, ok := call.Input.(*sesv2.SendEmailInput); ok && err == nil {
				w.sends[*in.EmailTags[1].Value]++
				w.checkLetter(in)
			}
			if in, ok := call.Input.(*alimtalk.Request); ok && err == nil {
				w.sends[in.Messages[0].CustomFields["effect"]]++
			}
		})
		return err
	}
	var disturb hook
	if w.locked(func() { disturb = w.disturb }); disturb == nil || call.Function == "Staff" && w.starving.Load() > 0 {
		return counted()
	}
	return disturb(ctx, call, counted)
}

// insist sends a request as a good caller does: again after every 5xx, with the same key. It
// reports whether it succeeded; any other answer must be one of those tolerated.
func (w *world) insist(route string, in, out any, tolerated ...int) bool {
	return w.insistAs(w.Company, route, in, out, tolerated...)
}

func (w *world) insistAs(who stacktest.Company, route string, in, out any, tolerated ...int) bool {
	c := who.Keyed(ident.Short()).Client
	w.locked(func() { w.asked = append(w.asked, route) })
	for try := range 5000 {
		if try == 200 { // under chaos, a request of 24 calls gets through once in 200 tries, and one of 50 hardly ever
			w.starving.Add(1)
			defer w.starving.Add(-1)
		}
		status, err := c.Do(w.T.Context(), route, in, out)
		if status < http.StatusInternalServerError {
			if err != nil && !slices.Contains(tolerated, status) {
				w.T.Errorf("%s: %d %v", route, status, err)
			}
			return err == nil
		}
		if w.locked(func() { w.serverErrors++ }); w.onFail != nil {
			w.onFail()
		}
	}
	w.T.Errorf("%s never succeeded", route)
	return false
}

func (w *world) upload(kind application.FileKind, filename string, data []byte) string {
	var ticket public.Ticket
	w.insist("POST /v1/uploads", files.UploadRequest{PostingID: w.posting, Kind: kind, Filename: filename, Size: int64(len(data))}, &ticket)
	if err := client.Post(w.T.Context(), ticket, data); err != nil {
		w.T.Error(err)
	}
	w.locked(func() { w.uploads[ticket.ID] = w.Now() })
	return ticket.ID
}

var photo, pdf = sample.Photo(40, 40), sample.PDF("A resume")

func (w *world) apply(person int, files bool, more ...J) string {
	secret := "answer-" + ident.Short()
	fields := stacktest.With(J{"answers": J{"why": secret}}, more...)
	if files {
		fields["photo"], fields["resume"] = w.upload(application.Photo, secret+".jpg", photo), w.upload(application.Resume, secret+".pdf", pdf)
	}
	var created struct{ ID, Token string }
	if w.insist("POST /v1/applications", stacktest.Application(w.posting, person, fields), &created) {
		w.locked(func() {
			w.told[created.ID], w.tokens[created.ID], w.personal[created.ID] = true, created.Token, []string{secret, stacktest.Email(person)}
			w.evidence[created.ID] = []string{secret}
		})
	}
	return created.ID
}

func (w *world) register(first, count int) {
	var out struct{ IDs []string }
	w.insist("POST /v1/registrations", J{"posting_id": w.posting, "applicants": stacktest.People(first, count)}, &out)
	w.locked(func() {
		for _, id := range out.IDs {
			w.told[id] = false
		}
	})
}

func (w *world) importRows(count int) {
	if w.insist(
		"POST /v1/imports",
		J{"posting_id": w.posting, "upload": w.upload(application.Spreadsheet, "a.csv", stacktest.Sheet(count))},
		nil,
	) {
		w.locked(func() { w.imported += count })
	}
}

// edit may be refused if they are gone or have withdrawn. So may a rejection, since they may have an open offer.
func (w *world) edit(id string, fields J) {
	tolerated := []int{http.StatusNotFound}
	if _, repositions := fields["position"]; repositions || fields["stage"] != nil {
		tolerated = append(tolerated, http.StatusConflict)
	}
	if w.insist("PATCH /v1/applicants/"+id, fields, nil, tolerated...) || fields["stage"] == "rejected" {
		return
	}
	if a, err := application.Item(w.ID, id).Get(w.T.Context(), w.DB); err != nil || !a.Gone() && !a.Withdrawn() {
		w.T.Errorf("an edit of %s was refused, though they are in the round (%v)", id, err)
	}
}

func (w *world) note(id string) {
	secret := "note-" + ident.Short()
	w.locked(func() { w.personal[id] = append(w.personal[id], secret) })
	w.insist("POST /v1/applicants/"+id+"/notes", J{"text": secret}, nil, http.StatusNotFound)
}

func (w *world) delete(id string) {
	w.insist("DELETE /v1/applicants/"+id, nil, nil, http.StatusNotFound)
	w.locked(func() { w.deleted[id], w.removed[id] = true, true })
}

// deleteMany deletes a selection. Whoever of it is gone already makes it fail whole.
func (w *world) deleteMany(ids ...string) {
	if w.insist("POST /v1/deletions", J{"posting_id": w.posting, "ids": ids}, nil, http.StatusUnprocessableEntity) {
		w.locked(func() {
			for _, id := range ids {
				w.deleted[id], w.removed[id] = true, true
			}
		})
	}
}

// onMatches previews an action on all who match a filter, and confirms it.
func (w *world) onMatches(route string, filter, fields J) {
	var preview api.Created
	w.insist(route, stacktest.With(fields, J{"posting_id": w.posting, "filter": filter, "dry_run": true}), &preview)
	w.insist(route, J{"preview": preview.ID}, nil)
}

// recover ends the disturbance and lets the schedule alone put things right: nobody replays.
func (w *world) recover() {
	w.Settle()
	w.setDisturbance(nil)
	w.SetHooks(local.Hooks{Call: w.call})
	for range 8 {
		s := w.state()
		if !slices.ContainsFunc(s.rows, func(r *outbox.Row) bool { return !r.Finished() && !w.isNextWatch(r) }) &&
			!slices.ContainsFunc(s.items, func(item local.Item) bool { return item.Text("type") == "marker" }) {
			return
		}
		w.Pass(25 * time.Hour)
	}
}

// linger lets the stack recover for less than the day after which uploads expire, and checks them.
func (w *world) linger() {
	for range 3 {
		w.sweepAfter(20 * time.Minute)
	}
	w.Settle()
	s := w.state()
	w.locked(func() { w.checkUploads(&w.seen, s) })
}

// isNextWatch tells the one effect that is always waiting.
func (w *world) isNextWatch(r *outbox.Row) bool {
	return r.Kind == privacy.Watch.Name && r.State == outbox.Postponed && r.Due.After(w.Now())
}

func (w *world) mustHold(when string) {
	w.T.Helper()
	broken := w.check()
	for _, b := range broken[:min(len(broken), 10)] {
		w.T.Errorf("%s: %s", when, b)
	}
}

type findings []string

func (f *findings) unless(holds bool, guarantee, format string, args ...any) {
	if !holds {
		*f = append(*f, guarantee+": "+fmt.Sprintf(format, args...))
	}
}
