package bitvec

import "encoding/binary"

// Append adds a compact form of v, without its width, to a log.
func (v Value) Append(log []byte) []byte {
	for low := 0; low < v.width; low += 64 {
		word := v.Extract(low, min(64, v.width-low))
		log = binary.AppendUvarint(binary.AppendUvarint(log, word.bits), word.unknown)
	}
	return log
}

// Decode reads what Append wrote, and returns the rest of the log.
func Decode(log []byte, width int) (v Value, rest []byte) {
	for low := 0; low < width; low += 64 {
		bits, first := binary.Uvarint(log)
		unknown, second := binary.Uvarint(log[first:])
		log = log[first+second:]
		v = Value{width: min(64, width-low), bits: bits, unknown: unknown}.Concat(v)
	}
	return v, log
}
