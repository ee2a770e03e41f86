package value

import (
	"encoding/json"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// choose finds the member of an enum that text names. The longest wins, so
// that "not available" is not "available"; two unrelated ones give no answer.
func (r Reader) choose(enum []any, t *vocab.Term, text string) (any, bool) {
	if len(text) > maxTypedBytes {
		return nil, false
	}
	if t.Kind == vocab.Currency {
		text, _ = CurrencyIn(text, r.Locale)
	}
	key := vocab.Key(withoutVocabulary(text))
	var best any
	var bestKey string
	clash := false
	for _, member := range enum {
		switch m := member.(type) {
		case json.Number:
			want, _ := m.Float64()
			if n := Numerals(text, r.Locale); len(n) > 0 && n[0].Float() == want {
				return m, true
			}
		case string:
			k := vocab.Key(withoutVocabulary(m))
			if strings.EqualFold(m, text) || k != "" && strings.ReplaceAll(k, " ", "") == strings.ReplaceAll(key, " ", "") {
				return m, true
			}
			if k == "" || !strings.Contains(" "+key+" ", " "+k+" ") || negates(key, k) || strings.Contains(bestKey, k) {
				continue
			}
			clash = clash || !strings.Contains(k, bestKey)
			best, bestKey = m, k
		}
	}
	if t.Kind == vocab.Availability {
		return chooseStock(enum, text)
	}
	return best, best != nil && !clash
}

func negates(key, phrase string) bool {
	return strings.Contains(" "+key, " not "+phrase) || strings.Contains(" "+key, " non "+phrase)
}

func chooseStock(enum []any, text string) (any, bool) {
	want, ok := InStock(text)
	if !ok {
		return nil, false
	}
	for _, member := range enum {
		name, _ := member.(string)
		if is, known := InStock(name); known && is == want {
			return member, true
		}
	}
	return nil, false
}

// InStock reads whether text says that an item can be bought.
func InStock(text string) (in, known bool) {
	text = withoutVocabulary(text)
	key := vocab.Key(text)
	switch {
	case strings.HasPrefix(key, "0 ") || vocab.Words("out-of-stock").In(key):
		return false, true
	case vocab.Words("in-stock").In(key) || saysInStock(text):
		return true, true
	}
	return plainBool(text)
}

// saysInStock looks for "in stock" in the raw text, since keys drop the word "in".
func saysInStock(text string) bool {
	before, _, ok := strings.Cut(strings.ToLower(text), "stock")
	return ok && strings.HasSuffix(strings.TrimRight(before, " _-"), "in")
}

func readBool(t *vocab.Term, text string) (v, ok bool) {
	if len(text) > maxTypedBytes {
		return false, false
	}
	if t.Kind == vocab.Availability {
		in, known := InStock(text)
		return in != vocab.Words("out-of-stock").In(t.Key), known
	}
	return plainBool(text)
}

func plainBool(text string) (v, ok bool) {
	text, _, _ = strings.Cut(withoutVocabulary(text), ",")
	key := vocab.Key(text)
	switch {
	case vocab.Words("yes")[key] || listed(text, "✓ ✔ ✅ ☑"):
		return true, true
	case vocab.Words("no")[key] || listed(text, "✗ ✘ ❌ ✕"):
		return false, true
	}
	return false, false
}

// withoutVocabulary turns "https://schema.org/InStock" into "InStock".
func withoutVocabulary(text string) string {
	if _, name, ok := strings.Cut(text, "schema.org/"); ok && !strings.Contains(text, " ") {
		return name
	}
	return text
}
