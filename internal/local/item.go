package local

import (
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/local/dynamo"
	"jiwon/internal/platform/table"
)

// Item is a DynamoDB item, or just its key.
type Item map[string]types.AttributeValue

// Text returns a string attribute, or "".
func (item Item) Text(name string) string {
	if s, ok := item[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func (item Item) Key() table.Key { return table.Key{Partition: item.Text("pk"), Sort: item.Text("sk")} }

// Size is the item's bytes as DynamoDB counts them.
func (item Item) Size() (size int) {
	for name, value := range item {
		size += len(name) + len(item.Text(name))
		if n, ok := value.(*types.AttributeValueMemberN); ok {
			size += dynamo.Value{N: &n.Value}.Size()
		}
	}
	return size
}

// TableItems returns all that the local table holds.
func (s *Stack) TableItems() (items []Item, err error) {
	if s.options.DynamoDB != "" {
		return nil, errors.New("the table is in another emulator")
	}
	err = s.stores.Table.Each(func(stored dynamo.Item) {
		item := make(Item, len(stored))
		for name, value := range stored {
			if value.N != nil {
				item[name] = &types.AttributeValueMemberN{Value: *value.N}
			} else {
				item[name] = &types.AttributeValueMemberS{Value: *value.S}
			}
		}
		items = append(items, item)
	})
	return items, err
}

// Action is one write, alone or within a transaction.
type Action struct {
	Name  string // PutItem, DeleteItem or ConditionCheckItem
	Item  Item
	table *string
}

// Actions returns the writes in a call's input, if it has any.
func Actions(input any) (actions []Action) {
	switch in := input.(type) {
	case *dynamodb.PutItemInput:
		return []Action{{"PutItem", in.Item, in.TableName}}
	case *dynamodb.DeleteItemInput:
		return []Action{{"DeleteItem", in.Key, in.TableName}}
	case *dynamodb.TransactWriteItemsInput:
		for _, item := range in.TransactItems {
			switch {
			case item.Put != nil:
				actions = append(actions, Action{"PutItem", item.Put.Item, item.Put.TableName})
			case item.Delete != nil:
				actions = append(actions, Action{"DeleteItem", item.Delete.Key, item.Delete.TableName})
			default:
				actions = append(actions, Action{"ConditionCheckItem", item.ConditionCheck.Key, item.ConditionCheck.TableName})
			}
		}
	}
	return actions
}
