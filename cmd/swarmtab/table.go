package main

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/swarmtab/swarmtab/queue/query"
)

// writeTable writes the rows of a spool as CSV: their extracted records, or
// else a line for each page. A page that failed is a line with its _error.
func writeTable(path string, spool *rowFile) error {
	var records []query.Record
	err := spool.lines(func(line []byte, _ int64) error {
		var row record
		if err := json.Unmarshal(line, &row); err != nil {
			return err
		}
		switch {
		case row.Error != nil:
			records = append(records, textRecord("_error", row.Error.Error(), query.URLField, row.URL))
		case row.Text != nil:
			records = append(records, textRecord("title", row.Title, "text", *row.Text, query.URLField, row.URL))
		default:
			records = append(records, query.Flatten(row.URL, string(line), "")...)
		}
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

func textRecord(namesAndValues ...string) query.Record {
	var record query.Record
	for i := 0; i < len(namesAndValues); i += 2 {
		value, _ := json.Marshal(namesAndValues[i+1]) // a string always encodes
		record = append(record, query.Field{Name: namesAndValues[i], Value: value})
	}
	return record
}
