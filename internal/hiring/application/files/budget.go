package files

import (
	"context"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Anyone may upload, and an upload that nobody claims stays for a day. So each source address has a budget for a day,
// at each company. A budget for the company as a whole would let one visitor shut out everyone.
const (
	dailyBytes   = 32 << 30 // a campus of 3,000, with 10 MB each
	leastCharge  = 1 << 20  // so that the number of uploads has a bound too
	budgetShares = 8        // so that people behind one address seldom write the same item
)

// Spent is one share of what an address has asked to upload.
type Spent struct {
	Bytes int64     `json:"bytes"`
	Until time.Time `json:"until"`
}

// Expiry is when the share is reset.
func (s *Spent) Expiry() time.Time { return s.Until }

var SpentType = &table.Type[Spent]{Name: "uploaded"}

var errOverBudget = usererr.TooLarge("upload_budget", "Too many files have been sent from your network today. Use another network, such as your phone's.")

// charge takes an upload from its address's budget.
func charge(ctx context.Context, tx *table.Tx, companyID, address string, upload *Upload) error {
	partition := table.Partition("uploaded", companyID, ident.Hash(companyID, address))
	item := SpentType.At(table.Shard(partition, upload.ID, budgetShares), "uploaded")
	spent, err := table.Or(item.Get(ctx, tx))
	if err != nil {
		return err
	} else if spent.Until.IsZero() {
		spent.Until = tx.Now().Add(UploadLife)
	}
	if spent.Bytes += max(upload.Size, leastCharge); spent.Bytes > dailyBytes/budgetShares {
		return errOverBudget
	}
	item.Put(tx, &spent)
	return nil
}
