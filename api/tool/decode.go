package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// arguments are a call's arguments before decoding.
type arguments map[string]json.RawMessage

// maxExactInteger is the largest whole number that JSON clients carry exactly.
const maxExactInteger = 1 << 53

// maxListItems exceeds every argument's own bound. It lets a huge list be refused without decoding each item.
const maxListItems = 1000

// LongList is a list whose bound is a setting, which its handler checks.
type LongList []string

// maxLongListItems is about as many short URLs as one request can hold.
const maxLongListItems = MaxMessageBytes / 16

// decode fills the struct in target. It refuses, by name, any argument that owner (a tool or an action) does not take.
// A null counts as an argument that was not given.
func (params parameters) decode(given arguments, target reflect.Value, owner string) error {
	maps.DeleteFunc(given, func(_ string, raw json.RawMessage) bool { return string(raw) == "null" })
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.name
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return Invalid(fmt.Sprintf("%.80s", name), "unknown argument; %s takes %s", owner, listOrNone(names))
		}
	}
	for _, param := range params {
		raw, present := given[param.name]
		if !present {
			if param.required {
				return Invalid(param.name, "is required")
			}
			continue
		}
		field := target.FieldByIndex(param.index)
		if err := decodeValue(raw, field, param.name); err != nil {
			return err
		}
		if err := param.check(reflect.Indirect(field)); err != nil {
			return err
		}
	}
	return nil
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "no arguments"
	}
	return strings.Join(names, ", ")
}

func decodeValue(raw json.RawMessage, target reflect.Value, name string) error {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	if custom, ok := target.Addr().Interface().(json.Unmarshaler); ok {
		if err := custom.UnmarshalJSON(raw); err != nil {
			return Invalid(name, "%v", err)
		}
		return nil
	}
	switch target.Kind() {
	case reflect.Int, reflect.Int64:
		var number float64 // to JSON Schema, 10.0 is an integer too
		if json.Unmarshal(raw, &number) != nil || number != math.Trunc(number) || math.Abs(number) > maxExactInteger {
			return Invalid(name, "must be a whole number, not %.40s", raw)
		}
		target.SetInt(int64(number))
	case reflect.Slice:
		return decodeList(raw, target, name)
	case reflect.Struct:
		var given arguments
		if json.Unmarshal(raw, &given) != nil {
			return Invalid(name, "must be an object")
		}
		if err := parametersOf(target.Type()).decode(given, target, "it"); err != nil {
			return errcode.Errorf(errcode.InvalidArguments, "%s.%v", name, err)
		}
	default:
		if json.Unmarshal(raw, target.Addr().Interface()) != nil {
			return Invalid(name, "must be a JSON %s", schemaOf(target.Type()).Type)
		}
	}
	return nil
}

func decodeList(raw json.RawMessage, target reflect.Value, name string) error {
	most := int64(maxListItems)
	if target.Type() == reflect.TypeFor[LongList]() {
		most = maxLongListItems
	}
	if count := gjson.GetBytes(raw, "#").Int(); count > most {
		return Invalid(name, "holds %d items, and no list may hold more than %d", count, most)
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		return Invalid(name, "must be a list")
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeValue(item, target.Index(i), fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return err
		}
	}
	return nil
}

// check applies the enum, min and max tags.
func (p parameter) check(value reflect.Value) error {
	var size float64
	verb, unit := "be", ""
	switch value.Kind() {
	case reflect.String:
		if p.schema.Enum != nil && !slices.Contains(p.schema.Enum, value.String()) {
			return Invalid(p.name, "must be one of %s, not %.40q", strings.Join(p.schema.Enum, ", "), value.String())
		}
		return nil
	case reflect.Int, reflect.Int64:
		size = float64(value.Int())
	case reflect.Float64:
		size = value.Float()
	case reflect.Slice:
		size, verb, unit = float64(value.Len()), "hold", " items"
	default:
		return nil
	}
	switch {
	case p.min != nil && p.max != nil && (size < *p.min || size > *p.max):
		return Invalid(p.name, "must %s from %.10g to %.10g%s, not %.10g", verb, *p.min, *p.max, unit, size)
	case p.min != nil && size < *p.min:
		return Invalid(p.name, "must %s at least %.10g%s, not %.10g", verb, *p.min, unit, size)
	case p.max != nil && size > *p.max:
		return Invalid(p.name, "must %s at most %.10g%s, not %.10g", verb, *p.max, unit, size)
	}
	return nil
}

// Strings is an argument that is a list of strings, or one string by itself.
type Strings []string

// Schema implements Described.
func (Strings) Schema() Schema {
	return Schema{AnyOf: []Schema{{Type: "string"}, {Type: "array", Items: &Schema{Type: "string"}}}}
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Strings) UnmarshalJSON(raw []byte) error {
	var one string
	if json.Unmarshal(raw, &one) == nil {
		*s = Strings{one}
		return nil
	}
	if json.Unmarshal(raw, (*[]string)(s)) != nil {
		return errors.New("must be a string or a list of strings")
	}
	return nil
}

// Object is an argument that is any JSON object, kept as written so that the
// order of its keys survives.
type Object []byte

// Schema implements Described.
func (Object) Schema() Schema { return Schema{Type: "object"} }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Object) UnmarshalJSON(raw []byte) error {
	if len(raw) == 0 || raw[0] != '{' {
		return errors.New("must be a JSON object")
	}
	*o = slices.Clone(raw)
	return nil
}
