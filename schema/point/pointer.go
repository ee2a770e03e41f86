package point

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// MaxRecords is how many of a list's first records can be corrected.
const MaxRecords = 3

// decode gives nil for no JSON.
func decode(data json.RawMessage) any {
	v, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	return v
}

func textOf(v any) string { return fmt.Sprint(v) }

func stepsOf(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}

// valueAt gives nil for a value that is not there.
func valueAt(v any, pointer string) any {
	for _, step := range stepsOf(pointer) {
		object, _ := v.(map[string]any)
		list, _ := v.([]any)
		v = object[step]
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			v = list[i]
		}
	}
	return v
}

// fieldAt returns the field that a correction's pointer names, and that field's own pointer, with "*" for each record.
func fieldAt(root *shape.Field, pointer string) (f *shape.Field, column string, err error) {
	f = root
	for _, step := range stepsOf(pointer) {
		child := slices.IndexFunc(f.Fields, func(child *shape.Field) bool { return child.Name == step })
		switch record, err := strconv.Atoi(step); {
		case child >= 0:
			f, column = f.Fields[child], shape.Pointer(column, step)
		case f.IsRecords() && err == nil && step == strconv.Itoa(record) && 0 <= record && record < MaxRecords:
			f, column = f.Item, column+"/*"
		default:
			return nil, "", errcode.Errorf(errcode.InvalidArguments, "%.100q is no field of the schema, nor of one of a list's first %d records.", pointer, MaxRecords)
		}
	}
	if pointer != "" && pointer[0] != '/' || !f.IsPlain() && !hasRecords(f) {
		return nil, "", errcode.Errorf(errcode.InvalidArguments, "%.100q is no value or list that can be taught.", pointer)
	}
	return f, column, nil
}

func hasRecords(f *shape.Field) bool { return f.IsRecords() && len(f.Item.Fields) > 0 }
