package export

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"github.com/swarmtab/swarmtab/queue/query"
)

const (
	// rowGroupBytes is how much of the records' JSON makes a row group, which is held in memory until it is full.
	rowGroupBytes = 16 << 20
	// Each column has a page buffer. They share pageBufferBytes, within bounds for each.
	pageBufferBytes, minPageBytes, maxPageBytes = 4 << 20, 1 << 10, 256 << 10
)

func writeParquet(w io.Writer, table *query.Table) (notes []string, err error) {
	if len(table.Columns) > excelize.MaxColumns {
		return nil, tooManyColumns(len(table.Columns))
	}
	types, err := typesOf(table)
	if err != nil {
		return nil, err
	}
	root := orderedGroup{Group: parquet.Group{}}
	for i, column := range table.Columns {
		node := types[i].node()
		root.Group[column.Name], root.fields = node, append(root.fields, parquet.Group{column.Name: node}.Fields()...)
	}
	// Every reader knows plain values in version 1 pages, with Snappy.
	out := parquet.NewWriter(w, parquet.NewSchema("rows", root), parquet.Compression(&parquet.Snappy),
		parquet.DefaultEncoding(&parquet.Plain), parquet.DataPageVersion(1), parquet.DataPageStatistics(false),
		parquet.PageBufferSize(min(max(pageBufferBytes/len(types), minPageBytes), maxPageBytes)))
	rows, held := make([]parquet.Row, 1), 0
	err = table.Lines(func(line []json.RawMessage) error {
		rows[0] = rows[0][:0]
		for i, raw := range line {
			rows[0], held = types[i].appendValue(rows[0], i, gjson.ParseBytes(raw)), held+len(raw)+1
		}
		if _, err := out.WriteRows(rows); err != nil || held < rowGroupBytes {
			return err
		}
		held = 0
		return out.Flush()
	})
	if err != nil {
		return nil, err
	}
	notes = noteOn(nil, table, func(i int) bool { return types[i].widened },
		"Some values would not stay exact in the schema's type, so these columns are text:")
	return notes, out.Close()
}

// orderedGroup keeps its fields' order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return slices.Clone(g.fields) }

func (t columnType) node() parquet.Node {
	node := parquet.String()
	switch t.kind {
	case boolean:
		node = parquet.Leaf(parquet.BooleanType)
	case integer:
		node = parquet.Int(64)
	case double:
		node = parquet.Leaf(parquet.DoubleType)
	}
	if t.list {
		node = parquet.List(parquet.Optional(node))
	}
	return parquet.Optional(node)
}

// The definition levels within a list column. In any other, a value has present.
const absent, present, nullItem, item = 0, 1, 2, 3

func (t columnType) appendValue(row parquet.Row, column int, value gjson.Result) parquet.Row {
	switch {
	case value.Type == gjson.Null:
		return append(row, parquet.NullValue().Level(0, absent, column))
	case !t.list:
		return append(row, t.scalar(value).Level(0, present, column))
	}
	items := value.Array()
	if len(items) == 0 {
		return append(row, parquet.NullValue().Level(0, present, column))
	}
	for i, member := range items {
		if repetition := min(i, 1); member.Type == gjson.Null {
			row = append(row, parquet.NullValue().Level(repetition, nullItem, column))
		} else {
			row = append(row, t.scalar(member).Level(repetition, item, column))
		}
	}
	return row
}

func (t columnType) scalar(value gjson.Result) parquet.Value {
	switch t.kind {
	case boolean:
		return parquet.BooleanValue(value.Bool())
	case integer:
		n, _ := query.ParseDecimal(value.Raw).Int64()
		return parquet.Int64Value(n)
	case double:
		return parquet.DoubleValue(value.Num)
	}
	return parquet.ByteArrayValue([]byte(asText(value)))
}
