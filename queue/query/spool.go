package query

import (
	"bufio"
	"errors"
	"os"
)

// A spool keeps records in a file that has no name, so that not even a crash leaves it behind.
type spool struct {
	file   *os.File
	buffer *bufio.Writer
	size   int64
}

// An extent is where a spool has a record.
type extent struct {
	offset int64
	length int
}

func newSpool(dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, ".swarmtab-sort-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &spool{file: file, buffer: bufio.NewWriterSize(file, 64<<10)}, nil
}

func (s *spool) add(record Record) (extent, error) {
	encoded, _ := record.MarshalJSON()
	at := extent{s.size, len(encoded)}
	s.size += int64(len(encoded))
	_, err := s.buffer.Write(encoded)
	return at, err
}

func (s *spool) read(at extent) (record Record, err error) {
	if err := s.buffer.Flush(); err != nil {
		return nil, err
	}
	encoded := make([]byte, at.length)
	if _, err := s.file.ReadAt(encoded, at.offset); err != nil {
		return nil, err
	}
	err = record.UnmarshalJSON(encoded)
	return record, err
}
