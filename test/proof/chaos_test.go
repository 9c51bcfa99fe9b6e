package proof

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// dice is a seeded source that goroutines share.
type dice struct {
	mu     sync.Mutex
	random *rand.Rand
}

func newDice(n int) *dice { return &dice{random: rand.New(rand.NewPCG(*seed, uint64(n)))} }

func (d *dice) roll(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.random.IntN(n)
}

// shuffle repeats messages, holds them back so that others overtake, and loses a share of
// the stream's records.
func (w *world) shuffle(d *dice, lostPercent int) {
	w.SetHooks(local.Hooks{
		Call:       w.call,
		DropRecord: func() bool { return d.roll(100) < lostPercent },
		Copies: func(string) int {
			time.Sleep(time.Duration(d.roll(8)) * time.Millisecond)
			return []int{0, 1, 1, 1, 1, 1, 2, 3}[d.roll(8)]
		},
	})
}

// failOneInFive makes a fifth of all calls fail, lose their reply, die, throttle or conflict.
func failOneInFive(d *dice) hook {
	return func(_ context.Context, call *local.Call, do func() error) error {
		switch roll := d.roll(100); {
		case roll >= 20:
			return do()
		case roll < 6:
			return local.Unavailable
		case roll < 9:
			_ = do()
			return context.DeadlineExceeded
		case roll < 10:
			return local.ErrDied
		case roll < 15 && call.Operation == "TransactWriteItems":
			return &types.TransactionCanceledException{CancellationReasons: []types.CancellationReason{{Code: aws.String("TransactionConflict")}}}
		}
		return &smithy.GenericAPIError{Code: "ThrottlingException"}
	}
}

// mix runs operations from several callers at once. They draw on few people and on the
// newest applicants, so that they collide.
func (w *world) mix(d *dice, operations int) {
	const callers = 6
	people := operations/4 + 2
	var ids []string
	recent := func() (id string) {
		w.locked(func() { id = ids[len(ids)-1-d.roll(min(len(ids), 8))] })
		return id
	}
	apply := func(files bool) {
		id := w.apply(d.roll(people), files)
		w.locked(func() { ids = append(ids, id) })
	}
	stage := func() string { return []string{"applied", "screening", "offer", "rejected"}[d.roll(4)] }
	apply(false)
	var group sync.WaitGroup
	for caller := range callers {
		group.Go(func() {
			for n := 1 + caller; n < operations; n += callers {
				w.onTheSide(d, recent)
				switch roll := d.roll(100); {
				case roll == 95:
					w.resistDeletion(w.apply(d.roll(people), false))
				case roll >= 6 && roll < 22 && caller < len(w.reviewers):
					w.review(caller, recent(), 1+d.roll(5))
				case roll >= 6 && roll < 50 && caller == callers-1:
					w.correct(recent(), roll < 14)
				case roll >= 96:
					w.withdraw(recent())
				case roll < 35:
					apply(roll < 6)
				case roll < 38:
					w.register(d.roll(people), 2+d.roll(10))
				case roll < 39:
					w.importRows(1 + d.roll(12))
				case roll < 48:
					w.edit(recent(), J{"email": stacktest.Email(d.roll(people))})
				case roll < 56:
					w.edit(recent(), stacktest.Person(d.roll(people)))
				case roll < 58:
					w.assign(1 + d.roll(2))
				case roll < 61:
					w.addFile(recent(), []application.FileKind{application.Resume, application.Attachment}[d.roll(2)])
				case roll < 68:
					w.edit(recent(), J{"stage": stage(), "notify": true})
				case roll < 70:
					w.onMatches("POST /v1/taggings", J{"stage": stage(), "text": "answer"}, J{"add": []string{stage()}})
				case roll < 71:
					w.onMatches("POST /v1/moves", J{"tag": stage()}, J{"to_stage": stage()})
				case roll < 76:
					w.insist(
						"POST /v1/moves",
						J{"posting_id": w.posting, "ids": []string{recent(), recent()}, "to_stage": stage(), "notify": true},
						nil,
						http.StatusUnprocessableEntity,
					)
				case roll < 84:
					w.note(recent())
				case roll < 86:
					w.insist("POST /v1/dead-letters/replay", nil, nil)
				case roll < 89:
					w.deleteMany(recent(), recent())
				default:
					w.delete(recent())
				}
			}
		})
	}
	group.Wait()
}

// onTheSide is what some of the operations come with.
func (w *world) onTheSide(d *dice, recent func() string) {
	if d.roll(100) < 20 {
		w.reachOut(d, recent())
	}
	if roll := d.roll(100); roll < 6 {
		w.receive(recent(), 1+roll%2)
	} else if roll < 8 {
		w.answer(recent())
	} else if roll < 12 && len(w.reviewers) > 0 {
		w.schedule(recent(), d.roll(12), roll%2 == 0)
	}
	if d.roll(100) < 4 && len(w.reviewers) > 0 {
		w.negotiate(recent(), d.roll(3) == 0, application.Accepted, application.Declined, application.Revoked)
	}
	if d.roll(100) < 8 {
		w.administer(d, recent())
	}
	if d.roll(100) < 8 {
		w.edit(recent(), J{"position": []any{nil, "Backend", "Design"}[d.roll(3)], "staff_fields": J{"test": d.roll(100)}})
	}
	if d.roll(100) < 2 {
		w.updateFrom(fmt.Sprintf("Email,Test,Tags\n%s,%d,tested\n", stacktest.Email(d.roll(8)), d.roll(100)))
	}
}

// addPositions gives the posting two positions and a staff field.
func (w *world) addPositions() {
	job := posting.Question{ID: "job", Label: "Job", Type: posting.Choice, Options: []string{"Backend", "Design"}}
	w.Do("PATCH /v1/postings/"+w.posting, J{
		"questions": append(w.Posting(w.posting).Questions, job), "position_question": "job",
		"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}},
	}, nil)
}

func (w *world) updateFrom(file string) {
	upload := w.upload(application.Spreadsheet, "results.csv", []byte(file))
	w.insist("POST /v1/imports", J{"posting_id": w.posting, "mode": "update", "upload": upload, "skip_invalid": true}, nil)
}

// reachOut is one thing to do with a message or an interview.
func (w *world) reachOut(d *dice, id string) {
	switch roll := d.roll(100); {
	case roll < 10:
		w.announce()
	case roll < 20:
		w.write(id)
	case roll < 35:
		w.invite(id)
		w.book(id, d.roll(3))
	case roll < 40:
		w.insist("PATCH /v1/postings/"+w.posting+"/slots/"+w.slots[d.roll(3)], J{"minutes": 10 + d.roll(20)}, nil)
	case roll < 65:
		w.insist("PUT /v1/applicants/"+id+"/booking", J{"slot_id": w.slots[d.roll(3)]}, nil, http.StatusNotFound, http.StatusConflict)
	default:
		w.book(id, d.roll(4)-1)
	}
}

// rounds runs each on a stack of its own, so that they can run side by side.
func rounds(t *testing.T, quick, full int, round func(*world, *dice)) {
	t.Parallel()
	if *long {
		quick = full
	}
	for n := range quick {
		t.Run(fmt.Sprintf("seed %d.%d", *seed, n), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.addPositions()
			w.addReviewers()
			w.addSlots(w.reviewers[0].MemberID)
			round(w, newDice(n))
			w.recover()
			w.mustHold("at rest")
			if letters := w.DeadLetters(); len(letters) > 0 {
				t.Errorf("the schedule left %d dead letters, such as %+v", len(letters), letters[0])
			}
		})
	}
}

func TestMarksAndCountsAreRightAfterConcurrentChangesAndShuffledMessages(t *testing.T) {
	stacktest.Slow(t)
	rounds(t, 3, 30, func(w *world, d *dice) {
		w.shuffle(d, 0)
		w.mix(d, 80)
	})
}

// retire lets retention erase everyone who was not hired, while others still apply.
func (w *world) retire(d *dice) {
	w.recover()
	w.mustHold("before retention")
	w.insist("PATCH /v1/postings/"+w.posting, J{"decision_retention_days": 1}, nil)
	for id, a := range w.state().live {
		if a.Stage == "rejected" || a.Withdrawn() {
			if w.deleted[id] = true; a.Source == application.Imported {
				w.told[id], w.imported = false, w.imported-1
			}
		}
	}
	w.shuffle(d, 10)
	w.setDisturbance(failOneInFive(d))
	for n := range 4 {
		w.sweepAfter(3 * stacktest.Day) // a stricter rule leaves a week
		w.apply(1000+n, false)
	}
}

func TestGuaranteesHoldUnderChaos(t *testing.T) {
	operations := 150
	if *long {
		operations = 300
	}
	rounds(t, 2, *chaosRounds, func(w *world, d *dice) {
		w.shuffle(d, 10)
		w.setDisturbance(failOneInFive(d))
		w.mix(d, operations)
		w.sweepAfter(10 * time.Minute)
		w.retire(d)
		w.T.Logf(
			"%d operations, %d answers of 5xx, %d applicants acknowledged, %d deleted",
			operations,
			w.serverErrors,
			len(w.told),
			len(w.deleted),
		)
	})
}

func TestThousandsOfDeadLettersAreReplayedAtOnce(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	w, count := newWorld(t), 500
	if *long {
		count = 10_000
	}
	for range count / 100 {
		w.Change(func(tx *table.Tx) {
			for range 100 {
				row := search.Count.New(application.WasApplied.Event(w.ID, w.posting, tx.Now()), search.Deltas{"applied": 1})
				row.State, row.Due = outbox.Dead, time.Time{}
				outbox.Save(tx, row)
			}
		})
	}
	w.Settle() // a dead letter is listed once the index has it
	w.Do("POST /v1/dead-letters/replay", nil, nil)
	w.Settle()
	if left, counted := len(w.DeadLetters()), w.Posting(w.posting).ApplicantCount; left != 0 || counted != count {
		t.Errorf("%d are left, and %d of %d ran", left, counted, count)
	}
}
