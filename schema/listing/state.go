package listing

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A StateChoice is the array in a page's state that fills a field best.
type StateChoice struct {
	evidence.StateList
	Named bool // its key is the field's name
	Signs weigh.Features
}

// A relation says what the key of an array has to do with a field.
type relation int

const (
	foreign relation = iota // it names something else, such as a menu
	unknown
	general // "results", or the page's headline
	longer  // "featuredProducts" for products, or "recommendations" for related ones
	spelt
)

// ChooseInState chooses among the arrays of a page's state. read fills one item of f.
func ChooseInState(lists []evidence.StateList, f *shape.Field, role Role, read func(evidence.Entity) map[string]any) (best StateChoice, ok bool) {
	byRelation, bestScore := map[relation][]evidence.StateList{}, weigh.Score(-1)
	for _, l := range lists {
		r := relationOf(l, f.Term)
		if (r >= longer || r > foreign && role != Part && l.Length > 1) && (!l.OfOther || (role != Part || l.Apart != "" && vocab.Words("aside").In(f.Term.Key)) && r >= general && !l.Repeated) {
			byRelation[r] = append(byRelation[r], l)
		}
	}
	for r := spelt; r > foreign; r-- {
		slices.SortStableFunc(byRelation[r], func(a, b evidence.StateList) int { return b.Length - a.Length })
		for _, l := range byRelation[r][:min(len(byRelation[r]), maxLists)] {
			fill := fillOf(l.Sample(sampleCells/2), f.Item, read)
			if !fill.suffices(r, f.Term) {
				continue
			}
			features := weigh.Of("list.any").And(records.Doubled("list.records", l.Length, 1)).And(records.Doubled("list.filled", fill.values, fill.places)).
				If(r == spelt, "list.in-section").If(r == longer, "list.in-longer-section").If(r == general, "list.named").If(l.Loose, "list.literal")
			if score := features.Score(); score > bestScore {
				best, bestScore = StateChoice{l, r >= longer, features.With("source.state", "kind.state")}, score
			}
		}
	}
	return best, bestScore >= 0
}

// IsStray reports whether a list that the page shows is not named as the array is, and is in a menu or side bar.
func IsStray(shown evidence.Answer) bool {
	return !shown.Signs.Has("list.in-section", "list.in-longer-section") && shown.Signs.Has("list.aside", "list.chrome", "list.landmark")
}

// IsLikeMenu reports whether records have no telling field.
func IsLikeMenu(records []any, item *shape.Field) bool {
	return !slices.ContainsFunc(records, func(record any) bool {
		fields, _ := record.(map[string]any)
		return slices.ContainsFunc(item.Fields, func(f *shape.Field) bool { return isTelling(f) && fields[f.Name] != nil })
	})
}

// isTelling is false for what a menu has too: names, links and pictures.
func isTelling(f *shape.Field) bool {
	return !slices.Contains([]vocab.Kind{vocab.Title, vocab.Link, vocab.Image}, f.Term.Kind) && f.Term.Key != "id"
}

// areSynonyms reports whether two keys name one sort of list, as "posts" and "articles" do.
func areSynonyms(a, b string) bool {
	return slices.ContainsFunc([]string{"sort-writing", "sort-job", "sort-goods", "sort-home"}, func(name string) bool { return vocab.Words(name)[a] && vocab.Words(name)[b] })
}

func isAnyList(term *vocab.Term) bool {
	return term.Key == "" || vocab.Words("any-list")[term.Key] || vocab.Words("envelope")[term.Key]
}

func relationOf(l evidence.StateList, term *vocab.Term) relation {
	key, asksAside := l.Key, vocab.Words("aside").In(term.Key)
	isSpelt := key != "" && (key == term.Key || term.Kind == vocab.List && term.Is(key) >= vocab.Synonym)
	switch {
	case l.Apart != "" && slices.ContainsFunc(strings.Fields(l.Apart), func(word string) bool {
		return vocab.Set{word: true}.In(term.Key) && (vocab.Words("aside")[word] || vocab.Words("chrome")[word] || vocab.Words("setting")[word])
	}), vocab.Words("akin").In(l.Apart) && vocab.Words("akin").In(term.Key), l.Apart == key && isSpelt:
		return max(longer, when(isSpelt, spelt))
	case l.Apart != "" || asksAside:
		return foreign
	case isSpelt:
		return spelt
	case term.Key != "" && strings.HasSuffix(key, " "+term.Key), areSynonyms(key, term.Key):
		return longer
	case key == "" || l.Headlined || vocab.Words("catalogue")[lastWord(key)] && !l.Keyed:
		return general
	case vocab.Words("subject")[lastWord(key)]: // posts are no jobs, but lamps are products
		return when(!vocab.Words("subject")[lastWord(term.Key)] || lastWord(key) == lastWord(term.Key) || vocab.Words("catalogue")[lastWord(key)], general)
	}
	return unknown
}

// A fill says how a sample of an array's members fills an item.
type fill struct {
	values, places        int
	mapped, wanted        int // fields
	telling, wantsTelling bool
}

func fillOf(sample []evidence.Entity, item *shape.Field, read func(evidence.Entity) map[string]any) fill {
	counts := map[string]int{}
	for _, e := range sample {
		for name := range read(e) {
			counts[name]++
		}
	}
	result := fill{places: len(sample) * len(item.Fields), wanted: len(item.Fields)}
	for _, f := range item.Fields {
		result.values, result.wantsTelling = result.values+counts[f.Name], result.wantsTelling || isTelling(f)
		if 2*counts[f.Name] > len(sample) {
			result.mapped, result.telling = result.mapped+1, result.telling || isTelling(f)
		}
	}
	return result
}

// suffices reports whether the array is the wanted one. The less its key says, the more its members must.
func (f fill) suffices(r relation, term *vocab.Term) bool {
	switch {
	case r >= longer:
		return f.mapped > 0 && 2*f.mapped >= f.wanted || f.mapped > 1
	case r == general:
		return (f.mapped > 2 || f.mapped == 2 && f.wanted <= 4) && (f.telling || !f.wantsTelling && isAnyList(term))
	}
	return f.telling && f.mapped > 1 && (isAnyList(term) && 3*f.mapped >= 2*f.wanted || f.mapped > 2 && 4*f.mapped >= 3*f.wanted)
}
