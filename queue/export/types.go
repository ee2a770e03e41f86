package export

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/queue/query"
)

// kinds is a set of the types that a typed file has besides text.
type kinds uint8

const (
	boolean kinds = 1 << iota
	integer
	double

	text    kinds = 0
	anyKind       = boolean | integer | double
)

// columnType is how a column is stored.
type columnType struct {
	// kind is that of the values, or of a list's items. Text holds any other value as JSON.
	kind kinds
	list bool
	// widened says that the column is text against its schema.
	widened bool
}

// typesOf gives each column the type that its schema names if that holds all its values exactly, and else one that does.
func typesOf(table *query.Table) ([]columnType, error) {
	types, filled := make([]columnType, len(table.Columns)), make([]bool, len(table.Columns))
	for i, column := range table.Columns {
		types[i] = columnType{kind: anyKind, list: listsScalars(column)}
	}
	notList := make([]bool, len(types))
	err := table.Lines(func(line []json.RawMessage) error {
		for i, raw := range line {
			value := gjson.ParseBytes(raw)
			members := []gjson.Result{value}
			if types[i].list {
				members, notList[i] = value.Array(), notList[i] || value.Type != gjson.Null && !value.IsArray()
			}
			for _, member := range members {
				if member.Type != gjson.Null {
					types[i].kind, filled[i] = types[i].kind&kindsOf(member), true
				}
			}
		}
		return nil
	})
	for i, column := range table.Columns {
		declared := column.Type
		if types[i].list {
			declared = column.Items
		}
		if notList[i] {
			types[i] = columnType{widened: true}
			continue
		}
		if declared == "" && !filled[i] {
			declared = query.TypeString
		}
		types[i].choose(declared)
	}
	return types, err
}

func listsScalars(column query.Column) bool {
	return column.Type == query.TypeArray && column.Items != query.TypeObject && column.Items != query.TypeArray
}

// choose narrows kind from all that hold the values to the one that suits the declared type best.
func (t *columnType) choose(declared string) {
	wanted := map[string][]kinds{
		query.TypeBoolean: {boolean}, query.TypeInteger: {integer, double}, query.TypeNumber: {double, integer}, "": {boolean, integer, double},
	}[declared]
	for _, kind := range wanted {
		if t.kind&kind != 0 {
			t.kind = kind
			return
		}
	}
	t.kind, t.widened = text, len(wanted) > 0 && declared != ""
}

func kindsOf(value gjson.Result) (holding kinds) {
	switch {
	case value.IsBool():
		return boolean
	case value.Type != gjson.Number:
		return text
	}
	exact := query.ParseDecimal(value.Raw)
	if _, fits := exact.Int64(); fits {
		holding |= integer
	}
	if _, fits := exact.Float64(); fits {
		holding |= double
	}
	return holding
}

// asText returns a string itself, and any other value as it is written in JSON.
func asText(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// maxNotedColumns bounds the names in one note.
const maxNotedColumns = 10

// noteOn adds a sentence that ends in the names of the columns to which it applies, if there are any.
func noteOn(notes []string, table *query.Table, applies func(column int) bool, start string) []string {
	var names []string
	for i, column := range table.Columns {
		if applies(i) {
			names = append(names, fmt.Sprintf("%.60q", column.Name))
		}
	}
	if len(names) > maxNotedColumns {
		names = append(names[:maxNotedColumns], fmt.Sprintf("and %d more", len(names)-maxNotedColumns))
	}
	if len(names) == 0 {
		return notes
	}
	return append(notes, start+" "+strings.Join(names, ", ")+".")
}
