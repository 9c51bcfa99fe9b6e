package store

import (
	"context"
	"time"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/platform/ident"
	"jiwon/internal/posting"
)

// KeyedRequest remembers a request with an Idempotency-Key. It holds only hashes and ids.
type KeyedRequest struct {
	Body      string    `json:"body"` // its hash
	IDs       []string  `json:"ids"`
	Committed int       `json:"committed"` // how many of the ids exist
	At        time.Time `json:"at"`
}

// Expiry is when the key may be used for something else.
func (r *KeyedRequest) Expiry() time.Time { return r.At.AddDate(0, 0, 7) }

// RecentSends maps the effects that sent to a recipient to when each stops counting.
type RecentSends map[string]time.Time

// Expiry is when the last of them stops counting.
func (s *RecentSends) Expiry() (last time.Time) {
	for _, until := range *s {
		if until.After(last) {
			last = until
		}
	}
	return last
}

// Save stages effect rows, new or changed.
func Save(tx *Tx, rows ...*effect.Row) {
	for _, row := range rows {
		Effect(row.Event.CompanyID, row.ID).Put(tx, row)
	}
}

// PostingAndCompany reads a posting, its company and any other items in one call. The
// posting is nil if there is none.
func PostingAndCompany(ctx context.Context, tx *Tx, postingID string, others ...Key) (*posting.Posting, *company.Company, error) {
	postingItem, companyItem := Posting(postingID), Company(posting.CompanyOf(postingID))
	if err := tx.Load(ctx, append(others, postingItem.Key, companyItem.Key)...); err != nil {
		return nil, nil, err
	}
	p, err := postingItem.Get(ctx, tx)
	if err != nil {
		return nil, nil, err
	}
	c, err := companyItem.Get(ctx, tx)
	return p, c, err
}

// Counts adds up a posting's counters.
func Counts(ctx context.Context, r Reader, postingID string) (posting.Counts, error) {
	items := make([]Item[posting.Counts], CounterShards)
	for n := range items {
		items[n] = Counter(postingID, n)
	}
	shares, err := GetAll(ctx, r, items)
	sum := posting.Counts{}
	for _, share := range shares {
		if share != nil {
			sum.Add(*share)
		}
	}
	return sum, err
}

// Or returns the value, or T's zero value if there is none.
func Or[T any](value *T, err error) (T, error) {
	if value == nil {
		value = new(T)
	}
	return *value, err
}

// Log stages a line of a company's access log.
func Log(tx *Tx, companyID string, line company.Access) {
	line.ID, line.At = ident.New(tx.Now()), tx.Now()
	Access(companyID, line.ID).Put(tx, &line)
}
