package web_test

import (
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/table"
)

func TestExportsPageNamesWhoIsLeftOutForADamagedRecord(t *testing.T) {
	s := stacktest.New(t, underPrefix)
	p, v := s.NewPosting(), admin(t, s)
	s.Apply(p, 0)
	key := application.Item(s.ID, s.Apply(p, 1, J{"name": "홍길동"})).Key
	s.Settle()
	s.Change(func(tx *table.Tx) {
		(&table.Type[string]{Name: application.Type.Name}).At(key.Partition, key.Sort).Overwrite(tx, new("no applicant"))
	})
	id := s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"})
	s.Settle()
	v.get("/console/exports/" + id).says("Skipped: 1").says("홍길동").says("they were left out")
}
