package dynamo

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"
)

const (
	maxActions          = 100
	maxTransactionBytes = 4 << 20
)

// writeRequest is a PutItem, a DeleteItem, or one action of a transaction.
type writeRequest struct {
	TableName                 string
	Item, Key                 Item
	ConditionExpression       *string
	ExpressionAttributeValues Item
}

type verb int

const (
	put verb = iota
	remove
	check
)

// action is a write that has been found valid.
type action struct {
	verb
	place     []byte
	key, item Item // item is nil but for a put
	condition condition
}

func (t *Table) prepare(v verb, in writeRequest) (action, error) {
	p, key := parser{values: in.ExpressionAttributeValues}, in.Key
	p.fail(t.checkName(in.TableName))
	switch {
	case v == put && in.Key != nil, v != put && in.Item != nil:
		p.fail(invalid("Only a put has an Item, and it has no Key"))
	case v == put:
		key = in.Item.only(t.options.Key.names()...)
		p.fail(t.checkItem(in.Item))
	case v == check && in.ConditionExpression == nil:
		p.fail(invalid("A ConditionCheck must have a ConditionExpression"))
	default:
		p.fail(t.options.Key.checkAlone(key))
	}
	condition := p.condition(in.ConditionExpression)
	if err := p.finish(); err != nil {
		return action{}, err
	}
	return action{v, t.options.Key.place(key), key, in.Item, condition}, nil
}

func (t *Table) checkItem(item Item) error {
	if err := item.check(); err != nil {
		return err
	}
	if item.size() > maxItemBytes {
		return invalid("Item size has exceeded the maximum allowed size")
	}
	for _, index := range t.options.Indexes {
		if err := index.checkPresent(item); err != nil {
			return err
		}
	}
	return t.options.Key.check(item)
}

// write applies every action or, if any condition fails, none. It returns which failed.
func (t *Table) write(actions []action, transactional bool) (failed []int, err error) {
	err = t.db.Update(func(tx *bbolt.Tx) (err error) {
		olds := make([]Item, len(actions))
		for i, a := range actions {
			if olds[i], err = load(tx, a.place); err != nil {
				return err
			}
			if !a.condition.holds(olds[i]) {
				failed = append(failed, i)
			}
		}
		if err := t.payForWrites(actions, olds, transactional); err != nil || failed != nil {
			return err
		}
		var changes []Change
		for i, a := range actions {
			if a.verb == check || maps.EqualFunc(olds[i], a.item, Value.equal) {
				continue
			}
			if err := t.store(tx, a.place, olds[i], a.item); err != nil {
				return err
			}
			changes = append(changes, Change{a.key, olds[i], a.item})
		}
		t.publish(tx, changes)
		return nil
	})
	return failed, err
}

// Why an action cancels its transaction.
var (
	conditionFailed = reason{"ConditionalCheckFailed", "The conditional request failed"}
	conflict        = reason{"TransactionConflict", "Transaction is ongoing for the item"}
	throttled       = reason{"ThrottlingError", errThrottled.Message}
)

func (t *Table) writeOne(v verb, in writeRequest) (any, error) {
	a, err := t.prepare(v, in)
	if err != nil {
		return nil, err
	}
	if t.locks.conflicts([]action{a}, false) != nil {
		return nil, &apiError{Code: "TransactionConflictException", Message: conflict.Message}
	}
	failed, err := t.write([]action{a}, false)
	if err == nil && failed != nil {
		err = &apiError{Code: "ConditionalCheckFailedException", Message: conditionFailed.Message}
	}
	return struct{}{}, err
}

func (t *Table) putItem(in writeRequest) (any, error)    { return t.writeOne(put, in) }
func (t *Table) deleteItem(in writeRequest) (any, error) { return t.writeOne(remove, in) }

type transactRequest struct {
	ClientRequestToken string
	TransactItems      []struct{ Put, Delete, ConditionCheck *writeRequest }
}

func (t *Table) transactWriteItems(in transactRequest) (any, error) {
	actions, err := t.prepareAll(in)
	if err != nil {
		return nil, err
	}
	return struct{}{}, t.tokens.once(in.ClientRequestToken, actions, t.options.Clock(), func() error { return t.transact(actions) })
}

func (t *Table) transact(actions []action) error {
	if latency := t.limits.Load().Latency; latency > 0 {
		if conflicting := t.locks.conflicts(actions, true); conflicting != nil {
			return cancelled(len(actions), conflicting, conflict)
		}
		defer t.locks.release(actions)
		time.Sleep(latency)
	}
	failed, err := t.write(actions, true)
	if errors.Is(err, errThrottled) {
		return cancelled(len(actions), []int{0}, throttled)
	} else if err != nil || failed == nil {
		return err
	}
	return cancelled(len(actions), failed, conditionFailed)
}

func (t *Table) prepareAll(in transactRequest) (actions []action, err error) {
	if len(in.TransactItems) == 0 || len(in.TransactItems) > maxActions {
		return nil, invalid("TransactItems must have between 1 and %d members", maxActions)
	}
	seen, size := map[string]bool{}, 0
	for i, member := range in.TransactItems {
		for v, request := range []*writeRequest{put: member.Put, remove: member.Delete, check: member.ConditionCheck} {
			if request != nil {
				a, err := t.prepare(verb(v), *request)
				if err != nil {
					return nil, err
				}
				actions = append(actions, a)
			}
		}
		if len(actions) != i+1 {
			return nil, invalid("TransactItems can only contain one of Check, Put, Update or Delete")
		}
		place := string(actions[i].place)
		if seen[place] {
			return nil, invalid("Transaction request cannot include multiple operations on one item")
		}
		seen[place], size = true, size+actions[i].item.size()
	}
	if size > maxTransactionBytes {
		return nil, invalid("Transaction request cannot be larger than 4 MB")
	}
	return actions, nil
}

func cancelled(actions int, failed []int, why reason) error {
	reasons, codes := slices.Repeat([]reason{{Code: "None"}}, actions), slices.Repeat([]string{"None"}, actions)
	for _, i := range failed {
		reasons[i], codes[i] = why, why.Code
	}
	return &apiError{
		Code: "TransactionCanceledException", CancellationReasons: reasons,
		Message: "Transaction cancelled, please refer cancellation reasons for specific reasons [" + strings.Join(codes, ", ") + "]",
	}
}
