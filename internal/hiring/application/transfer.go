package application

import (
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Transfer is what a copy of an application keeps of where it came from. It names no other application.
type Transfer struct {
	From   []string          `json:"from,omitempty"`  // the [OriginKey] of each application that it descends from, the first one first
	Agreed company.Retention `json:"agreed,omitzero"` // the rule that they applied under
	// Unannounced says that they do not know of this application. Until they do, it is kept no longer than KeptUntil, when
	// the one that they know of was due to be erased.
	Unannounced bool      `json:"unannounced,omitempty"`
	KeptUntil   time.Time `json:"kept_until,omitzero"`
	Extra       bool      `json:"extra,omitempty"` // the application that they know of was left open
}

// OriginKey stands for an application in its copies.
func OriginKey(id string) string { return ident.Hash("origin", id)[:16] }

// PairKey stands for two applications that staff have said are of different people. It is stored on one of them.
func PairKey(a, b string) string { return ident.Hash("pair", min(a, b), max(a, b))[:10] }

// Copy lists a copy under an application that it descends from, so that the applicant's own requests reach it.
type Copy struct {
	ID        string `json:"id"`
	PostingID string `json:"posting_id"`
}

var CopyType = &table.Type[Copy]{Name: "copy"}

func CopyItem(companyID, originKey, copyID string) table.Item[Copy] {
	return CopyType.At(table.Partition("copies", companyID, originKey), copyID)
}

// Copies lists the copies of an application, and their copies.
func Copies(companyID, id string) table.Range[Copy] {
	return table.In(CopyType, CopyItem(companyID, OriginKey(id), "").Partition)
}

// Contacted returns the applicant once staff have been in touch about this application. A copy then has a link.
func (a *Applicant) Contacted() *Applicant {
	if !a.Transfer.Unannounced {
		return a
	}
	next := *a
	next.Transfer.Unannounced, next.Transfer.KeptUntil = false, time.Time{}
	if next.Seed == "" {
		next.Seed = ident.Secret()
	}
	return &next
}

// FollowContact marks a copy as announced by a notice, an interview or an offer.
func (c Change) FollowContact() {
	if c.Before == nil || !c.After.Transfer.Unannounced {
		return
	}
	if len(c.After.Notified.By)+len(c.After.Interviews)+len(c.After.Offers.Sent()) > 0 {
		*c.After = *c.After.Contacted()
	}
}

// ExtraCopy reports whether this is a copy that they do not know of, beside an application that stays open. No result
// is owed for it.
func (a *Applicant) ExtraCopy() bool { return a.Transfer.Unannounced && a.Transfer.Extra }
