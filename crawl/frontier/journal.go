package frontier

import (
	"encoding/binary"
	"errors"
)

// ErrCorrupt reports a segment that this release did not write and cannot read.
var ErrCorrupt = errors.New("the job's list of URLs cannot be read")

// op is a record's first byte. The numbers are stored: add only at the end.
type op uint8

const (
	opQueue    op = iota + 1 // key, depth, URL
	opDefer                  // key, depth, URL
	opRefill                 //
	opMark                   // key, state
	opCommit                 // state
	opPreamble               // data
	opList                   // key, state, URL
	opResult                 // status, key, hash, reading
	opAbsent                 // key, depth, URL, absence
	opClose                  //
	opLesson                 // data
)

// record is one change. Numbers are uvarints, and text follows its length.
type record struct {
	op     op
	entry  Entry
	state  State
	data   []byte
	result Result
}

// TakeSegment returns the changes since the last call.
func (f *Frontier) TakeSegment() []byte {
	segment := f.journal
	f.journal = nil
	return segment
}

// AppendPreamble adds to a segment what the caller needs again on a resume. It replaces any earlier preamble.
func AppendPreamble(segment, data []byte) []byte {
	return record{op: opPreamble, data: data}.appendTo(segment)
}

// AppendLesson adds to a segment something that the caller has learnt, and keeps with all that it learnt before.
func AppendLesson(segment, data []byte) []byte {
	return record{op: opLesson, data: data}.appendTo(segment)
}

// AppendResult adds to a segment the result of the entry that is committed next.
func AppendResult(segment []byte, result Result) []byte {
	return record{op: opResult, result: result}.appendTo(segment)
}

// Replay applies a segment. Segments must come in the order that they were taken.
func (f *Frontier) Replay(segment []byte) error { return f.replay(segment, func(record) {}) }

// replay shows each record to before, and then applies it.
func (f *Frontier) replay(segment []byte, before func(record)) error {
	for in := (decoder{rest: segment}); len(in.rest) > 0; {
		r := in.record()
		if in.broken || r.op == opCommit && len(f.uncommitted()) == 0 {
			return ErrCorrupt
		}
		before(r)
		f.apply(r)
	}
	return nil
}

func (f *Frontier) uncommitted() []Entry {
	if f.closed {
		return f.absent
	}
	return f.queue
}

func (r record) appendTo(out []byte) []byte {
	out = append(out, byte(r.op))
	switch r.op {
	case opQueue, opDefer, opAbsent:
		out = binary.AppendUvarint(out, uint64(r.entry.Key))
		out = binary.AppendUvarint(out, uint64(r.entry.Depth))
		out = append(binary.AppendUvarint(out, uint64(len(r.entry.URL))), r.entry.URL...)
		if r.op == opAbsent {
			out = append(out, byte(r.entry.Absence))
		}
	case opResult:
		out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(r.result.Status)), uint64(r.result.Final))
		out = append(binary.AppendUvarint(out, uint64(len(r.result.Hash))), r.result.Hash...)
		out = append(out, byte(r.result.Reading))
	case opMark:
		out = append(binary.AppendUvarint(out, uint64(r.entry.Key)), byte(r.state))
	case opList:
		out = append(binary.AppendUvarint(out, uint64(r.entry.Key)), byte(r.state))
		out = append(binary.AppendUvarint(out, uint64(len(r.entry.URL))), r.entry.URL...)
	case opCommit:
		out = append(out, byte(r.state))
	case opPreamble, opLesson:
		out = append(binary.AppendUvarint(out, uint64(len(r.data))), r.data...)
	}
	return out
}

type decoder struct {
	rest   []byte
	broken bool
}

func (d *decoder) record() record {
	r := record{op: op(d.number())}
	switch r.op {
	case opQueue, opDefer:
		r.entry = Entry{Key: Key(d.number()), Depth: int(d.number()), URL: d.text()}
	case opAbsent:
		r.entry = Entry{Key: Key(d.number()), Depth: int(d.number()), URL: d.text(), Absence: Absence(d.number())}
	case opResult:
		r.result = Result{Status: int(d.number()), Final: Key(d.number()), Hash: d.text(), Reading: Reading(d.number())}
	case opMark:
		r.entry.Key, r.state = Key(d.number()), State(d.number())
	case opList:
		r.entry.Key, r.state, r.entry.URL = Key(d.number()), State(d.number()), d.text()
	case opCommit:
		r.state = State(d.number())
	case opPreamble, opLesson:
		r.data = []byte(d.text())
	case opRefill, opClose:
	default:
		d.broken = true
	}
	d.broken = d.broken || r.state >= stateCount || r.entry.Absence >= absenceCount
	return r
}

func (d *decoder) number() uint64 {
	value, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.broken = true
		return 0
	}
	d.rest = d.rest[size:]
	return value
}

func (d *decoder) text() string {
	size := d.number()
	if size > uint64(len(d.rest)) {
		d.broken = true
		return ""
	}
	text := string(d.rest[:size])
	d.rest = d.rest[size:]
	return text
}
