package query

import (
	"encoding/json"
	"errors"
	"slices"
)

// Source calls visit with each of a job's rows, as ParseRow takes them, and stops at the first error. It gives the same
// rows every time.
type Source func(visit func(row []byte) error) error

// Counts says what a table was made from.
type Counts struct {
	// Rows counts all that were read. Failed, Incomplete and Empty count those among them whose page failed, is
	// incomplete, or gave no value, whether or not the query takes them.
	Rows       int `json:"rows"`
	Failed     int `json:"failed_pages,omitempty"`
	Incomplete int `json:"incomplete_pages,omitempty"`
	Empty      int `json:"empty_pages,omitempty"`
	// Records counts the table's lines.
	Records int `json:"records"`
	// Unknown lists the fields that the query names and that are no columns.
	Unknown []string `json:"unknown_fields,omitempty"`
}

// TableOptions say how rows become a Table.
type TableOptions struct {
	Layout Layout
	Query  Query
	// Page, if set, gives the one record that stands for a page of which any line matches, or nil to leave the page out.
	Page func(Row) (Record, error)
	// TempDir is where a sort keeps its records. Empty is the system's.
	TempDir string
}

// Table is all the lines that a query takes from a job, where every row has at least one. It holds no records in
// memory: only their sort keys, and a digest for each distinct combination.
type Table struct {
	Columns []Column
	Counts

	source  Source
	options TableOptions
	// spool and sorted are set by a sort.
	spool  *spool
	sorted []ranked[extent]
}

// NewTable reads the rows once, to find the columns and the order. The caller closes the table.
func NewTable(source Source, options TableOptions) (_ *Table, err error) {
	q := options.Query
	if err := q.Check(); err != nil {
		return nil, err
	}
	t := &Table{source: source, options: options}
	if len(q.Sort) > 0 {
		if t.spool, err = newSpool(options.TempDir); err != nil {
			return nil, err
		}
	}
	var seen columnSet
	if err := t.survey(&seen); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	all := seen.arrange(options.Layout.Columns, options.Layout.formatColumns())
	t.Columns, t.Unknown = selected(all, q.Select), q.unknown(Names(slices.Concat(all, pageColumns())))
	return t, nil
}

func (t *Table) survey(seen *columnSet) error {
	q := t.options.Query
	if t.spool == nil {
		return t.matches(&t.Counts, seen.add, inOrder(q, func(Record) error {
			t.Records++
			return nil
		}))
	}
	err := t.matches(&t.Counts, seen.add, func(record Record, r rank) error {
		at, err := t.spool.add(record)
		t.sorted = append(t.sorted, ranked[extent]{r, at})
		return err
	})
	if err != nil {
		return err
	}
	t.sorted = ordered(q, t.sorted)
	t.sorted = t.sorted[min(q.Offset, len(t.sorted)):]
	if q.Limit > 0 {
		t.sorted = t.sorted[:min(q.Limit, len(t.sorted))]
	}
	t.Records = len(t.sorted)
	return nil
}

// inOrder applies Distinct, Offset and Limit to records that come in their final order.
func inOrder(q Query, take func(Record) error) func(Record, rank) error {
	place, repeats := -1, q.repeats()
	return func(record Record, r rank) error {
		if repeats(r) {
			return nil
		}
		if place++; !q.inWindow(place) {
			return nil
		}
		return take(record)
	}
}

// matches reads the rows. It shows see the fields that need a column, and gives take the lines that pass Where.
func (t *Table) matches(counts *Counts, see func(Record), take func(Record, rank) error) error {
	q, tabulator := t.options.Query, newTabulator(t.options.Layout, t.options.Query.Each)
	return t.source(func(rowJSON []byte) error {
		row := ParseRow(rowJSON)
		lines, empty := tabulator.lines(row)
		counts.add(row, empty)
		if !q.Incomplete && (row.Failed || row.Incomplete || row.Removed() || empty) {
			return nil
		}
		for _, line := range lines {
			if !q.admits(line) {
				see(withoutPageFields(line))
				continue
			}
			see(line)
			if t.options.Page != nil {
				page, err := t.options.Page(row)
				if page == nil || err != nil {
					return err
				}
				return take(page, q.rank(line))
			}
			if err := take(line, q.rank(line)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *Counts) add(row Row, empty bool) {
	c.Rows++
	if row.Failed {
		c.Failed++
	}
	if row.Incomplete {
		c.Incomplete++
	}
	if empty {
		c.Empty++
	}
}

// Each visits the records in order, with all their fields. It may be called again.
func (t *Table) Each(visit func(Record) error) error {
	if t.spool == nil {
		return t.matches(new(Counts), func(Record) {}, inOrder(t.options.Query, visit))
	}
	for _, entry := range t.sorted {
		record, err := t.spool.read(entry.item)
		if err == nil {
			err = visit(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Lines is Each with a value or nil for each column. A line lasts only until visit returns.
func (t *Table) Lines(visit func([]json.RawMessage) error) error {
	align := aligner(Names(t.Columns))
	return t.Each(func(record Record) error { return visit(align(record)) })
}

// Close frees what a sort took on disk.
func (t *Table) Close() error {
	if t.spool == nil {
		return nil
	}
	return t.spool.file.Close()
}
