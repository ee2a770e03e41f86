package main

import (
	"errors"
	"os"

	"github.com/swarmtab/swarmtab/queue/export"
)

// writeTable writes the rows of a spool as CSV.
func writeTable(path string, spool *rowFile) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = export.Write(file, export.CSV, export.Job{Rows: func(visit func([]byte) error) error {
		return spool.lines(func(line []byte, _ int64) error { return visit(line) })
	}})
	return errors.Join(err, file.Close())
}
