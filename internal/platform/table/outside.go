package table

// Outside returns the table for a range, which no transaction can read. What it lists lacks the transaction's own
// writes, and must be read again inside.
func (tx *Tx) Outside() *DB { return tx.db }
