package posting

import (
	"context"
	"errors"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
)

// Copier copies records of one posting to another, in the transaction that makes it.
type Copier func(ctx context.Context, auth access.Authorized, tx *table.Tx, fromID, toID string) error

// Copy makes a draft with all that a posting has but its dates and its applicants, and applies
// the edit to it. key is the Idempotency-Key, or empty. also copies what is stored beside the posting.
func Copy(ctx context.Context, actor access.Actor, id string, edit Edit, key string, also Copier) (*Counted, error) {
	auth, err := actor.May(access.EditPostings, id)
	if err != nil {
		return nil, err
	}
	made, err := auth.Once(Created.Name+id, key, edit).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		from, err := Read(ctx, auth, tx, id)
		if err != nil {
			return "", err
		}
		draft := Posting{
			ID: NewID(auth.CompanyID, tx.Now()), Status: Draft, NeverOpen: true, CreatedAt: tx.Now(),
			Title: from.Title, Description: from.Description, Markdown: from.Markdown, Team: from.Team,
			Employment: from.Employment, Location: from.Location, Remote: from.Remote, Language: from.Language,
			Fields: from.Fields, Questions: from.Questions, Followers: from.Followers, Digest: from.Digest,
			Stages: from.Stages, Scorecards: from.Scorecards, PostingTeam: from.PostingTeam, Retention: from.Retention,
			OwnNotices: from.OwnNotices, Target: from.Target, StaffFields: from.StaffFields, PositionQuestion: from.PositionQuestion,
			Positions: from.Positions,
		}
		for _, name := range from.PositionNames() {
			if !from.Offers(name) {
				draft.Positions, draft.ByPosition = without(draft.Positions, name), without(draft.ByPosition, name)
			}
		}
		draft.Reviewers = slices.DeleteFunc(slices.Clone(draft.Reviewers), draft.lostPositions(from))
		p, err := draft.with(edit, tx.Now())
		if err != nil {
			return "", err
		}
		if err := actor.Check(access.SetRetention, ""); err != nil && p.Retention != from.Retention {
			return "", err
		}
		p.Removed, p.RemovedFields = nil, nil
		if err := errors.Join(copyNotices(ctx, tx, id, p.ID), also(ctx, auth, tx, id, p.ID)); err != nil {
			return "", err
		}
		return p.ID, create(ctx, auth, tx, p)
	})
	if err != nil {
		return nil, err
	}
	return Get(ctx, actor, made)
}
