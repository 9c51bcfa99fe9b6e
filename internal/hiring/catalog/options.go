package catalog

import (
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Option is one of a question's. A question of a group is named by its [posting.PartID].
type Option struct{ Question, Text string }

// CountOptions counts the applicants who chose each of some options. Like [CountAnswers], it reads only the newest.
func CountOptions(ctx context.Context, actor access.Actor, postingID string, options []Option) (map[Option]int, error) {
	d, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return nil, err
	}
	if _, err := posting.Read(ctx, d, d.DB, postingID); err != nil {
		return nil, err
	}
	var ids []string
	for summary, err := range Summaries(postingID).All(ctx, d.DB) {
		if err != nil {
			return nil, err
		}
		if ids = append(ids, summary.ID); len(ids) == maxCounted {
			break
		}
	}
	counts := map[Option]int{}
	for batch := range slices.Chunk(ids, 100) {
		applicants, err := table.GetReadable(ctx, d.DB, table.Each(d.CompanyID, batch, applicant.Item))
		if err != nil {
			return nil, err
		}
		for _, a := range slices.DeleteFunc(applicants, (*applicant.Applicant).Gone) {
			answers := a.Answers.WithParts()
			for _, option := range options {
				if slices.Contains(answers[option.Question], option.Text) {
					counts[option]++
				}
			}
		}
	}
	return counts, nil
}
