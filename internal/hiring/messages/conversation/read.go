package conversation

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
)

// Direction says who wrote an entry.
type Direction string

const (
	In  Direction = "in"
	Out Direction = "out"
)

// Entry is a reply, or a letter from staff in the same shape.
type Entry struct {
	Reply
	Direction Direction
	By        access.Author // of a letter
	Files     []files.Enclosed
	Whole     []files.Enclosed // the original of a mail, if it is kept
}

// Read returns an applicant's letters and replies, oldest first, with links to the letters' files and, if asked for, the
// replies'. The caller has checked who may read them.
func Read(ctx context.Context, auth access.Authorized, a *application.Applicant, withLinks bool) (all []*Entry, err error) {
	letters, err := history.Letters(ctx, auth, a)
	if err != nil {
		return nil, err
	}
	for _, l := range letters {
		e := &Entry{Reply: Reply{ID: l.Letter, At: l.At, Subject: l.Text.Subject, Text: l.Text.Body}, Direction: Out, By: l.By}
		attached, err := files.Attached(ctx, auth.DB, a, l.Text.Attachments)
		if err == nil {
			e.Files, err = files.WithLinks(ctx, auth, attached)
		}
		if all = append(all, e); err != nil {
			return nil, err
		}
	}
	replies, err := repliesOf(ctx, auth, a, withLinks)
	all = append(all, replies...)
	slices.SortStableFunc(all, func(x, y *Entry) int { return x.At.Compare(y.At) })
	return all, err
}

func repliesOf(ctx context.Context, auth access.Authorized, a *application.Applicant, withLinks bool) (all []*Entry, err error) {
	if a.Conversation.Replies == 0 {
		return nil, nil
	}
	replies, err := table.In(ReplyType, application.Partition(auth.CompanyID, a.ID)).Prefixed("reply#").Collect(ctx, auth.DB)
	for i := 0; err == nil && i < len(replies); i++ {
		e := &Entry{Reply: *replies[i], Direction: In, Files: []files.Enclosed{}}
		if all = append(all, e); !withLinks {
			for _, slot := range e.Attachments {
				f := a.Files[slot]
				e.Files = append(e.Files, files.Enclosed{Filename: f.Filename, Status: f.Status, Reason: f.Reason})
			}
		} else if e.Files, err = files.Enclosures(ctx, auth, a, e.Attachments); err == nil && e.Original != "" {
			e.Whole, err = files.Enclosures(ctx, auth, a, []application.FileKind{e.Original})
		}
		e.Files = slices.DeleteFunc(e.Files, func(f files.Enclosed) bool { return f.Status == "" }) // staff have removed it
	}
	return all, err
}

// Conversation is all that was written between a company and an applicant.
type Conversation struct {
	Entries  []*Entry
	Names    access.Directory
	SetAside int // mails to their address that were not filed, and are in the list of unmatched mail
}

// Of returns an applicant's conversation, which reviewers do not see. logged is Viewed, or Downloaded if its links are given out.
func Of(ctx context.Context, actor access.Actor, id string, logged access.LoggedAction) (c Conversation, err error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return c, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, id)
	if err != nil {
		return c, err
	}
	if err := auth.LogReading(ctx, logged, p.ID, id); err != nil {
		return c, err
	}
	aside, asideErr := table.In(UnmatchedType, application.Partition(auth.CompanyID, id)).Prefixed("unmatched#").Collect(ctx, auth.DB)
	names, namesErr := access.ReadDirectory(ctx, auth.DB, auth.CompanyID)
	entries, err := Read(ctx, auth, a, true)
	return Conversation{entries, names, len(aside)}, cmp.Or(asideErr, namesErr, err)
}

// LinkAmong returns the link of one of some entries' files.
func LinkAmong(entries []*Entry, uploadID string) (string, error) {
	var all []files.Enclosed
	for _, e := range entries {
		all = slices.Concat(all, e.Files, e.Whole)
	}
	return files.LinkAmong(all, uploadID)
}
