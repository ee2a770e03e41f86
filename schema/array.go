package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/listing"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// records fills an array of objects from the page's markup, unless its state has the only list or a better one.
func (x *extraction) records(f *shape.Field) (evidence.Answer, bool) {
	marked, isMarked := x.markedRecords(f)
	if isMarked && !x.mayImprove(marked, f) {
		return marked, true
	}
	list, ok := listing.ChooseInState(x.page.StateLists(), f, x.roleOf(f), func(e evidence.Entity) map[string]any { return x.record(e, f.Item) })
	if !ok || isMarked && list.Loose {
		return marked, isMarked
	}
	held, ok := x.recordsOf(list.Entities(), f)
	if held.Signs = list.Signs; !ok || isMarked && !improves(held.Value, list.Named, marked, f) {
		return marked, isMarked
	}
	return held, true
}

// mayImprove spares most pages the reading of their state: to improve on a sound list, that must mention its records.
func (x *extraction) mayImprove(marked evidence.Answer, f *shape.Field) bool {
	records, _ := marked.Value.([]any)
	if len(records) == 0 || listing.IsStray(marked) || width(records) < len(f.Item.Fields) && listing.IsLikeMenu(records, f.Item) {
		return true
	}
	fields, _ := records[len(records)/2].(map[string]any)
	longest := ""
	for _, child := range f.Item.Fields {
		text, _ := fields[child.Name].(string)
		if child.Term.Kind != vocab.Title {
			continue
		}
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }) { // others may be escaped
			if len(word) > len(longest) {
				longest = word
			}
		}
	}
	return state.Mentions(x.doc.Root, longest)
}

// improves reports whether a list in state has most of the marked records and more fields. One that is named as the
// array is may instead have more records, or replace a list that stands aside or has only names and links.
func improves(held any, named bool, marked evidence.Answer, f *shape.Field) bool {
	all, known, kept := held.([]any), map[string]bool{}, 0
	for _, v := range leaves(held) {
		known[v] = true
	}
	records, _ := marked.Value.([]any)
	for _, record := range records {
		values := leaves(record)
		if count := len(values); 2*len(slices.DeleteFunc(values, func(v string) bool { return !known[v] })) > count {
			kept++
		}
	}
	wider, longer := width(held)-width(marked.Value), len(all)-len(records)
	if 2*kept <= len(records) {
		return named && (wider >= 0 && listing.IsStray(marked) || wider > 0 && listing.IsLikeMenu(records, f.Item))
	}
	return wider > 0 && longer == 0 || named && wider >= 0 && longer > 0
}

// markedRecords reads structured data, unless the page shows the same list more fully or structured data has none.
func (x *extraction) markedRecords(f *shape.Field) (evidence.Answer, bool) {
	stated, ok := x.recordsOf(x.page.Entities(f), f)
	if !ok && x.roleOf(f) != listing.Part {
		stated, ok = x.recordsOf(x.page.Listed(), f)
	}
	shown, isShown := x.lists().Find(f, x.roleOf(f))
	if !ok {
		return shown, isShown
	}
	some, all := leaves(stated.Value), leaves(shown.Value)
	if isShown && 2*width(stated.Value) <= len(f.Item.Fields) && width(shown.Value) > width(stated.Value)+1 {
		return shown, true // the structured data lists something else, such as a template's blocks
	}
	if len(all) > len(some) && slices.ContainsFunc(some[:min(len(some), 2*len(f.Item.Fields))], func(v string) bool { return slices.Contains(all, v) }) {
		return shown, true
	}
	return stated, true
}

// width is the most fields that any of the records has.
func width(records any) (most int) {
	list, _ := records.([]any)
	for _, record := range list {
		fields, _ := record.(map[string]any)
		most = max(most, len(fields))
	}
	return most
}

// values fills an array of plain values. If the array is the schema's subject, a list shown on the page is preferred to
// the page's own single title or link. The names of functions are cut from their signatures, as in records.
func (x *extraction) values(f *shape.Field) (evidence.Answer, bool) {
	if vocab.Words("callable").In(f.Term.Key) && vocab.Words("naming").In(f.Term.Key+" "+f.Term.Hint) {
		if names, ok := x.lists().Find(f, listing.Part); ok {
			return names, true
		}
	}
	answer, ok := x.page.Find(f)
	if items, _ := answer.Value.([]any); len(items) < 2 && answer.Source.Kind != "section" && f.Item.IsScalar() && x.roleOf(f) != listing.Part {
		if shown, isShown := x.lists().Find(f, x.roleOf(f)); isShown {
			return shown, true
		}
	}
	return answer, ok
}

// roleOf says whether the schema asks for this list, or for one thing that has it.
func (x *extraction) roleOf(f *shape.Field) listing.Role {
	describesOne := func(other *shape.Field) bool {
		return other != f && other.IsScalar() && (!f.IsRecords() || other.Term.Kind == vocab.Money || other.Term.Kind == vocab.Body || other.Term.Kind == vocab.Code)
	}
	hasOthers := len(x.schema.Fields) > 1
	switch {
	case f.Term.Kind == vocab.List && f.Term.Concept.ID != "offers", hasOthers && vocab.Words("aside").In(f.Term.Key), slices.ContainsFunc(x.schema.Fields, describesOne):
		return listing.Part
	case hasOthers:
		return listing.Beside
	}
	return listing.Subject
}

// leaves returns the plain values in v, in any order within one record.
func leaves(v any) []string {
	var found []string
	switch v := v.(type) {
	case nil:
	case []any:
		for _, member := range v {
			found = append(found, leaves(member)...)
		}
	case map[string]any:
		for _, member := range v {
			found = append(found, leaves(member)...)
		}
		slices.Sort(found)
	default:
		found = []string{strings.ToLower(fmt.Sprint(v))}
	}
	return found
}
