package table

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"
)

// commit makes one call. A lone write needs no transaction, which costs double.
func (tx *Tx) commit(ctx context.Context) error {
	if !slices.ContainsFunc(tx.order, func(key Key) bool { return tx.actions[key].writes() }) {
		return nil
	}
	items := make([]types.TransactWriteItem, len(tx.order))
	for i, key := range tx.order {
		items[i] = tx.request(key, tx.actions[key])
	}
	var err error
	switch put, remove := items[0].Put, items[0].Delete; {
	case len(items) > 1:
		_, err = tx.db.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: items})
	case put != nil:
		_, err = tx.db.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: put.TableName, Item: put.Item,
			ConditionExpression: put.ConditionExpression, ExpressionAttributeValues: put.ExpressionAttributeValues,
		})
	default:
		_, err = tx.db.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName: remove.TableName, Key: remove.Key,
			ConditionExpression: remove.ConditionExpression, ExpressionAttributeValues: remove.ExpressionAttributeValues,
		})
	}
	if err != nil {
		tx.db.copies.forget(tx.order)
	}
	return err
}

func (tx *Tx) request(key Key, a action) types.TransactWriteItem {
	condition, values := tx.condition(key, a)
	switch {
	case a.record != nil:
		return types.TransactWriteItem{Put: &types.Put{
			TableName: tx.db.table, Item: a.record.attributes(), ConditionExpression: condition, ExpressionAttributeValues: values,
		}}
	case a.remove:
		return types.TransactWriteItem{Delete: &types.Delete{
			TableName: tx.db.table, Key: attributesOf(key), ConditionExpression: condition, ExpressionAttributeValues: values,
		}}
	}
	return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
		TableName: tx.db.table, Key: attributesOf(key), ConditionExpression: condition, ExpressionAttributeValues: values,
	}}
}

func (tx *Tx) condition(key Key, a action) (*string, attributes) {
	if !a.guarded {
		return nil, nil
	}
	condition, values := "attribute_not_exists(pk)", attributes{}
	if seen := tx.seen[key]; seen != nil {
		condition, values[":seen"] = "rev = :seen", text(seen.Revision)
	}
	// The SDK resends a call whose reply was lost. A transaction has an idempotency token for that. A single put has
	// none, so its condition also accepts the revision that it writes.
	if a.record != nil && len(tx.order) == 1 {
		condition, values[":own"] = condition+" OR rev = :own", text(a.record.Revision)
	}
	if len(values) == 0 {
		return &condition, nil
	}
	return &condition, values
}

// worthRetrying reports whether the write certainly did not happen, and may next time.
// The SDK itself retries neither a cancelled transaction nor a conflict.
func worthRetrying(err error) bool {
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		return !slices.ContainsFunc(cancelled.CancellationReasons, func(reason types.CancellationReason) bool {
			code := aws.ToString(reason.Code)
			return code == "ValidationError" || code == "ItemCollectionSizeLimitExceeded"
		})
	}
	refused, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains([]string{
		"ConditionalCheckFailedException", "TransactionConflictException",
		"ThrottlingException", "ProvisionedThroughputExceededException", "RequestLimitExceeded",
	}, refused.ErrorCode())
}

// DeleteUnchanged removes an item if it still has the given revision. An item that has changed, or is being changed, stays.
func (db *DB) DeleteUnchanged(ctx context.Context, key Key, revision string) error {
	_, err := db.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: db.table, Key: attributesOf(key),
		ConditionExpression: aws.String("rev = :seen"), ExpressionAttributeValues: attributes{":seen": text(revision)},
	})
	if err == nil || errors.As(err, new(*types.ConditionalCheckFailedException)) || errors.As(err, new(*types.TransactionConflictException)) {
		return nil
	}
	return fmt.Errorf("delete an item: %w", err)
}
