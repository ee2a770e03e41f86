package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/nlnwa/gowarc/v3"
)

const (
	// maxBodyBytes bounds a decoded body, as a crawl does by default.
	maxBodyBytes = 32 << 20
	// maxFieldsBytes bounds a record's WARC header.
	maxFieldsBytes = 256 << 10
	// maxHeadBytes bounds the HTTP header in a block.
	maxHeadBytes = 256 << 10
	// maxBlockBytes is the largest block that is held: a page at the limit, with room for its header and chunk sizes.
	maxBlockBytes = maxBodyBytes + 1<<20
)

var errCut = errors.New("the file ends too soon")

// Is reports whether a file that starts so, once it is decompressed, is a WARC file.
func Is(start []byte) bool {
	return bytes.HasPrefix(start, []byte("WARC/1.")) || bytes.HasPrefix(start, []byte("WARC/0."))
}

type record struct {
	fields textproto.MIMEHeader
	block  []byte
	// oversize says that block is only the start of one above maxBlockBytes.
	oversize bool
}

func (r *record) is(kind gowarc.RecordType) bool {
	return strings.EqualFold(r.fields.Get(gowarc.WarcType), kind.String())
}

// target drops the angle brackets that wget writes.
func (r *record) target() string { return strings.Trim(r.fields.Get(gowarc.WarcTargetURI), "<>") }

// A scanner finds where each record ends, and has gowarc check its digests. Left to itself, gowarc would take a header
// of any length, and copy a block of any size to memory or to a temporary file.
type scanner struct {
	source *bufio.Reader
	// blocks checks a block's digest, and payloads also that of the HTTP body in it.
	blocks, payloads gowarc.Unmarshaler
	// count includes the record that is being read.
	count int
}

func newScanner(source io.Reader) *scanner {
	inMemory := gowarc.WithBufferMaxMemBytes(math.MaxInt)
	return &scanner{
		source:   bufio.NewReaderSize(source, maxFieldsBytes),
		blocks:   gowarc.NewUnmarshaler(inMemory, gowarc.WithSkipParseBlock()),
		payloads: gowarc.NewUnmarshaler(inMemory),
	}
}

// next returns nil after the last record. An error names the record.
func (s *scanner) next() (*record, error) {
	if errors.Is(s.skipLineEnds(), io.EOF) {
		return nil, nil
	}
	s.count++
	r := &record{}
	err := s.read(r)
	if err == nil {
		return r, nil
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCut
	}
	if r.target() == "" {
		return nil, fmt.Errorf("record %d cannot be read: %w", s.count, err)
	}
	return nil, fmt.Errorf("record %d (%.200s) cannot be read: %w", s.count, r.target(), err)
}

// skipLineEnds returns the error, if any, that the source gives after them.
func (s *scanner) skipLineEnds() error {
	for {
		next, err := s.source.Peek(1)
		if err != nil || next[0] != '\r' && next[0] != '\n' {
			return err
		}
		_, _ = s.source.Discard(1)
	}
}

func (s *scanner) read(r *record) error {
	header, err := s.readHeader()
	if err != nil {
		return err
	}
	_, lines, _ := bytes.Cut(header, []byte("\n"))
	if r.fields, err = textproto.NewReader(bufio.NewReader(bytes.NewReader(lines))).ReadMIMEHeader(); err != nil {
		return errors.New("its header is malformed")
	}
	length, err := strconv.ParseUint(r.fields.Get(gowarc.ContentLength), 10, 63)
	if err != nil {
		return errors.New("it has no valid Content-Length")
	}
	held := length
	if r.oversize = length > maxBlockBytes; r.oversize {
		held = maxHeadBytes
	}
	r.block = make([]byte, held)
	if _, err := io.ReadFull(s.source, r.block); err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, s.source, int64(length-held)); err != nil {
		return err
	}
	if end, err := s.source.Peek(len(recordEnd)); string(end) != recordEnd {
		return cmp.Or(err, errors.New("it does not end where its Content-Length says"))
	}
	// A gzip member's checksum follows its record. Any other error here is the next record's.
	if err := s.skipLineEnds(); errors.Is(err, gzip.ErrChecksum) {
		return err
	}
	return s.checkDigest(header, r)
}

func (s *scanner) readHeader() (header []byte, err error) {
	for {
		line, err := s.source.ReadSlice('\n')
		header = append(header, line...)
		switch {
		case !Is(header) && (err == nil || len(header) >= len("WARC/1.1")):
			return nil, errors.New("it does not start as a WARC record does")
		case len(header) >= maxFieldsBytes:
			return nil, fmt.Errorf("its header is longer than %d KiB", maxFieldsBytes>>10)
		case err != nil, string(line) == "\r\n":
			return header, err
		}
	}
}

// checkDigest prefers the block's digest, since writers disagree on whether a payload includes its chunk sizes. It
// leaves a revisit unchecked, for which wget writes a wrong one.
func (s *scanner) checkDigest(header []byte, r *record) error {
	checker := s.blocks
	switch {
	case r.oversize || len(r.block) == 0 || r.is(gowarc.Revisit):
		return nil
	case r.fields.Get(gowarc.WarcBlockDigest) != "":
	case r.fields.Get(gowarc.WarcPayloadDigest) != "" && r.isWholeAndUnchunked():
		checker = s.payloads
	default:
		return nil
	}
	whole := io.MultiReader(bytes.NewReader(header), bytes.NewReader(r.block), strings.NewReader(recordEnd))
	checked, _, findings, err := checker.Unmarshal(bufio.NewReader(whole))
	if err != nil {
		return err
	}
	defer checked.Close()
	if _, differs := errors.AsType[*gowarc.DigestError](errors.Join(findings...)); differs {
		return errors.New("its content does not match its digest, so it was altered")
	}
	return nil
}
