// Package shape compiles a JSON Schema into the tree of fields that extraction
// fills. It reads no file and no URL, and refuses schemas that are too large.
package shape

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// Type is the JSON type that a field is filled with.
type Type int

// A field that allows several types takes the first that its schema names.
const (
	Any Type = iota // the schema names no type; filled as a string
	String
	Number
	Integer
	Boolean
	Object
	Array
	Never // cannot be filled: null alone, false, or a recursive reference
)

// A Field is one place in the data, with references and unions resolved.
// It is read-only and safe for concurrent use.
//
// Values are JSON-shaped: string, json.Number, bool, []any and map[string]any.
type Field struct {
	Name     string // an array's Item has the array's name
	Type     Type
	OrString bool // a number or boolean that may also be given as text
	Format   string
	Enum     []any
	Required bool
	MaxItems int      // 0 means no bound
	Fields   []*Field // of an Object, in the schema's order
	Leaves   []*Field // of an Object: its Fields, with those of inner objects in their place
	Item     *Field   // of an Array; of an Object without Fields, its values

	// Term is the field's meaning within its own object.
	Term *vocab.Term
	// PageTerm is its meaning on the page at large: "name" under "author" is the author.
	PageTerm *vocab.Term
	// Fallback is a second meaning, for a page that has no value for the first. It may be nil.
	Fallback *vocab.Term

	schema *jsonschema.Schema // nil when the schema says nothing
}

// Accepts reports whether v passes the field's part of the schema.
func (f *Field) Accepts(v any) bool { return f.schema == nil || f.schema.Validate(v) == nil }

// Record returns the shape of an object with the named fields, or of an array
// of such objects. It has no schema, and so accepts any value.
func Record(names []string, repeated bool) *Field {
	record := &Field{Type: Object}
	for _, name := range names {
		record.Fields = append(record.Fields, &Field{Name: name})
	}
	if repeated {
		return &Field{Type: Array, Item: record}
	}
	return record
}

// IsRecords reports whether the field is an array of objects.
func (f *Field) IsRecords() bool { return f.Type == Array && f.Item.Type == Object }

// IsScalar reports whether the field holds a single string, number or boolean.
func (f *Field) IsScalar() bool { return f.Type <= Boolean }

// Pointer appends a property name to a JSON pointer.
func Pointer(parent, name string) string {
	if strings.ContainsAny(name, "~/") {
		name = strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
	}
	return parent + "/" + name
}

// Concept returns a field that stands for a concept of package vocab, for a value that another is derived from.
func Concept(id string, t Type) *Field {
	term := vocab.NewTerm("").As(id)
	return &Field{Type: t, Term: term, PageTerm: term}
}

// IsPlain reports whether the field is a scalar or an array of scalars.
func (f *Field) IsPlain() bool { return f.IsScalar() || f.Type == Array && f.Item.IsScalar() }

// Answered yields the fields that each get one answer and one source, by JSON pointer and in the schema's order. Those
// are all but the objects with named properties, and what lies within arrays.
func (f *Field) Answered() iter.Seq2[string, *Field] {
	return func(yield func(string, *Field) bool) { f.eachAnswered("", yield) }
}

func (f *Field) eachAnswered(at string, yield func(string, *Field) bool) bool {
	if len(f.Fields) == 0 {
		return yield(at, f)
	}
	return !slices.ContainsFunc(f.Fields, func(child *Field) bool { return !child.eachAnswered(Pointer(at, child.Name), yield) })
}

// ItemOrAny returns Item, or a field that takes any value.
func (f *Field) ItemOrAny() *Field {
	if f.Item == nil {
		return &Field{}
	}
	return f.Item
}

// Members returns a field for each key of object: the known ones in the schema's order, and then the others by name.
func (f *Field) Members(object map[string]any) []*Field {
	fields := slices.DeleteFunc(slices.Clone(f.Fields), func(known *Field) bool { _, ok := object[known.Name]; return !ok })
	if len(fields) == len(object) {
		return fields
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.ContainsFunc(f.Fields, func(known *Field) bool { return known.Name == name }) {
			extra := *f.ItemOrAny()
			extra.Name = name
			fields = append(fields, &extra)
		}
	}
	return fields
}
