package learn

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// An Example is a page with its right values, and with those that extraction finds without rules.
type Example struct {
	Doc            *dom.Document
	Data, Inferred any
	Pointed        Pointed
	// Peers are other pages of its kind, whose values are not known.
	Peers []*dom.Document
}

// A Finding says what was learnt for one field.
type Finding struct {
	Pointer string // with "*" for any record of a list
	Rule    string // the best one; empty when there is none
	Given   bool   // some example has a value for the field
	Absent  []int  // the examples whose value is not on their page
	Inexact bool   // the rules give an example's value back only in part
	// Inferred is true when extraction without rules is right on every example.
	Inferred bool
}

// From learns rules for the fields of root. Findings are in the schema's order. The only error is ctx's.
func From(ctx context.Context, root *shape.Field, examples []Example) (*Rules, []Finding, error) {
	l := learner{marks: map[string]bool{}}
	var pages []*page
	var samples []sample
	var inferred []any
	for i, e := range examples {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		pages = append(pages, newPage(e.Doc, func() bool { return ctx.Err() != nil }))
		pages[i].pointed = e.Pointed.byField(root, "", map[*shape.Field][]int{})
		for _, doc := range e.Peers {
			pages[i].peers = append(pages[i].peers, sample{scope: newPage(doc, pages[i].stopped).whole()})
		}
		if isBlank(e.Data) {
			e.Data = nil
		}
		samples = append(samples, sample{scope: pages[i].whole(), want: e.Data, example: i})
		inferred = append(inferred, e.Inferred)
	}
	rules := &Rules{Version: version, Fields: map[string]*Field{}}
	l.learn(lesson{root, samples, inferred}, "", "", rules.Fields)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	rules.Landmarks = sharedLandmarks(l.marks, pages)
	return rules, l.findings, nil
}

type learner struct {
	marks    map[string]bool
	findings []Finding
}

// A lesson is one field with its samples and, outside lists, what was inferred for each of them.
type lesson struct {
	field    *shape.Field
	samples  []sample
	inferred []any
}

// member narrows the lesson to one property.
func (l lesson) member(f *shape.Field) lesson {
	narrow := lesson{field: f}
	for i, s := range l.samples {
		object, _ := s.want.(map[string]any)
		want, given := object[f.Name]
		if isBlank(want) {
			want = nil
		}
		narrow.samples = append(narrow.samples, sample{s.scope, want, s.example, !given})
		if l.inferred != nil {
			object, _ = l.inferred[i].(map[string]any)
			narrow.inferred = append(narrow.inferred, object[f.Name])
		}
	}
	return narrow
}

// stated counts the samples that have a value.
func (l lesson) stated() (count int) {
	for _, s := range l.samples {
		if s.want != nil {
			count++
		}
	}
	return count
}

func (l lesson) isInferred() bool {
	for i, got := range l.inferred {
		if want := l.samples[i].want; fit(got, want) < exactly && (got != nil || want != nil) && !l.samples[i].unstated {
			return false
		}
	}
	return len(l.inferred) > 0
}

// leavesOpen reports whether the examples cannot show that a rule is right: no list has a second item to part from the
// first, or an opening paragraph is only known to follow some element.
func (l lesson) leavesOpen(v verdict) bool {
	if l.field.Type == shape.Array {
		return v.Split != "" && !slices.ContainsFunc(l.samples, func(s sample) bool { list, _ := s.want.([]any); return len(list) > 1 })
	}
	return wantsOpening(l.field) && v.Onward == afterElement
}

// isMisread reports whether extraction without rules gave other values than the examples, and never a right one.
func (l lesson) isMisread() (misread bool) {
	for i, got := range l.inferred {
		if want := l.samples[i].want; fit(got, want) > misfit {
			return false
		} else if got != nil && want != nil && itemOf(l.field).IsScalar() {
			misread = true
		}
	}
	return misread
}

// learn adds rules to into. list is the JSON pointer of the enclosing list, and at is the field's pointer
// within one of its records.
func (l *learner) learn(of lesson, list, at string, into map[string]*Field) {
	f := of.field
	if f.Type == shape.Object && len(f.Fields) > 0 {
		for _, child := range f.Fields {
			l.learn(of.member(child), list, shape.Pointer(at, child.Name), into)
		}
		return
	}
	given := of.stated() > 0
	finding := Finding{Pointer: list + at, Given: given, Inferred: given && of.isInferred()}
	learnt := &Field{Inferred: finding.Inferred}
	place := len(l.findings)
	l.findings = append(l.findings, finding)
	switch {
	case !given:
	case f.IsRecords():
		l.learnRecords(of, learnt, &finding)
	case itemOf(f).IsScalar():
		l.learnValue(of, learnt, &finding)
	}
	finding.Absent = slices.Compact(finding.Absent)
	l.findings[place], learnt.Inexact = finding, finding.Inexact
	if finding.Rule != "" || finding.Inferred || of.isMisread() && finding.Absent == nil {
		into[at] = learnt
	}
}

func (l *learner) learnValue(of lesson, learnt *Field, finding *Finding) {
	kept, seen := learnValue(of.field, of.samples)
	for i, s := range of.samples {
		if s.want != nil && !seen[i] && !finding.Inferred {
			finding.Absent = append(finding.Absent, s.example)
		}
	}
	if len(kept) == 0 || finding.Inferred && (kept[0].least <= longer || kept[0].wrong > 0 || of.leavesOpen(kept[0])) {
		return
	}
	for _, v := range kept {
		learnt.Rules = append(learnt.Rules, v.Rule)
	}
	best := kept[0]
	finding.Rule, finding.Inexact = best.String(), best.least == mostly || best.wrong > 0
	// That a page lacks a label says nothing of a field that the label does not name.
	learnt.Inferred = learnt.Inferred && (!best.isFirm() || best.Label != "" && !best.features.Has("rule.named") || best.hits < of.stated())
	if s := of.samples[slices.Index(best.right, true)]; s.root == nil {
		s.landmarksNear(best.node, l.marks)
	}
}

func (l *learner) learnRecords(of lesson, learnt *Field, finding *Finding) {
	best := bestList(of, finding.Pointer+"/*")
	for _, s := range of.samples {
		if s.want != nil && !finding.Inferred && !slices.ContainsFunc(best.records, func(r sample) bool { return r.example == s.example }) {
			finding.Absent = append(finding.Absent, s.example)
		}
	}
	if finding.Inferred && best.faults > 0 {
		return
	}
	l.findings = append(l.findings, best.findings...)
	if len(best.learnt.Fields) > 0 {
		*learnt, finding.Rule, finding.Inexact = best.learnt, best.items.String(), best.faults > 0
		learnt.Inferred = finding.Inferred && best.items.Under+best.items.Label == ""
		if first := best.records[0]; first.root != nil {
			l.marks[landmarkOf(first.root)] = true
		}
	}
}
