// Package learn works out from labelled pages where a site keeps each value, and applies that to the site's other
// pages. It proposes many rules for each value, tries them all on every example, and keeps the correct ones that
// are least likely to break.
package learn

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// version is the format version of stored rules. A release reads every version up to its own.
const version = 2

// Rules are what examples taught. They are read-only and safe for concurrent use.
type Rules struct {
	Version int `json:"version"`
	// Landmarks are elements and labels that stand near the values. A page without them is of another kind.
	Landmarks []string          `json:"landmarks,omitempty"`
	Fields    map[string]*Field `json:"fields"` // by JSON pointer
}

// A Field holds the rules for one value, one list of values, or one list of records.
type Field struct {
	Rules []Rule `json:"rules,omitempty"` // the first that applies gives the value
	// Inferred is true when extraction without rules was right on every example, and so may stand in for them.
	Inferred bool `json:"inferred,omitempty"`
	// Inexact is true when the rules give an example's value back only in part.
	Inexact bool `json:"inexact,omitempty"`

	Items  *Items            `json:"items,omitempty"`
	Fields map[string]*Field `json:"fields,omitempty"` // by JSON pointer within a record
	// Key names the field that makes a record by itself. Otherwise a record needs two fields, or without a Key half of them.
	Key string `json:"key,omitempty"`
}

// A Rule finds texts on a page, or in a record, and makes a value of them.
type Rule struct {
	Place
	Cut
	As    string `json:"as,omitempty"`    // one of the conversions; empty keeps the text as written
	Split string `json:"split,omitempty"` // the separator that splits one text into a list
	// Named is true when the page itself names the value, so that the rule holds on pages of any kind.
	Named bool `json:"named,omitempty"`
}

// A Place says where texts are. One of its first five fields is the anchor; with none, the text is that of its Home.
type Place struct {
	Label  string `json:"label,omitempty"`  // a text of its own, beside the value
	Phrase string `json:"phrase,omitempty"` // words in the same text as the value
	Column string `json:"column,omitempty"` // the header above the value
	CSS    string `json:"css,omitempty"`
	JSON   string `json:"json,omitempty"` // a GJSON path in the embedded data called Script

	Home
	Script    string `json:"script,omitempty"`
	Onward    string `json:"onward,omitempty"` // the value starts at or after the selected element, and may pass its end
	Join      bool   `json:"join,omitempty"`   // all matches make one text
	Skip      int    `json:"skip,omitempty"`   // texts between the anchor and the value; -1 is the text before a label
	Reach     int    `json:"reach,omitempty"`  // how many levels up the label and its value may share an ancestor
	Extent    string `json:"extent,omitempty"` // one of the extents
	Each      string `json:"each,omitempty"`   // the tag of a list's items within the extent
	Attribute string `json:"attribute,omitempty"`
	Lines     bool   `json:"lines,omitempty"` // keep line breaks
	Nth       int    `json:"nth,omitempty"`   // which match, from 1, or -1 for the last; 0 demands that all matches agree
	Aside     bool   `json:"aside,omitempty"` // the value may be in a menu, a side bar or crossed out

	matcher *matcher
}

// How far a value extends from its first text. The default is the anchor's element or, after a label, the next element.
const (
	oneText    = "text"
	oneLine    = "line"
	oneRun     = "run"     // up to the next label or heading, within the element that holds the label
	oneBlock   = "block"   // a line, whatever labels it has
	onePassage = "passage" // up to the next heading
)

// Where a value starts that runs onward.
const (
	atElement    = "at"
	afterElement = "after"
)

// Conversions.
const (
	asTyped = "typed" // by the field's type and format
	asDate  = "date"  // to YYYY-MM-DD
	asURL   = "url"
)

// Items says where the records of a list are.
type Items struct {
	CSS string `json:"css,omitempty"`
	// Span is how many following siblings a record may include. A record ends at the next match, unless Fixed.
	Span  int  `json:"span,omitempty"`
	Fixed bool `json:"fixed,omitempty"`
	// Section makes a record of a heading or a term, with all that it heads.
	Section bool `json:"section,omitempty"`
	// Nested lets a record begin inside another, as a reply does.
	Nested bool `json:"nested,omitempty"`
	// Label and Reach, as for a Place, confine the records to the element after a label.
	Label string `json:"label,omitempty"`
	Reach int    `json:"reach,omitempty"`
	Home
	Named bool `json:"named,omitempty"` // as for a Rule
	// A record has the trait Has, and none of those in Lacks, which spaces part. See traits.
	Has   string `json:"has,omitempty"`
	Lacks string `json:"lacks,omitempty"`

	Script string `json:"script,omitempty"`
	JSON   string `json:"json,omitempty"`

	matcher *matcher
}

// Parse reads stored rules.
func Parse(stored []byte) (*Rules, error) {
	var r Rules
	if err := json.Unmarshal(stored, &r); err != nil {
		return nil, fmt.Errorf("the learnt rules are damaged: %w", err)
	}
	if r.Version < 1 || r.Version > version {
		return nil, fmt.Errorf("the learnt rules have version %d, and this release reads up to %d", r.Version, version)
	}
	if err := compile(r.Fields); err != nil {
		return nil, fmt.Errorf("the learnt rules are damaged: %w", err)
	}
	return &r, nil
}

func compile(fields map[string]*Field) (err error) {
	for pointer, f := range fields {
		if f == nil {
			return fmt.Errorf("%q has none", pointer)
		}
		for i := range f.Rules {
			if f.Rules[i].matcher, err = parseCSS(f.Rules[i].CSS); err != nil {
				return err
			}
		}
		if f.Items != nil {
			if f.Items.matcher, err = parseCSS(f.Items.CSS); err != nil {
				return err
			}
		}
		if err := compile(f.Fields); err != nil {
			return err
		}
	}
	return nil
}

// String describes the rule for people.
func (r Rule) String() string {
	var words []string
	switch {
	case r.Label != "":
		words = append(words, "label "+strconv.Quote(r.Label))
	case r.Column != "":
		words = append(words, "column "+strconv.Quote(r.Column))
	case r.Phrase != "", r.CSS == "" && r.JSON == "":
		words = append(words, "text")
	case r.CSS != "":
		words = append(words, r.CSS)
	default:
		words = append(words, strings.TrimSpace(r.Script+" "+r.JSON))
	}
	if r.Onward == afterElement {
		words = append([]string{"text after"}, words...)
	}
	if r.Nth != 0 {
		words = append(words, "match "+strconv.Itoa(r.Nth))
	}
	if r.Attribute != "" {
		words = append(words, "@"+r.Attribute)
	}
	if r.After != "" {
		words = append(words, "after "+strconv.Quote(r.After))
	}
	if r.Until != "" {
		words = append(words, "until "+strconv.Quote(r.Until))
	}
	return strings.Join(words, " ") + r.suffix()
}

func (h Home) suffix() string {
	if h.Under == "" {
		return ""
	}
	return " under " + strconv.Quote(h.Under)
}

// String describes the records' place for people.
func (i *Items) String() string {
	if i.Label != "" {
		return i.CSS + " after label " + strconv.Quote(i.Label)
	}
	return strings.TrimSpace(i.CSS+i.Script+" "+i.JSON) + i.suffix()
}
