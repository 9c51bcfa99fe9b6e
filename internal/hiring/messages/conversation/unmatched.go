package conversation

import (
	"cmp"
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// UnmatchedLife is how long a mail waits for a person to place it.
const UnmatchedLife = 30 * 24 * time.Hour

// Why says why a mail was not filed.
type Why string

const (
	NoMatch Why = "no_match"
	Spam    Why = "spam"
	Virus   Why = "virus"
	TooMany Why = "too_many"
)

func (w Why) Label() phrase.Phrase {
	return map[Why]phrase.Phrase{
		NoMatch: phrase.New("Its address fits no application"), Spam: phrase.New("Flagged as spam"), Virus: phrase.New("Flagged as a virus"),
		TooMany: phrase.New("Past the limit on replies"),
	}[w]
}

// Unmatched is a mail that was not filed. If its address names an applicant it is kept with them, and erased with them.
type Unmatched struct {
	Listing
	Reply     Reply    `json:"reply"`
	Why       Why      `json:"why"`
	Filenames []string `json:"filenames,omitempty"`
	Object    string   `json:"object,omitempty"` // the whole mail; one that SES has flagged is not kept
}

// Listing puts an unmatched mail in its company's list. It holds only ids.
type Listing struct {
	ID string `json:"id"`
	Target
}

// ExpiresAt is when the mail is removed.
func (l Listing) ExpiresAt() time.Time { return ident.Time(l.ID).Add(UnmatchedLife) }

var (
	UnmatchedType = &table.Type[Unmatched]{Name: "unmatched_mail"}
	ListingType   = &table.Type[Listing]{Name: "unmatched_listing"}
)

func ListingItem(companyID, id string) table.Item[Listing] {
	return ListingType.At(table.Partition("unmatched", companyID), "listing#"+id)
}

// Listings is a company's unmatched mail, newest first.
func Listings(companyID string) table.Range[Listing] {
	return table.In(ListingType, ListingItem(companyID, "").Partition).Prefixed("listing#").Reversed()
}

// Item is the mail that is listed.
func (l Listing) Item() table.Item[Unmatched] {
	if l.ApplicantID != "" {
		return UnmatchedType.At(application.Partition(l.CompanyID, l.ApplicantID), "unmatched#"+l.ID)
	}
	return UnmatchedType.At(ListingItem(l.CompanyID, "").Partition, "unmatched#"+l.ID)
}

// ObjectKey is where the whole mail is kept.
func (l Listing) ObjectKey() string {
	return files.FolderOf(l.CompanyID, cmp.Or(l.ApplicantID, l.ID)) + "unmatched/" + l.ID
}

// UnmatchedObject is [Listing.ObjectKey] for a record of an applicant, if that is an unmatched mail.
func UnmatchedObject(key table.Key) (string, bool) {
	id, is := strings.CutPrefix(key.Sort, "unmatched#")
	return Listing{id, Target{CompanyID: key.Tenant(), ApplicantID: key.Owner()}}.ObjectKey(), is
}

// Removal is the effect that removes the mail's object.
func (l Listing) Removal(now time.Time, expiry bool) *outbox.Row {
	args, event := Removal{Objects: []string{l.ObjectKey()}}, outbox.NewEvent("mail.unmatched", l.CompanyID, l.PostingID, now)
	if !expiry {
		return Remove.New(event, args)
	}
	args.UnmatchedID = l.ID
	return Remove.New(event, args).At(l.ExpiresAt())
}

// Put lists a mail, and enqueues its expiry.
func (u *Unmatched) Put(tx *table.Tx) {
	ListingItem(u.CompanyID, u.ID).Put(tx, &u.Listing)
	u.Item().Put(tx, u)
	outbox.Save(tx, u.Removal(tx.Now(), true))
}

// Delete takes a mail off the list.
func (l Listing) Delete(tx *table.Tx) {
	ListingItem(l.CompanyID, l.ID).Delete(tx)
	l.Item().Delete(tx)
}

var ErrNoMail = usererr.NotFound("mail_not_found", "There is no such mail. Someone may have placed or discarded it.")

// open returns a listed mail, or nil if it is gone or not the actor's to see.
func (l Listing) open(ctx context.Context, auth access.Authorized, r table.Reader) (*Unmatched, error) {
	if l.AdminsOnly && auth.Role != access.Admin {
		return nil, nil
	} else if l.PostingID != "" {
		if _, _, err := application.Read(ctx, auth, r, l.ApplicantID); usererr.As(err) != nil {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	return l.Item().Get(ctx, r)
}

// ListUnmatched returns a page of the mail that the actor may place, newest first.
func ListUnmatched(ctx context.Context, actor access.Actor, paging page.Request) (list page.List[Unmatched], err error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return list, err
	}
	if list, err = listUnmatched(ctx, auth, paging); err != nil || len(list.Items) == 0 {
		return list, err
	}
	return list, auth.LogReading(ctx, access.Listed, "", "")
}

func listUnmatched(ctx context.Context, auth access.Authorized, paging page.Request) (list page.List[Unmatched], err error) {
	opened := map[string]*Unmatched{}
	var openErr error
	found, err := Listings(auth.CompanyID).List(ctx, auth.DB, paging, func(l *Listing) bool {
		if openErr == nil {
			opened[l.ID], openErr = l.open(ctx, auth, auth.DB)
		}
		return opened[l.ID] != nil
	})
	for _, l := range found.Items {
		list.Items = append(list.Items, opened[l.ID])
	}
	list.Next = found.Next
	return list, cmp.Or(err, openErr)
}

// CountUnmatched counts what the actor may place, up to 10.
func CountUnmatched(ctx context.Context, actor access.Actor) (int, error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return 0, err
	}
	list, err := listUnmatched(ctx, auth, page.Request{Limit: 10})
	return len(list.Items), err
}

func readUnmatched(ctx context.Context, auth access.Authorized, r table.Reader, id string) (u *Unmatched, err error) {
	l, err := ListingItem(auth.CompanyID, id).Get(ctx, r)
	if l != nil {
		u, err = l.open(ctx, auth, r)
	}
	if u == nil {
		return nil, cmp.Or(err, ErrNoMail)
	}
	return u, nil
}

// Original returns a short-lived link to the whole of an unmatched mail.
func Original(ctx context.Context, actor access.Actor, id string) (string, error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return "", err
	}
	u, err := readUnmatched(ctx, auth, auth.DB, id)
	if err != nil || u.Object == "" {
		return "", cmp.Or(err, files.ErrNoFile)
	}
	if err := auth.LogReading(ctx, access.Downloaded, u.PostingID, u.ApplicantID); err != nil {
		return "", err
	}
	return auth.Bucket.Download(ctx, u.Object, OriginalName)
}

// OriginalName is the name under which a whole mail is saved.
const OriginalName = "mail.eml"

// Place puts an unmatched mail on an applicant's record, a moment later. Of one that SES has flagged, only the text goes there.
func Place(ctx context.Context, actor access.Actor, id, applicantID string) error {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		u, err := readUnmatched(ctx, auth, tx, id)
		if err != nil {
			return err
		} else if !ident.Valid(applicantID) {
			return usererr.At("applicant_id", "required", "This is required.")
		}
		if u.ApplicantID != applicantID {
			if err := u.checkHold(ctx, tx); err != nil {
				return err
			}
		}
		u.Delete(tx)
		return store.Change(ctx, auth, tx, application.WasReplied, applicantID, func(
			tx *table.Tx, _ *store.Commit, a *application.Applicant,
		) (*application.Applicant, error) {
			filed, err := ReplyItem(auth.CompanyID, a.ID, u.Reply.ID).Get(ctx, tx)
			if err = cmp.Or(err, Admits(a, tx.Now(), true)); err != nil {
				return nil, err
			} else if u.Object == "" && filed == nil {
				return Add(tx, a, u.Reply), nil
			} else if u.Object != "" {
				to := Target{CompanyID: auth.CompanyID, PostingID: a.PostingID, ApplicantID: a.ID, Matched: true}
				outbox.Save(tx, Arrival{Object: u.Object, To: []Target{to}, Unverified: u.Reply.Unverified, Placed: true,
					At: u.Reply.At}.Filing(tx.Now()))
			}
			return new(*a), nil
		})
	})
}

// Held reports whether the mail names an applicant who is on hold.
func (l Listing) Held(ctx context.Context, r table.Reader) (bool, error) {
	if l.ApplicantID == "" {
		return false, nil
	}
	a, err := table.Or(application.Item(l.CompanyID, l.ApplicantID).Get(ctx, r))
	return a.Held(r.Now()), err
}

func (l Listing) checkHold(ctx context.Context, r table.Reader) error {
	held, err := l.Held(ctx, r)
	if held {
		return application.ErrHeld
	}
	return err
}

// Discard removes an unmatched mail for good.
func Discard(ctx context.Context, actor access.Actor, id string) error {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		u, err := readUnmatched(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		if err := u.checkHold(ctx, tx); err != nil {
			return err
		}
		u.Delete(tx)
		outbox.Save(tx, u.Removal(tx.Now(), false))
		auth.Log(tx, access.Edited, u.PostingID, u.ApplicantID)
		return nil
	})
}
