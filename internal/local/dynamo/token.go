package dynamo

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"sync"
	"time"
)

const tokenLife = 10 * time.Minute

// tokens remembers recent transactions by their client request token. It is kept in memory:
// a token only serves the SDK's own retries, which do not outlive the endpoint.
type tokens struct {
	mu     sync.Mutex
	uses   map[string]tokenUse
	tidied time.Time
}

type tokenUse struct {
	request   [sha256.Size]byte
	at        time.Time
	committed bool
}

// once calls commit, unless the same request has lately committed under the same token.
func (t *tokens) once(token string, actions []action, now time.Time, commit func() error) error {
	if token == "" {
		return commit()
	}
	if len(token) > 36 {
		return invalid("ClientRequestToken must have length less than or equal to 36")
	}
	use := tokenUse{request: fingerprint(actions), at: now}
	switch earlier, taken := t.take(token, use); {
	case taken:
	case earlier.request != use.request:
		return &apiError{Code: "IdempotentParameterMismatchException", Message: "The token was used with other parameters"}
	case !earlier.committed:
		return &apiError{Code: "TransactionInProgressException", Message: "The transaction with the given request token is already in progress"}
	default:
		return nil
	}
	err := commit()
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil {
		use.committed = true
		t.uses[token] = use
	} else {
		delete(t.uses, token)
	}
	return err
}

func fingerprint(actions []action) [sha256.Size]byte {
	var all []byte
	add := func(part []byte) { all = append(binary.AppendUvarint(all, uint64(len(part))), part...) }
	for _, a := range actions {
		all = binary.AppendUvarint(append(all, byte(a.verb)), uint64(len(a.condition)))
		add(a.place)
		add(a.item.encode())
		for _, test := range a.condition {
			add(Item{test.name: test.want}.encode())
		}
	}
	return sha256.Sum256(all)
}

// take reserves the token, or returns the earlier use that still has it.
func (t *tokens) take(token string, use tokenUse) (earlier tokenUse, taken bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	lapsed := func(_ string, u tokenUse) bool { return use.at.Sub(u.at) > tokenLife }
	if earlier, used := t.uses[token]; used && !lapsed(token, earlier) {
		return earlier, false
	}
	if use.at.Sub(t.tidied) > tokenLife {
		maps.DeleteFunc(t.uses, lapsed)
		t.tidied = use.at
	}
	t.uses[token] = use
	return tokenUse{}, true
}
