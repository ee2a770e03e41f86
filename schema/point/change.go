package point

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/swarmtab/swarmtab/schema/shape"
)

// A Change is a value that differs between two readings of a page. A value that one of them lacks is nil.
type Change struct {
	Pointer string `json:"pointer"`
	// Field is the pointer with "*" for each record.
	Field string `json:"field"`
	Old   any    `json:"old"`
	New   any    `json:"new"`
}

// Changes compares two readings value by value. A list of records that has another length is a change of its count too.
func Changes(root *shape.Field, before, after json.RawMessage) []Change {
	return changesOf(nil, root, "", "", decode(before), decode(after))
}

func changesOf(changes []Change, f *shape.Field, pointer, column string, before, after any) []Change {
	switch {
	case hasRecords(f):
		old, _ := before.([]any)
		now, _ := after.([]any)
		if len(old) != len(now) {
			changes = append(changes, Change{pointer, column, countOf(old), countOf(now)})
		}
		for i := range max(len(old), len(now)) {
			at := "/" + strconv.Itoa(i)
			changes = changesOf(changes, f.Item, pointer+at, column+"/*", valueAt(old, at), valueAt(now, at))
		}
	case len(f.Fields) > 0:
		for _, child := range f.Fields {
			at := shape.Pointer("", child.Name)
			changes = changesOf(changes, child, pointer+at, column+at, valueAt(before, at), valueAt(after, at))
		}
	case !reflect.DeepEqual(before, after):
		changes = append(changes, Change{pointer, column, before, after})
	}
	return changes
}

func countOf(records []any) any {
	switch len(records) {
	case 0:
		return nil
	case 1:
		return "1 record"
	}
	return strconv.Itoa(len(records)) + " records"
}
