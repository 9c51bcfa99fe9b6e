//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

func resumeOf(n int) string { return fmt.Sprintf("The résumé of person %d.\n", n) }

// apply uploads the nth person's résumé and applies with it.
func (d dev) apply(postingID string, n int) (string, error) {
	public := client.Client{URL: d.Client.URL}
	upload, err := public.Upload(d.T.Context(), postingID, application.Resume, "cv.txt", []byte(resumeOf(n)))
	if err != nil {
		return "", err
	}
	var created api.Created
	status, err := public.Do(
		d.T.Context(),
		"POST /v1/applications",
		stacktest.Application(postingID, n, stacktest.J{"resume": upload}),
		&created,
	)
	if err == nil && status != http.StatusCreated {
		err = fmt.Errorf("the status is %d", status)
	}
	return created.ID, err
}

// killInARush has people apply side by side, and kills the process the moment that enough of them
// have been told "received". It returns the ids of all who were, by person.
func (d dev) killInARush(postingID string, people *atomic.Int64, enough int) map[int]string {
	var mu sync.Mutex
	acknowledged := map[int]string{}
	due := make(chan struct{})
	nowKill := sync.OnceFunc(func() { close(due) })
	var rush sync.WaitGroup
	for range 8 {
		rush.Go(func() {
			for {
				n := int(people.Add(1))
				id, err := d.apply(postingID, n)
				mu.Lock()
				if err == nil {
					acknowledged[n] = id
				}
				count := len(acknowledged)
				mu.Unlock()
				if _, answered := errors.AsType[*api.Problem](err); answered || err != nil && count < enough {
					d.T.Errorf("an application failed, and not by the kill: %v", err)
				}
				if err != nil || count >= enough {
					nowKill()
				}
				if err != nil {
					return
				}
			}
		})
	}
	<-due
	d.kill()
	rush.Wait()
	return acknowledged
}

func TestDevKilledTwentyTimesInARushKeepsEveryAcknowledgedApplicantWithFileAndReceipt(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	d := start(t, dir, "--empty")
	postingID := d.NewPosting()
	var people atomic.Int64
	acknowledged := map[int]string{}
	for kill := range 20 {
		// The first kills come while the last one's work is being picked up, the later ones in full flow.
		maps.Copy(acknowledged, d.killInARush(postingID, &people, 1+kill))
		d = start(t, dir, "--empty")
	}
	defer d.stop()
	t.Logf("%d applicants were acknowledged", len(acknowledged))

	listed := map[string]bool{}
	for _, summary := range d.Find("posting_id", postingID) {
		listed[summary.ID] = true
	}
	for n, id := range acknowledged {
		if !listed[id] {
			t.Fatalf("person %d was acknowledged as %s, and is lost", n, id)
		}
	}
	d.await(func() string {
		// Work that three kills in a row cut short is a dead letter, and would wait a minute.
		if len(d.DeadLetters()) > 0 {
			d.Do("POST /v1/dead-letters/replay", stacktest.J{}, nil)
		}
		sent := d.sent()
		for n := range acknowledged {
			if sent[stacktest.Email(n)] == 0 {
				return "the receipt of " + stacktest.Email(n)
			}
		}
		if count := d.Posting(postingID).ApplicantCount; count != len(listed) {
			return fmt.Sprintf("the count of %d to be %d", count, len(listed))
		}
		for _, summary := range d.Find("posting_id", postingID) {
			if d.Applicant(summary.ID).Resume.URL == "" {
				return "the résumé of " + summary.ID
			}
		}
		return ""
	})
	for n, id := range acknowledged {
		if got := d.resume(id); got != resumeOf(n) {
			t.Errorf("the résumé of person %d is %q", n, got)
		}
	}
	isSound(t, dir)
}
