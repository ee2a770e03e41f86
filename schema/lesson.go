package schema

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/learn"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// MaxExamples is how many labelled pages may be learnt from.
const MaxExamples = 5

// KindTaught is the kind of source whose values a learnt rule gave. Its At describes the rule.
const KindTaught = "example"

// An Example is a page together with its right values.
type Example struct {
	Doc  *dom.Document
	Data json.RawMessage
	// Pointed may be nil. It counts the elements of the Scoped page.
	Pointed Pointed
	// Peers are other pages of its kind. A rule that finds nothing on them is less likely to be chosen.
	Peers []*dom.Document
}

// Pointed says where a person pointed at an example's values.
type Pointed = learn.Pointed

// A Lesson is what examples taught about a site.
type Lesson struct {
	Rules  json.RawMessage `json:"rules"`  // to store, and to give to Taught
	Report json.RawMessage `json:"report"` // for people: what was learnt for each field
	// Warnings name each value that was not found on its example page.
	Warnings []string `json:"warnings,omitempty"`
}

// fieldReport is one member of a lesson's report, which is an object keyed by JSON pointer.
type fieldReport struct {
	Learnt  bool   `json:"learnt"`
	Rule    string `json:"rule,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// LearnContext works out where the examples' site keeps each value. Its errors are *ArgError, or ctx's.
func (r *Reader) LearnContext(ctx context.Context, examples []Example) (Lesson, error) {
	if r.root == nil || r.css != nil {
		return Lesson{}, &ArgError{"examples", "need a schema, which names and types their values"}
	}
	if len(examples) == 0 || len(examples) > MaxExamples {
		return Lesson{}, &ArgError{"examples", fmt.Sprintf("must hold 1 to %d pages, not %d", MaxExamples, len(examples))}
	}
	labelled := make([]learn.Example, len(examples))
	for i, e := range examples {
		if ctx.Err() != nil {
			return Lesson{}, ctx.Err()
		}
		var err error
		if labelled[i], err = r.label(ctx, e); err != nil {
			return Lesson{}, &ArgError{fmt.Sprintf("examples[%d]", i), err.Error()}
		}
	}
	rules, findings, err := learn.From(ctx, r.root, labelled)
	if err != nil {
		return Lesson{}, err
	}
	report, warnings := reportOn(findings)
	stored, err := marshal(rules)
	if err != nil {
		return Lesson{}, err
	}
	told, err := marshal(report)
	return Lesson{json.RawMessage(stored), json.RawMessage(told), warnings}, err
}

func (r *Reader) label(ctx context.Context, e Example) (learn.Example, error) {
	data, err := jsonschema.UnmarshalJSON(bytes.NewReader(given(e.Data)))
	if err != nil {
		return learn.Example{}, fmt.Errorf("needs data, the page's right values as JSON: %w", err)
	}
	if err := checkExample(r.root, "data", data); err != nil {
		return learn.Example{}, err
	}
	doc, err := r.Scoped(e.Doc)
	if err != nil {
		return learn.Example{}, err
	}
	x := r.newExtraction(doc, evidence.Knowledge{})
	x.stop = ctx.Done()
	example := learn.Example{Doc: doc, Data: data, Inferred: x.root(r.root), Pointed: e.Pointed}
	for _, peer := range e.Peers {
		if scoped, err := r.Scoped(peer); err == nil { // a page that lacks the selected part says nothing
			example.Peers = append(example.Peers, scoped)
		}
	}
	return example, nil
}

// checkExample refuses values that the schema has no place for. An example may leave any out.
func checkExample(f *shape.Field, at string, v any) error {
	object, isObject := v.(map[string]any)
	list, isList := v.([]any)
	switch {
	case v == nil || v == "" || f.Type == shape.Any || isObject && f.Type == shape.Object && len(f.Fields) == 0:
	case isObject && f.Type == shape.Object:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			i := slices.IndexFunc(f.Fields, func(child *shape.Field) bool { return child.Name == name })
			if i < 0 {
				return fmt.Errorf("has %s, which is not in the schema", shape.Pointer(at, name))
			}
			if err := checkExample(f.Fields[i], shape.Pointer(at, name), object[name]); err != nil {
				return err
			}
		}
	case isList && f.Type == shape.Array:
		for i, member := range list {
			if err := checkExample(f.Item, fmt.Sprintf("%s/%d", at, i), member); err != nil {
				return err
			}
		}
	case !f.Accepts(v):
		return fmt.Errorf("has a value at %s that the schema does not allow there; check its type and format", at)
	}
	return nil
}

// FitExample returns an example's values, which were given for another schema, without those that this one has no place
// for. The report on the examples then names the fields that none gives. It is nil if the whole has no place.
func (r *Reader) FitExample(data json.RawMessage) json.RawMessage {
	v, err := jsonschema.UnmarshalJSON(bytes.NewReader(given(data)))
	if v = fitExample(r.root, v); err != nil || v == nil {
		return nil
	}
	fitted, _ := marshal(v) // it came from JSON
	return json.RawMessage(fitted)
}

func fitExample(f *shape.Field, v any) any {
	if checkExample(f, "", v) == nil {
		return v
	}
	if object, isObject := v.(map[string]any); isObject && f.Type == shape.Object {
		fitted := map[string]any{}
		for _, child := range f.Fields {
			if value := fitExample(child, object[child.Name]); value != nil {
				fitted[child.Name] = value
			}
		}
		return fitted
	}
	if list, isList := v.([]any); isList && f.IsRecords() {
		for i, record := range list {
			list[i] = fitExample(f.Item, record)
		}
		return list
	}
	return nil
}

func reportOn(findings []learn.Finding) (report map[string]fieldReport, warnings []string) {
	report = map[string]fieldReport{}
	for _, f := range findings {
		entry := fieldReport{Learnt: f.Rule != "" || f.Inferred, Rule: f.Rule}
		switch {
		case !f.Given:
			entry.Problem = "no example gives a value, so it is looked for as without examples"
		case len(f.Absent) > 0:
			entry.Problem = fmt.Sprintf("the value was not found on its example page: examples%v", f.Absent)
		case !entry.Learnt:
			entry.Problem = "no one rule fits the examples"
		case f.Inexact:
			entry.Problem = "the best rule gives the examples back only in part"
		case f.Rule == "":
			entry.Rule = "found as without examples"
		}
		if f.Given && entry.Problem != "" {
			warnings = append(warnings, f.Pointer+": "+entry.Problem)
		}
		report[f.Pointer] = entry
	}
	return report, warnings
}

// Taught returns a reader that applies a lesson's rules before any other evidence.
func (r *Reader) Taught(rules json.RawMessage) (*Reader, error) {
	parsed, err := learn.Parse(rules)
	if err != nil {
		return nil, err
	}
	taught := *r
	taught.rules = parsed
	return &taught, nil
}

// recall applies the learnt rules for a field. If settled is false, other evidence may still fill it.
func (x *extraction) recall(f *shape.Field, at string) (v any, settled bool) {
	if x.taught == nil {
		return nil, false
	}
	answer := x.taught.Find(f, at)
	if answer.Value == nil {
		return nil, answer.Settled
	}
	return x.keep(f, at, evidence.Answer{Value: answer.Value, Source: Source{Kind: KindTaught, At: answer.Rule}, Signs: answer.Signs.With("sure.taught")}), true
}

// TaughtPlaces gives, for a Scoped page, the elements at which a source of KindTaught reads its field.
func (r *Reader) TaughtPlaces(doc *dom.Document) func(f *shape.Field, pointer, rule string) []*html.Node {
	if r.rules == nil {
		return func(*shape.Field, string, string) []*html.Node { return nil }
	}
	return r.rules.Read(doc).Places
}
