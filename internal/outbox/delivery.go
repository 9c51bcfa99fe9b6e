package outbox

// Delivery is what became of a message that an effect sent.
type Delivery string

const (
	Accepted   Delivery = "accepted"
	Delivered  Delivery = "delivered"
	Bounced    Delivery = "bounced"
	Complained Delivery = "complained"
)

// Advance records a status of the message, and reports whether the row changed. Statuses may come in any order: a
// later one is never replaced by an earlier one, and a soft bounce counts only until a delivery.
func (r *Row) Advance(to Delivery, soft bool) bool {
	rank := func(d Delivery, soft bool) int {
		if soft {
			return 2
		}
		return map[Delivery]int{Accepted: 1, Delivered: 3, Bounced: 4, Complained: 5}[d]
	}
	if rank(to, soft) <= rank(r.Delivery, r.Soft) {
		return false
	}
	r.Delivery, r.Soft = to, soft
	return true
}
