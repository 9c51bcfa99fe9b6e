package digest

import (
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Tally is some news added up.
type Tally struct {
	Applied   int    `json:"applied,omitempty"`
	Reviewed  int    `json:"reviewed,omitempty"`
	Booked    int    `json:"booked,omitempty"`
	Cancelled int    `json:"cancelled,omitempty"`
	Failed    int    `json:"failed,omitempty"`
	First     string `json:"first,omitempty"` // the first few pieces, each as <what>:<applicant's id>, separated by spaces
}

const maxNamed = 20

func (t *Tally) add(n *News) {
	counts := map[What]*int{Applied: &t.Applied, Reviewed: &t.Reviewed, Booked: &t.Booked, Cancelled: &t.Cancelled, Failed: &t.Failed}
	if count := counts[n.What]; count != nil {
		*count += n.Count
	}
	if n.Applicant != "" && strings.Count(t.First, " ") < maxNamed {
		t.First += string(n.What) + ":" + n.Applicant + " "
	}
}

// Named returns the applicants of the first few pieces of one kind.
func (t Tally) Named(what What) (ids []string) {
	for piece := range strings.FieldsSeq(t.First) {
		if id, is := strings.CutPrefix(piece, string(what)+":"); is {
			ids = append(ids, id)
		}
	}
	return ids
}

// FlushSchedule names the next flush for a posting and audience, and holds what that flush has added up so far.
type FlushSchedule struct {
	Flush string    `json:"flush,omitempty"`
	Due   time.Time `json:"due,omitzero"`
	Tally Tally     `json:"tally,omitzero"`
}

var FlushScheduleType = &table.Type[FlushSchedule]{Name: "bell"}

func flushScheduleItem(postingID string, to Audience) table.Item[FlushSchedule] {
	return FlushScheduleType.At(posting.Partition(postingID), "bell#"+string(to))
}

func (b FlushSchedule) schedule(tx *table.Tx, from *outbox.Row, to Audience, at time.Time) {
	flush := Flush.Then(from, Flushing{Audience: to}, tx.Now()).At(at)
	b.Flush, b.Due = flush.ID, at
	flushScheduleItem(from.Event.Scope, to).Put(tx, &b)
	outbox.Save(tx, flush)
}

type Flushing struct {
	Audience Audience `json:"audience"`
}

// ToFollower is a tally for one follower, who is named by a hash.
type ToFollower struct {
	Tally
	Follower string `json:"follower"`
}

var (
	Flush = outbox.Kind[Flushing]{Spec: outbox.Spec{
		Name: "flush", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Add up a digest or a Slack message"),
	}}
	Digest = outbox.Kind[ToFollower]{Spec: outbox.Spec{
		Name: "digest_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Digest to a follower"),
	}}
	Post = outbox.Kind[Tally]{Spec: outbox.Spec{Name: "slack", Queue: hiring.WebhooksQueue, Label: phrase.New("Message to Slack")}}
)

// straggle outlasts any [Add] that has already read the flush schedule.
const straggle = 2 * time.Minute

// Pass runs [Flush]. Each flush that finds news schedules the next. A flush that finds none clears the schedule,
// and enqueues one last check, which schedules a flush again if news arrived at just that moment.
func Pass(ctx context.Context, claim *outbox.Claim, f Flushing) error {
	item := flushScheduleItem(claim.Event.Scope, f.Audience)
	b, err := item.Get(ctx, claim.DB)
	if err != nil {
		return err
	}
	if b == nil || b.Flush == claim.ID { // without a schedule the posting has been erased, and its news is discarded
		if err := addUp(ctx, claim, f.Audience); err != nil {
			return err
		}
	}
	left, err := waiting(claim.Event.Scope, f.Audience).Page(ctx, claim.DB, "", 1)
	if err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		p, c, err := posting.WithCompany(ctx, tx, row.Event.Scope, item.Key)
		if err != nil {
			return err
		}
		b, err := table.Or(item.Get(ctx, tx))
		switch ours := b.Flush == row.ID; {
		case err != nil:
		case p.Gone():
			if len(left) > 0 {
				outbox.Save(tx, Flush.Then(row, f, tx.Now()).At(tx.Now().Add(straggle)))
			}
		case ours && b.Tally != (Tally{}), len(left) > 0 && (ours || b.Flush == ""):
			outbox.Save(tx, b.Tally.effectsFor(row, p, f.Audience, tx.Now())...)
			FlushSchedule{}.schedule(tx, row, f.Audience, next(p, c, f.Audience, tx.Now()))
		case ours:
			item.Put(tx, &FlushSchedule{})
			outbox.Save(tx, Flush.Then(row, f, tx.Now()).At(tx.Now().Add(straggle)))
		}
		return err
	})
}

// addUp moves the news that came before it began into the schedule's tally, until time runs short.
func addUp(ctx context.Context, claim *outbox.Claim, to Audience) error {
	const chunk = 90
	item, pieces := flushScheduleItem(claim.Event.Scope, to), waiting(claim.Event.Scope, to).UpTo(ident.New(claim.DB.Now().Add(time.Second)))
	for !outbox.NearDeadline(ctx) {
		entries, err := pieces.Page(ctx, claim.DB, "", chunk)
		if err != nil || len(entries) == 0 {
			return err
		}
		err = claim.DB.Update(ctx, func(tx *table.Tx) error {
			items := make([]table.Item[News], len(entries))
			for i, entry := range entries {
				items[i] = NewsType.At(entry.Key.Partition, entry.Key.Sort)
			}
			found, err := table.GetReadable(ctx, tx, items) // read again, so that two flushes count nothing twice
			if err != nil {
				return err
			}
			b, err := item.Get(ctx, tx)
			for i, news := range found {
				items[i].Delete(tx)
				if b != nil && news != nil {
					b.Tally.add(news)
				}
			}
			if b != nil {
				item.Put(tx, b)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t Tally) effectsFor(from *outbox.Row, p *posting.Posting, to Audience, now time.Time) (rows []*outbox.Row) {
	if t == (Tally{}) {
		return nil
	} else if to == Slack {
		return []*outbox.Row{Post.Then(from, t, now)}
	}
	for _, follower := range p.Followers {
		rows = append(rows, Digest.Then(from, ToFollower{t, ident.Hash(p.ID, follower)}, now))
	}
	return rows
}
