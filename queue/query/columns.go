package query

import (
	"slices"
	"strings"
)

// The fields that say something of a record's page. All but URLField are there only where they apply.
const (
	URLField        = "_url"
	FinalURLField   = "_final_url"
	ErrorField      = "_error"
	IncompleteField = "_incomplete"
	changeField     = "_change"
	warningsField   = "_warnings"
)

const (
	// titleField and textField are those of a page that was read with no schema.
	titleField, textField = "title", "text"
	// valueField holds a list's item that is no object.
	valueField = "value"
	// formatPrefix begins the name of the field that holds one of a row's further formats.
	formatPrefix = "formats."
)

// pageColumns come last, in this order.
func pageColumns() []Column {
	return []Column{
		{Name: changeField, Type: TypeString}, {Name: URLField, Type: TypeString}, {Name: FinalURLField, Type: TypeString},
		{Name: warningsField, Type: TypeString}, {Name: ErrorField, Type: TypeString}, {Name: IncompleteField, Type: TypeBoolean},
	}
}

// OfPage reports whether the column tells of the page, and so holds none of its data.
func (c Column) OfPage() bool { return slices.Contains(pageColumns(), c) }

func withoutPageFields(record Record) Record {
	ofPage := Names(pageColumns())
	return slices.DeleteFunc(slices.Clone(record), func(field Field) bool { return slices.Contains(ofPage, field.Name) })
}

// Names returns the names of columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// columnSet collects the field names of records. The record with the most fields sets their order, so that it follows
// the schema even if the first page lacks a field.
type columnSet struct {
	names []string
	// filled holds every name, and whether it had a value other than null.
	filled map[string]bool
	// most is the size of the fullest record, whose names come first.
	most int
}

func (c *columnSet) add(record Record) {
	if c.filled == nil {
		c.filled = map[string]bool{}
	}
	for _, field := range record {
		filled, seen := c.filled[field.Name]
		if !seen {
			c.names = append(c.names, strings.Clone(field.Name))
		}
		if !filled {
			c.filled[strings.Clone(field.Name)] = string(field.Value) != "null"
		}
	}
	if len(record) > c.most {
		c.most = len(record)
		place := map[string]int{}
		for i, field := range record {
			place[field.Name] = i - len(record) // negative, so it sorts before all other names, which have zero
		}
		slices.SortStableFunc(c.names, func(a, b string) int { return place[a] - place[b] })
	}
}

// arrange returns the declared columns, then the other fields that were seen, then formats, then those of the page. The
// properties found in an object take that object's place.
func (c *columnSet) arrange(declared, formats []Column) []Column {
	placed := map[string]bool{}
	for _, column := range slices.Concat(declared, formats, pageColumns()) {
		placed[column.Name] = true
	}
	var columns []Column
	place := func(belongs func(name string) bool, as Column) (any bool) {
		for _, name := range c.names {
			if !placed[name] && belongs(name) {
				as.Name, placed[name], any = name, true, true
				columns = append(columns, as)
			}
		}
		return any
	}
	for _, column := range declared {
		inside := func(name string) bool { return column.Name == "" || within(name, column.Name) }
		if column.Type != TypeObject || !place(inside, Column{}) && column.Name != "" {
			columns = append(columns, column)
		}
	}
	place(func(name string) bool { // an object that was null needs no column beside those of its properties
		return c.filled[name] || !slices.ContainsFunc(declared, func(column Column) bool { return within(column.Name, name) })
	}, Column{})
	columns = append(columns, formats...)
	for _, column := range pageColumns() {
		if _, seen := c.filled[column.Name]; seen || column.Name == URLField {
			columns = append(columns, column)
		}
	}
	return columns
}

// selected returns the columns that the names in wanted stand for, then those of the page. A refresh's change is the
// only one of those that has to be asked for.
func selected(columns []Column, wanted []string) []Column {
	if len(wanted) == 0 {
		return columns
	}
	var chosen []Column
	taken := map[string]bool{}
	take := func(column Column) {
		if !taken[column.Name] {
			chosen, taken[column.Name] = append(chosen, column), true
		}
	}
	for _, name := range wanted {
		found := false
		for _, column := range columns {
			if within(column.Name, name) {
				take(column)
				found = true
			}
		}
		if !found {
			take(Column{Name: name})
		}
	}
	for _, column := range columns {
		if column.OfPage() && column.Name != changeField {
			take(column)
		}
	}
	return chosen
}
