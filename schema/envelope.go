package schema

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// Source says where on the page a value came from.
type Source = evidence.Source

// An Envelope is extracted data with what is known about it.
type Envelope struct {
	Data      json.RawMessage   `json:"data"`      // keys are in the schema's order
	Complete  bool              `json:"complete"`  // validated, not empty and not truncated
	Validated bool              `json:"validated"` // Data passes the schema
	Missing   []string          `json:"missing"`   // JSON pointers of the properties not found
	Sources   map[string]Source `json:"sources"`   // by JSON pointer; an array has one entry
	Truncated bool              `json:"truncated"` // an array was cut to its maxItems, or only part of the page was read
	Context   string            `json:"context,omitempty"`
	Sampled   bool              `json:"sampled,omitempty"`
}

// Filled returns the names of the record's fields that have a value. For an
// array of records, they are those that any record has.
func (e Envelope) Filled() []string {
	var names []string
	for _, record := range gjson.ParseBytes(e.Data).Array() {
		record.ForEach(func(name, v gjson.Result) bool {
			if record.IsObject() && v.Type != gjson.Null && !slices.Contains(names, name.Str) {
				names = append(names, name.Str)
			}
			return true
		})
	}
	return names
}

// Check wraps and validates data that came from elsewhere, such as a client's model.
func (r *Reader) Check(data json.RawMessage) (Envelope, error) {
	if r.root == nil {
		return Envelope{}, &ArgError{"schema", "is needed to check data"}
	}
	v, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return Envelope{}, &ArgError{"data", "is not valid JSON: " + err.Error()}
	}
	return r.wrap(v, map[string]Source{}, false)
}

func (r *Reader) wrap(data any, sources map[string]Source, truncated bool) (Envelope, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := writeOrdered(&out, encoder, r.root, data); err != nil {
		return Envelope{}, err
	}
	e := Envelope{Data: out.Bytes(), Validated: r.root.Accepts(data), Missing: missing([]string{}, r.root, "", data), Sources: sources, Truncated: truncated}
	if r.css != nil { // CSS fields have no schema: each of them is required
		e.Validated = len(e.Missing) == 0
	}
	e.Complete = e.Validated && !isEmpty(data) && !truncated
	return e, nil
}

// writeOrdered writes v with each object's keys in the schema's order, then any others by name.
func writeOrdered(out *bytes.Buffer, encoder *json.Encoder, f *shape.Field, v any) error {
	item := f.ItemOrAny()
	switch v := v.(type) {
	case []any:
		out.WriteByte('[')
		for i, member := range v {
			if i > 0 {
				out.WriteByte(',')
			}
			if err := writeOrdered(out, encoder, item, member); err != nil {
				return err
			}
		}
		return out.WriteByte(']')
	case map[string]any:
		out.WriteByte('{')
		for i, child := range f.Members(v) {
			if i > 0 {
				out.WriteByte(',')
			}
			if err := writeOrdered(out, encoder, item, child.Name); err != nil {
				return err
			}
			out.WriteByte(':')
			if err := writeOrdered(out, encoder, child, v[child.Name]); err != nil {
				return err
			}
		}
		return out.WriteByte('}')
	}
	if err := encoder.Encode(v); err != nil {
		return err
	}
	out.Truncate(out.Len() - len("\n"))
	return nil
}

// missing appends the pointers of the properties of f that v lacks.
func missing(pointers []string, f *shape.Field, at string, v any) []string {
	switch v := v.(type) {
	case map[string]any:
		for _, child := range f.Fields {
			if member := v[child.Name]; member == nil {
				pointers = append(pointers, shape.Pointer(at, child.Name))
			} else if !child.IsScalar() {
				pointers = missing(pointers, child, shape.Pointer(at, child.Name), member)
			}
		}
	case []any:
		if f.Type == shape.Array && !f.Item.IsScalar() {
			for i, member := range v {
				pointers = missing(pointers, f.Item, at+"/"+strconv.Itoa(i), member)
			}
		}
	}
	return pointers
}

// isEmpty reports whether v holds no value at any depth.
func isEmpty(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return isEmpty(slices.Collect(maps.Values(v)))
	case []any:
		return !slices.ContainsFunc(v, func(member any) bool { return !isEmpty(member) })
	}
	return v == nil || v == ""
}
