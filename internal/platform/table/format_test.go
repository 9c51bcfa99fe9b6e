package table_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/local"
	"jiwon/internal/platform/table"
)

// stored returns a note as the table holds it.
func (s *harness) stored(n int) local.Item {
	s.T.Helper()
	key := note(n).Key
	out, err := dynamodb.NewFromConfig(s.AWS).GetItem(s.T.Context(), &dynamodb.GetItemInput{TableName: &s.Table.Name, Key: local.Item{
		"pk": &types.AttributeValueMemberS{Value: key.Partition}, "sk": &types.AttributeValueMemberS{Value: key.Sort},
	}})
	s.Must(err)
	return out.Item
}

func TestItemOfALaterVersionIsNeitherReadNorOverwritten(t *testing.T) {
	s := setup(t)
	s.update(func(tx *table.Tx) { put(tx, 0, "old") })
	later := s.stored(0)
	later["v"] = &types.AttributeValueMemberN{Value: "2"}
	_, err := dynamodb.NewFromConfig(s.AWS).PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &s.Table.Name, Item: later})
	s.Must(err)
	_, err = note(0).Get(t.Context(), s.db)
	equal(t, "it is unreadable, and not damaged", errors.Is(err, table.ErrUnreadable) && !errors.Is(err, table.ErrDamaged), true)
	err = s.db.Update(t.Context(), func(tx *table.Tx) error {
		s.Must(tx.Load(t.Context(), note(0).Key))
		put(tx, 0, "new")
		return nil
	})
	equal(t, "a write is refused", errors.Is(err, table.ErrUnreadable), true)
}

func TestRewriteKeepsFieldsThatItDoesNotKnowAtAnyDepth(t *testing.T) {
	type row struct {
		ID   string `json:"id"`
		Name string `json:"name,omitempty"`
	}
	type known struct {
		Title string         `json:"title,omitempty"`
		Rows  []row          `json:"rows"`
		ByID  map[string]row `json:"by_id"`
	}
	s := setup(t)
	later := (&table.Type[json.RawMessage]{Name: "memo"}).At(note(0).Partition, note(0).Sort)
	s.update(func(tx *table.Tx) {
		later.Put(tx, new(json.RawMessage(`{"title":"T","big":12345678901234567890,"rows":[{"id":"a","x":1},{"id":"b","name":"B","x":2},{"id":"c","x":3}],"by_id":{"a":{"id":"a","x":4},"b":{"id":"b"}}}`)))
	})
	item := (&table.Type[known]{Name: "memo"}).At(note(0).Partition, note(0).Sort)
	change := func(write func(*table.Tx, *known)) string {
		s.update(func(tx *table.Tx) {
			_, err := item.Get(t.Context(), tx)
			s.Must(err)
			write(tx, &known{Rows: []row{{ID: "b"}, {ID: "new"}, {ID: "a", Name: "A"}}, ByID: map[string]row{"a": {ID: "a"}}})
		})
		return s.stored(0).Text("doc")
	}
	equal(t, "put", change(item.Put), `{"big":12345678901234567890,"by_id":{"a":{"id":"a","x":4}},"rows":[{"id":"b","x":2},{"id":"new"},{"id":"a","name":"A","x":1}]}`)
	equal(t, "replaced", change(item.Replace), `{"rows":[{"id":"b"},{"id":"new"},{"id":"a","name":"A"}],"by_id":{"a":{"id":"a"}}}`)
}
