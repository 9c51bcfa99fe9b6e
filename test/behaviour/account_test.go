package behaviour

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

func TestPublicFunctionsCannotWriteAKeyAMemberOrASession(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	_, err := access.NewGate(app.Hiring(s.DB, s.Files)).SignIn(t.Context(), access.Token(s.Link))
	s.Must(err)
	// A stack of its own, since a denied call fails any test that stacktest starts.
	bare, err := local.Start(t.Context(), local.Options{Name: "bare", Impatient: true})
	s.Must(err)
	defer func() { s.Must(bare.Close()) }()
	for _, function := range []string{"Register", "Applicants"} {
		s.Must(bare.Replace(function, func(f app.Function) (any, error) {
			return func(ctx context.Context, key table.Key) error {
				return f.DB.Update(ctx, func(tx *table.Tx) error {
					application.Item(s.ID, "beside").Overwrite(tx, &application.Applicant{}) // which it may
					(&table.Type[J]{Name: "forged"}).At(key.Partition, key.Sort).Overwrite(tx, &J{})
					return nil
				})
			}, nil
		}))
		for _, itemType := range []string{"applicant", access.KeyType.Name, access.MemberType.Name, access.MembershipType.Name, access.SessionType.Name, "company", "posting", "stamp"} {
			items := s.Items()
			err := bare.Invoke(
				t.Context(),
				function,
				items[slices.IndexFunc(items, func(item local.Item) bool { return item.Text("type") == itemType })].Key(),
				nil,
			)
			equal(t, function+" is refused a "+itemType, strings.Contains(fmt.Sprint(err), "AccessDenied"), itemType != "applicant")
		}
	}
}

func TestSmallAccountKeepsRoomForARushAndStillFinishesEveryEffect(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	const people = 40
	rush := func(t *testing.T, small string) (s *stacktest.Stack, refused int) {
		s = stacktest.New(t, stacktest.Set("SmallAccount", small), func(o *local.Options) { o.Account.Concurrency = 10 })
		p, calls := s.NewPosting(J{"followers": []string{"team@example.com"}}), s.NewWebhook(false)
		var photos []string
		for range people {
			photos = append(photos, s.Upload(p, application.Photo, "a.jpg", sample.Photo(9, 9)))
		}
		s.Settle()
		// Every worker that can start stays busy, and so do the two schedules.
		stalled, release := s.Stall(func(c *local.Call) bool { return c.Function != "Register" && c.Function != "Relay" })
		for _, scheduled := range []string{"Catalog", "Redrive"} {
			go func() { _ = s.Invoke(t.Context(), scheduled, J{}, nil) }()
		}
		s.Eventually("the schedules", func() bool { return stalled.Load() >= 2 })
		for n, photo := range photos {
			if _, err := s.Client.Do(t.Context(), apply, stacktest.Application(p, n, J{"photo": photo}), nil); err != nil {
				refused++
			}
		}
		if release(); refused == 0 {
			s.Pass(time.Minute)
			equal(
				t,
				"mails, AlimTalk and webhooks",
				[]int{len(s.Sent("mail")), len(s.Sent("alimtalk")), int(calls.Load())},
				[]int{2 * people, people, people},
			)
		}
		return s, refused
	}
	if _, refused := rush(t, "false"); refused == 0 {
		t.Error("without the setting, nobody was refused either")
	}
	s, refused := rush(t, "true")
	equal(
		t,
		"refused, and with their photo",
		[]int{
			refused,
			len(slices.DeleteFunc(s.Find(), func(a staff.Summary) bool { return s.Applicant(a.ID).Photo.Status != application.Ready })),
		},
		[]int{0, people},
	)
	s.Pass(25 * time.Hour)
	for _, row := range stacktest.Values[outbox.Row](s, s.Items(), "effect") {
		isNextWatch := row.Kind == privacy.Watch.Name && row.State == outbox.Postponed
		if !row.Finished() && !isNextWatch || row.Kind == "receipt" && row.Delivery != outbox.Delivered {
			t.Errorf("a %s is %s, and %q", row.Kind, row.State, row.Delivery)
		}
	}
	s.AuditIsClean()
}

func TestPhotoThatWouldNotFitTheFunctionsMemoryIsRejectedWithAReason(t *testing.T) {
	t.Parallel()
	header := []byte("IHDR\x00\x00\x1f\x40\x00\x00\x1f\x40\x10\x06\x00\x00\x01") // 8000 by 8000, 16 bits, interlaced
	file := binary.BigEndian.AppendUint32(append([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0d"), header...), crc32.ChecksumIEEE(header))
	// With enough it is decoded, and has no pixels.
	for megabytes, reason := range map[string]string{"1024": "megapixels here", "3008": "damaged"} {
		s := stacktest.New(t, stacktest.Set("MemoryMB", megabytes))
		p := s.NewPosting()
		large := s.Apply(p, 0, J{"photo": s.Upload(p, application.Photo, "a.png", file)})
		small := s.Apply(p, 1, J{"photo": s.Upload(p, application.Photo, "a.jpg", sample.Photo(300, 400))})
		s.Settle()
		contains(t, s.Applicant(large).Photo.Reason, reason)
		equal(t, "a small one", s.Applicant(small).Photo.Status, application.Ready)
	}
}

func TestUploadsFromOneAddressHaveABoundForADay(t *testing.T) {
	s, p := setup(t)
	ticket, visitor := J{"posting_id": p, "kind": "resume", "filename": "a.pdf", "size": 100 << 20}, s.Company
	visitor.Client.Key = ""
	given := 0
	for range 450 {
		if status, err := visitor.Client.Do(t.Context(), "POST /v1/uploads", ticket, nil); err == nil {
			given += 100
		} else if status != http.StatusRequestEntityTooLarge {
			t.Fatal(err)
		}
	}
	if given > 32<<10 || given < 30<<10 {
		t.Errorf("tickets were given for %d MB", given)
	}
	s.Do("POST /v1/uploads", ticket, nil) // staff have no bound
	visitor.Do("POST /v1/uploads", stacktest.With(ticket, J{"posting_id": s.NewCompany("Other").NewPosting()}), nil)
	s.Advance(25 * time.Hour)
	visitor.Do("POST /v1/uploads", ticket, nil)
}

func TestSmallAccountReadsItsDeadLetterQueueEachMinute(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, stacktest.Set("SmallAccount", "true"))
	s.Break(local.MailFault)
	s.Apply(s.NewPosting(), 0)
	s.Settle()
	equal(t, "before the schedule", len(s.DeadLetters()), 0)
	s.Pass(time.Second)
	equal(t, "after it", len(s.DeadLetters()), 1)
	s.Break()
	s.Pass(2 * time.Minute)
	equal(t, "mails", len(s.Sent("mail")), 1)
}
