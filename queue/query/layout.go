package query

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// The types of a column are those of JSON Schema. A column with none takes any value.
const (
	TypeString  = "string"
	TypeNumber  = "number"
	TypeInteger = "integer"
	TypeBoolean = "boolean"
	TypeArray   = "array"
	// TypeObject is an object whose properties the schema does not name. Each that is found becomes a column.
	TypeObject = "object"
)

// itemPointer begins the place of a value within an item of the list of records.
const itemPointer = "*"

// Column is one field of a job's records.
type Column struct {
	Name string
	Type string
	// Items is the type of an array's items.
	Items string
	// At is the value's JSON pointer in the data or, after a "*", in an item of the list of records.
	At string
}

// Layout is what a job's arguments say of its records. With the zero Layout, the rows alone decide.
type Layout struct {
	// Format is that of the job's rows, and Formats are the others that it asked for.
	Format  string
	Formats []string
	// List names the property whose items are the records, if there is one.
	List    string
	Columns []Column
}

// LayoutOf lays out the records of a job that has these options and further formats. each is as in Query, and is an
// error unless the schema has such a list.
func LayoutOf(options schema.Options, formats []string, each string) (Layout, error) {
	reader, err := schema.Compile(schema.Options{Format: options.Format, Schema: options.Schema, Fields: options.Fields, Items: options.Items})
	if err != nil {
		return Layout{}, err
	}
	l := Layout{Format: reader.Format(), Formats: formats}
	root := reader.Shape()
	var fields []leaf
	switch {
	case root == nil && each != "":
		return Layout{}, &schema.ArgError{Arg: "each", Problem: "needs a job with a schema or fields"}
	case root == nil:
		l.Columns = []Column{{Name: titleField, Type: TypeString}, {Name: textField, Type: TypeString}}
		return l, nil
	case root.Type == shape.Array:
		fields = itemLeaves(root.Item, options.Fields)
	default:
		fields = shapeLeaves(nil, "", "", root, options.Fields)
		at, err := recordList(fields, each)
		if err != nil {
			return Layout{}, err
		}
		if at >= 0 {
			l.List = fields[at].Name
			fields = slices.Concat(itemLeaves(fields[at].item, nil), fields[:at], fields[at+1:])
		}
	}
	taken := l.reserved()
	for _, field := range fields {
		field.Name = freeName(field.Name, taken)
		l.Columns = append(l.Columns, field.Column)
	}
	return l, nil
}

// reserved returns the names that no field of the data may have.
func (l Layout) reserved() map[string]bool {
	taken := map[string]bool{}
	for _, column := range slices.Concat(l.formatColumns(), pageColumns()) {
		taken[column.Name] = true
	}
	return taken
}

func (l Layout) formatColumns() []Column {
	var columns []Column
	for _, format := range l.Formats {
		if column := (Column{Name: formatPrefix + strings.ToLower(format)}); !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// A leaf is a column, with the shape of its items if it is an array.
type leaf struct {
	Column
	item *shape.Field
}

func shapeLeaves(found []leaf, name, at string, f *shape.Field, cssFields json.RawMessage) []leaf {
	if len(f.Fields) == 0 {
		l := leaf{Column{Name: name, Type: typeName(f), At: at}, f.Item}
		if f.Type == shape.Array {
			l.Items = typeName(f.Item)
		}
		return append(found, l)
	}
	var selectors map[string]json.RawMessage
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(cssFields), "\ufeff")), &selectors) // a job with a schema has none
	for _, child := range f.Fields {
		typed := child
		if selector, ok := selectors[child.Name]; ok {
			typed = cssShape(selector)
		}
		found = shapeLeaves(found, dotted(name, child.Name), shape.Pointer(at, child.Name), typed, nil)
	}
	return found
}

func cssShape(selector json.RawMessage) *shape.Field {
	var options struct{ All bool }
	text := &shape.Field{Type: shape.String}
	if json.Unmarshal(selector, &options) == nil && options.All {
		return &shape.Field{Type: shape.Array, Item: text}
	}
	return text
}

func itemLeaves(item *shape.Field, cssFields json.RawMessage) []leaf {
	if item.Type == shape.Object {
		return shapeLeaves(nil, "", itemPointer, item, cssFields)
	}
	return shapeLeaves(nil, valueField, itemPointer, item, nil)
}

func typeName(f *shape.Field) string {
	return map[shape.Type]string{
		shape.String: TypeString, shape.Number: TypeNumber, shape.Integer: TypeInteger,
		shape.Boolean: TypeBoolean, shape.Array: TypeArray, shape.Object: TypeObject,
	}[f.Type]
}

// recordList returns the index of the list that each names, or else of a wrapper's list, or -1.
func recordList(fields []leaf, each string) (int, error) {
	var lists []string
	var ofObjects []int
	for i, field := range fields {
		if field.Type != TypeArray {
			continue
		}
		if each != "" && field.Name == each {
			return i, nil
		}
		if lists = append(lists, field.Name); field.Items == TypeObject {
			ofObjects = append(ofObjects, i)
		}
	}
	switch {
	case each != "":
		return -1, &schema.ArgError{Arg: "each", Problem: "must name a list of the job's data, and those are: " + cmp.Or(strings.Join(lists, ", "), "none")}
	case len(ofObjects) == 1 && len(fields) <= 2 && !slices.ContainsFunc(fields, func(f leaf) bool { return f.Type == TypeObject }):
		return ofObjects[0], nil
	}
	return -1, nil
}
