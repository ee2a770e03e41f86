package learn

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
)

const (
	// maxSightings bounds the places of one value, of each sort, for which rules are proposed.
	maxSightings = 16
	// maxTypedTexts is the most texts over which a number or a date is taken to be spread.
	maxTypedTexts = 4
	// maxContextBytes bounds what may surround a value in the text that it is cut from.
	maxContextBytes = 400
	// maxProseBytes is that bound for a text that has the value letter for letter.
	maxProseBytes = 4000
	// openingBytes is the least that a line must share with a value to be taken for its first.
	openingBytes = 4
)

// A sighting is a place where an example's value is written.
type sighting struct {
	node      *html.Node // the smallest element around it; nil in embedded JSON
	texts     stretch
	attribute string
	script    string
	path      []hop
	excess    int  // bytes of other text around the value
	opens     bool // these texts are only the first line of the value
}

// A form is one way to get a value from a text.
type form struct {
	Cut
	as string
}

// formsOf returns the ways in which text yields want, a plain value of f.
func (s scope) formsOf(f *shape.Field, want any, text string, machine bool) []form {
	written := fmt.Sprint(want)
	if excess := len(text) - 2*len(written); excess > maxProseBytes || excess > maxContextBytes && !strings.Contains(text, written) || s.stopped() {
		return nil
	}
	probe := Rule{}
	if machine {
		probe.Attribute = "content"
	}
	var forms []form
	try := func(as string, cuts ...Cut) {
		for _, cut := range cuts {
			probe.Cut, probe.As = cut, as
			if fit(s.convert(f, &probe, []string{text}), want) > 0 {
				forms = append(forms, form{cut, as})
			}
		}
	}
	_, isString := want.(string)
	typed := !isString || f.Format != "" || len(f.Enum) > 0
	switch {
	case isString && strings.HasPrefix(written, "http"):
		if strings.ContainsAny(text, "/.?") {
			try(asURL, Cut{})
		}
	case typed:
		try(asTyped, Cut{})
	case isISODate(written):
		try(asDate, Cut{})
	}
	if number, ok := want.(json.Number); ok && value.HasDigit(text) {
		if numerals := value.Numerals(text, s.values.Locale); len(numerals) > 1 || forms == nil {
			for _, n := range numerals {
				if fit(n.Value, number) > 0 {
					for _, after := range marksBefore(text[:n.Start]) {
						try(asTyped, Cut{After: after})
					}
				}
			}
		}
	}
	if !isString || forms != nil {
		return forms
	}
	if from, to, ok := spanOf(text, written); ok {
		try("", Cut{})
		if from > 0 || to < len(text) {
			try("", cutsFor(text, from, to)...)
			try(asTyped, Cut{})
		}
	}
	return forms
}

func isISODate(text string) bool {
	return len(text) == len("2006-01-02") && text[4] == '-' && text[7] == '-' && value.HasDigit(text[:1])
}

// everySighting finds a plain value in the scope's texts, attributes and embedded JSON.
func (s scope) everySighting(f *shape.Field, want any) (inTexts, inAttributes, inJSON []sighting) {
	if s.stopped() {
		return nil, nil, nil
	}
	written := fmt.Sprint(want)
	for _, at := range s.stretchesOf(f, want) {
		n, _ := s.around(at, at.from)
		inTexts = append(inTexts, sighting{node: n, texts: at, excess: len(s.join(at, false)) - len(written)})
	}
	if inTexts == nil {
		inTexts = s.firstLines(squash(written))
	}
	for _, n := range s.page.elements[s.extent.elements.from:s.extent.elements.to] {
		for _, a := range n.Attr {
			if a.Key != "style" && a.Key != "id" && !strings.HasPrefix(a.Key, "on") && s.formsOf(f, want, dom.Collapse(a.Val), a.Key == "content") != nil {
				inAttributes = append(inAttributes, sighting{node: n, texts: s.extents[n].texts, attribute: a.Key, excess: len(a.Val) - len(written)})
			}
		}
	}
	for _, b := range s.embedded() {
		walkJSON(b.json, nil, func(v gjson.Result, path []hop) {
			if text := jsonText(v); text != "" && s.formsOf(f, want, text, true) != nil {
				inJSON = append(inJSON, sighting{script: b.name, path: slices.Clone(path), excess: len(text) - len(written)})
			}
		})
	}
	return inTexts, inAttributes, inJSON
}

// firstLines finds the lines that open a value whose other lines lie apart, as paragraphs do around a figure.
func (s scope) firstLines(key string) (found []sighting) {
	for i := s.extent.texts.from; i < s.extent.texts.to && len(key) > openingBytes; i++ {
		if i > 0 && s.page.texts[i].line == s.page.texts[i-1].line {
			continue
		}
		at := s.extend(i, s.extent.texts.to, oneBlock)
		if line := squash(s.join(at, false)); len(line) >= openingBytes && strings.HasPrefix(key, line) {
			n, _ := s.around(at, at.from)
			found = append(found, sighting{node: n, texts: at, opens: true})
		}
	}
	return found
}

// tightest keeps the sightings that have the least other text around them.
func tightest(sightings []sighting) []sighting {
	if len(sightings) > maxSightings {
		slices.SortStableFunc(sightings, func(a, b sighting) int { return a.excess/maxLabelBytes - b.excess/maxLabelBytes })
	}
	return sightings[:min(len(sightings), maxSightings)]
}

// stretchesOf finds the texts that spell a value, alone or together.
func (s scope) stretchesOf(f *shape.Field, want any) []stretch {
	var found []stretch
	if written, ok := want.(string); ok {
		found = s.spelling(squash(written))
		found = slices.DeleteFunc(found, func(at stretch) bool { _, _, ok := spanOf(s.join(at, false), written); return !ok })
	}
	for i := s.extent.texts.from; i < s.extent.texts.to; i++ {
		at := stretch{i, i + 1}
		if s.formsOf(f, want, s.page.texts[i].value, false) == nil {
			at = s.phraseAt(i)
			if at.to-at.from < 2 || s.formsOf(f, want, s.join(at, false), false) == nil {
				continue
			}
		}
		if !slices.Contains(found[:min(len(found), maxSightings)], at) {
			found = append(found, at)
		}
	}
	return found
}

// phraseAt returns the few texts of the element that text i opens.
func (s scope) phraseAt(i int) stretch {
	for n := s.page.texts[i].node.Parent; n != nil; n = n.Parent {
		if at := s.extents[n].texts; at.from != i || at.to > min(i+maxTypedTexts, s.extent.texts.to) {
			break
		} else if at.to > i+1 {
			return at
		}
	}
	return stretch{}
}

// spelling finds the stretches of several texts whose letters and digits include key.
func (s scope) spelling(key string) []stretch {
	var all strings.Builder
	var ends []int
	for _, t := range s.page.texts[s.extent.texts.from:s.extent.texts.to] {
		all.WriteString(squash(t.value))
		ends = append(ends, all.Len())
	}
	var found []stretch
	for at := 0; key != "" && len(found) < maxSightings; at += len(key) {
		i := strings.Index(all.String()[at:], key)
		if i < 0 {
			break
		}
		at += i
		if first, last := sort.SearchInts(ends, at+1), sort.SearchInts(ends, at+len(key)); last > first {
			found = append(found, stretch{s.extent.texts.from + first, s.extent.texts.from + last + 1})
		}
	}
	return found
}
