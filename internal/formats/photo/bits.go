package photo

// bitReader reads the fields of a video stream's header. Past the end it gives zeros.
type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) overrun() bool { return r.at > 8*len(r.data) }

func (r *bitReader) skip(bits int) { r.at += bits }

func (r *bitReader) flag() bool { return r.bits(1) == 1 }

func (r *bitReader) bits(count int) (value int) {
	for range count {
		value <<= 1
		if r.at/8 < len(r.data) {
			value |= int(r.data[r.at/8] >> (7 - r.at%8) & 1)
		}
		r.at++
	}
	return value
}

// number reads an Exp-Golomb code. One larger than any field needs is an overrun.
func (r *bitReader) number() int {
	const longest = 16
	for zeros := range longest + 1 {
		if r.flag() {
			return 1<<zeros - 1 + r.bits(zeros)
		}
	}
	r.skip(8 * len(r.data))
	return 0
}

func (r *bitReader) skipNumbers(count int) {
	for range count {
		r.number()
	}
}
