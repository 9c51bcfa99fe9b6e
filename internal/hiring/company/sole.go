package company

import (
	"context"

	"jiwon/internal/platform/table"
)

// Sole says whether the stack has only ever had one company, which then gets the mail that names none.
type Sole struct {
	CompanyID string `json:"company_id,omitempty"` // empty once there has been a second
}

var SoleType = &table.Type[Sole]{Name: "sole_company"}

var SoleItem = SoleType.At("sole_company", "sole_company")

// Enroll counts a company among the stack's. It is safe to repeat.
func Enroll(ctx context.Context, tx *table.Tx, id string) error {
	sole, err := SoleItem.Get(ctx, tx)
	switch {
	case err != nil:
	case sole == nil:
		SoleItem.Put(tx, &Sole{id})
	case sole.CompanyID != id && sole.CompanyID != "":
		SoleItem.Put(tx, &Sole{})
	}
	return err
}
