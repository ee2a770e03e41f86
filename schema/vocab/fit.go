package vocab

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Fit says how well a label names a term. A greater one is better, and the table of weights says by how much.
type Fit int

// The fits. A qualified one adds harmless words, as "Our price" does.
const (
	NoFit   Fit = iota
	Faint       // a loose name after unknown words
	Partial     // a name after unknown words
	NearQualified
	Near   // a label that often, but not always, means the concept
	Longer // the field's own name and one more word
	HintedQualified
	Hinted // a phrase from the field's title or description
	SynonymQualified
	Qualified
	Synonym // another name for its concept
	Exact   // its own name
)

// Feature names the fit in the table of weights. NoFit has no name.
func (f Fit) Feature() weigh.Feature {
	return [...]weigh.Feature{
		"", "fit.faint", "fit.partial", "fit.near-qualified", "fit.near", "fit.longer", "fit.hinted-qualified", "fit.hinted",
		"fit.synonym-qualified", "fit.qualified", "fit.synonym", "fit.exact",
	}[f]
}

// Qualified returns the fit of a label that adds harmless words to one of fit f.
func (f Fit) Qualified() Fit {
	switch f {
	case Exact:
		return Qualified
	case Synonym:
		return SynonymQualified
	case Hinted:
		return HintedQualified
	case Near:
		return NearQualified
	}
	return f
}

// Is says how well a key names the term as a whole. It is one map lookup.
func (t *Term) Is(key string) Fit { return t.phrases[key] }

// MayFit is false only for a key that Match and Heads cannot accept, and costs far less.
func (t *Term) MayFit(key string) bool {
	for from := 0; from < len(key); from = wordEnd(key, from) + 1 {
		if bit := opening(key[from:]); t.openings[bit/64]&(1<<(bit%64)) != 0 {
			return true
		}
	}
	return false
}

func opening(words string) uint8 {
	if len(words) < 2 || words[1] == ' ' {
		return words[0]
	}
	return words[0]*31 + words[1]
}

// Match says how well a key names the term. "Our price" fits a price well,
// "Member price" poorly (below Near) and "Shipping price" not at all.
func (t *Term) Match(key string) Fit {
	if fit, ok := t.phrases[key]; ok {
		return fit
	}
	if first, second, _ := strings.Cut(key, " "); len(key) == len(t.Key)+1 && len(first) > 1 && first+second == t.Key { // "Nick name"
		return Exact
	}
	best := NoFit
	for s := range spans(key) {
		fit := t.phrases[s.text]
		if fit == NoFit {
			continue
		}
		neutral := Words("neutral")
		switch {
		case t.Concept.Avoid.In(s.before) || t.Concept.Avoid.In(strings.TrimSpace(s.after)):
			return NoFit
		case !neutral.Covers(s.after):
		case s.after != "" && strings.HasPrefix(t.Key, s.text+" ") && !slices.Contains(t.Concept.names, s.text) && Known(s.after[1:]): // "Birth name", for birth_place
		case neutral.Covers(s.before):
			best = max(best, fit.Qualified())
		case len(s.text) <= 2 || strings.Count(s.before, " ") > 2:
		case fit >= Synonym:
			best = max(best, Partial)
		default:
			best = max(best, Faint)
		}
	}
	if best > NoFit && t.Concept.ID != "" {
		if other := conceptOf(key); other != nil && other != t.Concept {
			return NoFit
		}
	}
	return best
}

// Heads is Match for the text of a heading, a header or a plain label. That may be numbered, as "4.2. Changes" is,
// and may add one word to the field's own name, as "Method Summary" does.
func (t *Term) Heads(title string) Fit { return t.HeadsKey(Key(Unnumbered(title))) }

// HeadsKey is Heads for the key of a text without a number.
func (t *Term) HeadsKey(key string) Fit {
	fit := t.Match(key)
	if fit >= Longer || t.Key == "" || t.Concept.Avoid.In(key) {
		return fit
	}
	extra, ok := strings.CutPrefix(key, t.Key+" ")
	if !ok {
		extra, ok = strings.CutSuffix(key, " "+t.Key)
	}
	if ok && !strings.ContainsAny(extra, " 0123456789") && !Words("of-others")[extra] {
		return Longer
	}
	return fit
}

// Unnumbered drops the "4.2.", "A.1" or "IV." before a heading.
func Unnumbered(title string) string {
	number, rest, ok := strings.Cut(title, " ")
	digits := strings.TrimLeft(number, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if ok && digits != "" && strings.Trim(digits, "0123456789.)") == "" && len(number) < len("10.10.10.10.10") &&
		(digits == number && (len(digits) < len("2026") || strings.Contains(digits, ".")) ||
			digits[0] == '.' && (len(number)-len(digits) == 1 || strings.Trim(number, "IVX.") == "")) {
		return rest
	}
	return title
}

// MatchClass is Match for a class name or id, where any words may come first,
// as in "pdp-sku", and words about layout may follow, as in "sku-wrapper".
func (t *Term) MatchClass(key string) Fit {
	best := NoFit
	for s := range spans(key) {
		fit := t.phrases[s.text]
		if fit == NoFit || len(s.text) < 3 || Words("not-class")[s.text] {
			continue
		}
		if t.Concept.Avoid.In(s.before) || Words("styling").In(s.before) {
			return NoFit
		}
		if s.before != "" || s.after != "" {
			fit = fit.Qualified()
		}
		if Words("layout").Covers(s.after) {
			best = max(best, fit)
		}
	}
	return best
}
