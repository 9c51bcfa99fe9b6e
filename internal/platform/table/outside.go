package table

// Outside returns the table, for reading a [Range], which a transaction cannot do. The results lack the
// transaction's own writes, and must be read again inside it.
func (tx *Tx) Outside() *DB { return tx.db }
