package audit

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"unique"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// A table may hold hundreds of thousands of applicants, so the audit keeps none whole. Where it only
// compares, it keeps a checksum.
type checksum uint64

var seed = maphash.MakeSeed()

func checksumOf[T comparable](value T) checksum { return checksum(maphash.Comparable(seed, value)) }

func checksumOfJSON(value any) checksum {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // it was decoded from JSON
	}
	return checksum(maphash.Bytes(seed, encoded))
}

// shared returns the one copy of a text that many items have.
func shared(text string) string { return unique.Make(text).Value() }

// alone copies a part of a key, which would otherwise keep the SDK's whole buffer in memory.
func alone(text string) string { return strings.Clone(text) }

// who names an applicant.
type who struct{ companyID, id string }

func (w who) key() table.Key { return application.Item(w.companyID, w.id).Key }

// person is what the checks need of an applicant.
type person struct {
	postingID, stage  string
	version           int
	deleted, poolOnly bool
	unread            bool     // the résumé is ready, and its text is still to come
	summary           checksum // as it should be
	hasEmail          bool
	matchKeys         []string
	assigned          []checksum // each of an [assignee]
	interviews        application.Interviews
}

func (p *person) gone() bool { return p == nil || p.deleted }

// outlineOf is the checksum of a summary without its choices, which depend on the questions as they were, and
// without its duplicate marks, which have their own check.
func outlineOf(s search.Summary) checksum {
	s.Choices, s.Shared = nil, nil
	return checksumOfJSON(s)
}

// listing is what the checks need of a summary.
type listing struct {
	outline checksum
	whole   checksum
	marks   []string
}

// entry names a summary.
type entry struct{ postingID, id string }

func (e entry) key() table.Key { return search.SummaryItem(e.postingID, e.id).Key }

func (e entry) who() who { return who{hiring.CompanyOf(e.postingID), e.id} }

func (s *inventory) addApplicant(r *table.Record, a *application.Applicant) {
	w, resume := who{shared(r.Tenant()), a.ID}, a.Files[application.Resume]
	p := &person{
		postingID: shared(a.PostingID), stage: shared(a.Stage), version: a.Version,
		deleted: a.Gone(), poolOnly: a.PoolOnly(), hasEmail: !a.Gone() && a.Email != "", interviews: a.Interviews,
		unread:    resume.Status == application.Ready && resume.Unread(),
		summary:   outlineOf(*search.Summarize(a, &posting.Posting{})),
		matchKeys: slices.Sorted(maps.Keys(duplicates.Keys(a))),
	}
	s.people[w] = p
	if !a.Gone() && a.Number == "" {
		s.suspect("format", w.companyID, w.id, "the applicant has no number: run jiwon migrate --again", s.revision(r.Key), nil)
	}
	s.touch(r, p.postingID)
	s.addReviews(w, p, a.Reviews)
	for kind, file := range a.Files {
		s.addFile(r.Key, a.ID, kind, file)
	}
}
