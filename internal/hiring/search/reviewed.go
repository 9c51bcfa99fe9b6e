package search

// Reviewing records which stages are being reviewed. Its key is a posting id and a stage. A stage is
// present if it has any review or assignment, and true if it has an assignment.
type Reviewing map[[2]string]bool

func (r Reviewing) Add(s *Summary) {
	for stage, stageReviews := range s.Reviews {
		if key := [2]string{s.PostingID, stage}; len(stageReviews.Assignments) > 0 && !r[key] {
			r[key] = len(stageReviews.Assigned()) > 0
		}
	}
}

func ReviewingOf(all []*Summary) Reviewing {
	r := Reviewing{}
	for _, s := range all {
		r.Add(s)
	}
	return r
}

// Assigned reports whether anyone was assigned a review in a stage.
func (r Reviewing) Assigned(postingID, stage string) bool { return r[[2]string{postingID, stage}] }

// Overlooks reports whether an applicant has no review in a stage in which reviews are assigned, or given.
func (r Reviewing) Overlooks(s *Summary, stage string) bool {
	_, reviewed := r[[2]string{s.PostingID, stage}]
	return reviewed && s.Reviews[stage].Submitted() == 0
}

// Overlooked reports whether an applicant has no review at all in a posting that has any, or has assigned any.
func (r Reviewing) Overlooked(s *Summary) bool {
	for _, stageReviews := range s.Reviews {
		if stageReviews.Submitted() > 0 {
			return false
		}
	}
	return len(r) > 0
}
