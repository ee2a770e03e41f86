package main

import (
	"errors"
	"os"

	"github.com/swarmtab/swarmtab/queue/query"
)

// writeTable writes the rows of a spool as CSV.
func writeTable(path string, spool *rowFile) error {
	var records []query.Record
	err := spool.lines(func(line []byte, _ int64) error {
		records = append(records, query.Tabulate(line)...)
		return nil
	})
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(query.WriteCSV(file, query.Columns(records), records), file.Close())
}
