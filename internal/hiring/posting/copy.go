package posting

import (
	"context"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
)

// Copy makes a draft with all that a posting has but its dates and its applicants, and applies
// the edit to it. key is the Idempotency-Key, or empty.
func Copy(ctx context.Context, actor access.Actor, id string, edit Edit, key string) (*Counted, error) {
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
			StaffFields: from.StaffFields, PositionQuestion: from.PositionQuestion, Positions: from.Positions,
		}
		p, err := draft.with(edit, tx.Now())
		if err != nil {
			return "", err
		}
		if err := actor.Check(access.SetRetention, ""); err != nil && p.Retention != from.Retention {
			return "", err
		}
		p.Removed, p.RemovedFields = nil, nil
		return p.ID, create(ctx, auth, tx, p)
	})
	if err != nil {
		return nil, err
	}
	return Get(ctx, actor, made)
}
