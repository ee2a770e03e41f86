package learn

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Reading is the application of rules to one page. It serves one goroutine.
type Reading struct {
	rules    *Rules
	page     scope
	sameKind bool // the page has the same layout as the examples
}

// An Answer is what rules say of one field on one page.
type Answer struct {
	Value any    // nil when they found none
	Rule  string // the one that gave the value
	// Settled is false when the value may still be looked for without rules.
	Settled bool
	// Signs describe the rule, for the value's confidence.
	Signs weigh.Features
}

// Read prepares to apply the rules to doc.
func (r *Rules) Read(doc *dom.Document) *Reading {
	p := newPage(doc, func() bool { return false })
	return &Reading{rules: r, page: p.whole(), sameKind: p.hasMost(r.Landmarks)}
}

// Find applies the rules for f, the field at a JSON pointer.
func (r *Reading) Find(f *shape.Field, pointer string) Answer {
	learnt := r.rules.Fields[pointer]
	if learnt == nil {
		return Answer{}
	}
	v, rule := r.page.fill(f, learnt, r.sameKind)
	signs := weigh.Of().If(!r.sameKind, "sure.other-kind").If(learnt.Inferred, "sure.inferred").If(learnt.Inexact, "sure.inexact").
		If(len(learnt.Rules) > 1 && rule != learnt.Rules[0].String(), "sure.fallback")
	return Answer{v, rule, v != nil || !r.sameKind || !learnt.Inferred, signs}
}

// Places returns the elements that one of a field's rules matches, or a list's first record. Embedded data has none.
func (r *Reading) Places(f *shape.Field, pointer, rule string) (nodes []*html.Node) {
	learnt := r.rules.Fields[pointer]
	if learnt == nil {
		return nil
	}
	if learnt.Items != nil {
		if _, first := r.page.fillRecords(f, learnt, 1); len(first) > 0 && first[0].root != nil {
			return []*html.Node{first[0].root}
		}
	}
	if i := slices.IndexFunc(learnt.Rules, func(other Rule) bool { return other.String() == rule && other.JSON == "" }); i >= 0 {
		for at := range r.page.placed(&learnt.Rules[i].Place) {
			if at.texts.from < at.texts.to && learnt.Rules[i].Attribute == "" {
				at.node, _ = r.page.around(at.texts, at.texts.from)
			}
			nodes = append(nodes, at.node)
		}
	}
	return nodes
}

// fill returns the value that the first applicable rule gives, or nil.
func (s scope) fill(f *shape.Field, learnt *Field, sameKind bool) (v any, rule string) {
	if learnt.Items != nil {
		if !f.IsRecords() || !sameKind && !learnt.Items.Named {
			return nil, ""
		}
		if records, _ := s.fillRecords(f, learnt, everyText); len(records) > 0 {
			return records, learnt.Items.String()
		}
		return nil, ""
	}
	for i := range learnt.Rules {
		if r := &learnt.Rules[i]; sameKind || r.Named {
			if found := s.convert(f, r, s.find(&r.Place, everyText)); found != nil && (v == nil || completes(found, v)) {
				v, rule = found, r.String()
			}
			if _, short := shortened(v); v != nil && !short {
				break
			}
		}
	}
	return v, rule
}

// shortened returns the start of a text that a page has cut off with an ellipsis.
func shortened(v any) (string, bool) {
	text, _ := v.(string)
	start := strings.TrimRight(text, ".… ")
	return start, strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
}

func completes(whole, short any) bool {
	start, _ := shortened(short)
	text, _ := whole.(string)
	return strings.HasPrefix(text, start) && len(text) > len(start)+len("...")
}

// fillRecords reads up to limit records, each with its scope. It leaves out headers, adverts and dividers.
func (s scope) fillRecords(f *shape.Field, learnt *Field, limit int) (records []any, scopes []scope) {
	for scope := range s.records(learnt.Items) {
		record, filled := scope.fillObject(f.Item, "", learnt.Fields)
		if record[learnt.Key] != nil || filled > 1 || learnt.Key == "" && filled > 0 && 2*filled >= len(learnt.Fields) {
			records, scopes = append(records, record), append(scopes, scope)
		}
		if len(records) == limit || s.stopped() {
			break
		}
	}
	return records, scopes
}

func (s scope) fillObject(f *shape.Field, at string, learnt map[string]*Field) (object map[string]any, filled int) {
	object = map[string]any{}
	for _, child := range f.Fields {
		pointer := shape.Pointer(at, child.Name)
		if rules := learnt[pointer]; rules != nil {
			if v, _ := s.fill(child, rules, true); v != nil {
				object[child.Name] = v
				filled++
			}
		} else if inner, n := s.fillObject(child, pointer, learnt); n > 0 {
			object[child.Name] = inner
			filled += n
		}
	}
	return object, filled
}

// convert turns the texts that a rule found into f's value. If f takes one value and the texts
// disagree, the rule does not apply.
func (s scope) convert(f *shape.Field, r *Rule, texts []string) any {
	switch values, disagree := s.valuesOf(f, r, texts); {
	case disagree || len(values) == 0:
		return nil
	case f.IsScalar():
		return values[0]
	default:
		return values
	}
}

func (s scope) valuesOf(f *shape.Field, r *Rule, texts []string) (values []any, disagree bool) {
	item := itemOf(f)
	for _, text := range texts {
		if s.stopped() {
			break
		}
		text, ok := r.apply(text)
		if !ok {
			continue
		}
		for _, part := range split(text, r.Split) {
			if v, ok := s.convertText(item, r, strings.TrimSpace(part)); ok {
				values = append(values, v)
			}
		}
		if f.IsScalar() && len(values) > 1 && values[len(values)-1] != values[0] {
			return nil, true
		}
	}
	return values, false
}

// itemOf returns the field of each of f's plain values.
func itemOf(f *shape.Field) *shape.Field {
	if f.Type == shape.Array {
		return f.Item
	}
	return f
}

func split(text, separator string) []string {
	if separator == "" {
		return []string{text}
	}
	if separator == commasAndLastAnd {
		if i := strings.LastIndex(text, " and "); i > strings.LastIndex(text, ",") {
			text = text[:i] + "," + text[i+len(" and"):]
		}
		separator = ","
	}
	return slices.DeleteFunc(strings.Split(text, separator), isFiller)
}

func (s scope) convertText(f *shape.Field, r *Rule, text string) (any, bool) {
	values := s.values
	if r.JSON != "" || r.Attribute == "content" {
		values = values.Machine()
	}
	ok := !isFiller(text)
	switch r.As {
	case asTyped:
		return values.Read(f, text)
	case asDate:
		text, ok = values.Day(f.Term, text)
	case asURL:
		text, ok = s.doc.Resolve(text)
		ok = ok && dom.IsAddress(text)
	}
	return text, ok && f.Accepts(text)
}
