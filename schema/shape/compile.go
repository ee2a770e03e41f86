package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/pattern"
)

// Limits on a schema. Generated schemas of large models stay well below them.
const (
	maxBytes     = 256 << 10
	maxJSONDepth = 64   // levels of JSON nesting
	maxFields    = 2000 // fields, once references are expanded
	maxParts     = 1000 // subschemas that apply to one value; bounds the time to validate it
)

// location is the schema's own address. It is not a file URL, so no relative
// reference can reach the disk.
const location = "mem:///schema.json"

// Compile checks a JSON Schema and returns its root, an object or an array.
// An error is a sentence for the schema's author.
func Compile(raw []byte) (*Field, error) {
	if len(raw) > maxBytes {
		return nil, fmt.Errorf("is %d bytes, and the limit is %d; keep only the fields to extract", len(raw), maxBytes)
	}
	var syntax json.RawMessage
	if err := json.Unmarshal(raw, &syntax); err != nil {
		return nil, fmt.Errorf("is not valid JSON: %w", err)
	}
	source := gjson.ParseBytes(raw)
	if !source.IsObject() {
		return nil, errors.New(`must be a JSON Schema object, such as {"type":"object","properties":{"title":{"type":"string"}}}`)
	}
	b := &builder{written: map[string]gjson.Result{}, open: map[*jsonschema.Schema]bool{}}
	if err := b.index("", source, 0); err != nil {
		return nil, err
	}
	compiled, err := compileValidator(raw)
	if err != nil {
		return nil, err
	}
	root, err := b.field("", compiled)
	if err != nil {
		return nil, err
	}
	if root.Type != Array && (root.Type != Object || len(root.Fields) == 0 && root.Item == nil) {
		return nil, errors.New(`names no field to extract; give an object with "properties", or an array with "items"`)
	}
	settleTerms(root, nil)
	return root, nil
}

func compileValidator(raw []byte) (*jsonschema.Schema, error) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, fmt.Errorf("is not valid JSON: %w", err)
	}
	c := jsonschema.NewCompiler()
	c.UseLoader(jsonschema.SchemeURLLoader{})
	c.AssertFormat()
	patterns := patterns{compiled: map[string]jsonschema.Regexp{}}
	c.UseRegexpEngine(patterns.compile)
	defer patterns.close()
	if err := c.AddResource(location, doc); err != nil {
		return nil, explain(err)
	}
	compiled, err := c.Compile(location)
	if patterns.spent {
		return nil, fmt.Errorf("cannot be used: %w", pattern.ErrTooLarge)
	}
	if err != nil {
		return nil, explain(err)
	}
	return compiled, nil
}

// explain rewords the validator's error on one line, without our internal address.
func explain(err error) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf(`refers to %q, but a $ref or $schema cannot load a file or URL; put the definition under "$defs"`,
			strings.TrimPrefix(load.URL, "mem:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			for len(cause.Causes) > 0 {
				cause = cause.Causes[0]
			}
			err = cause
		}
	}
	message := strings.Join(strings.Fields(strings.ReplaceAll(err.Error(), location, "")), " ")
	if strings.Contains(message, "regex") {
		message += " (patterns use RE2 syntax, with no backreference, and no lookaround but lookaheads straight after a leading ^)"
	}
	return errors.New("is not a valid JSON Schema: " + message)
}

// index records each object of the schema as written, by JSON pointer. The
// validator keeps neither the order of properties nor unknown formats.
func (b *builder) index(pointer string, node gjson.Result, depth int) (err error) {
	if depth > maxJSONDepth {
		return fmt.Errorf("is nested more than %d levels deep; flatten it", maxJSONDepth)
	}
	b.written[pointer] = node
	node.ForEach(func(key, child gjson.Result) bool {
		if child.Type == gjson.JSON {
			err = b.index(Pointer(pointer, key.String()), child, depth+1)
		}
		return err == nil
	})
	return err
}

// source returns a compiled schema as its author wrote it.
func (b *builder) source(s *jsonschema.Schema) gjson.Result {
	fragment, ours := strings.CutPrefix(s.Location, location+"#")
	pointer, err := url.PathUnescape(fragment)
	if !ours || err != nil {
		return gjson.Result{}
	}
	return b.written[pointer]
}
