package review

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema"
)

const (
	// A tally keeps one page each of maxKinds, and maxSpare more of the commonest.
	maxKinds, maxSpare = 10, schema.MaxExamples - 1
	// maxTemplatesChecked leaves room for a second and third page of the commonest template, which rules need.
	maxTemplatesChecked = 3
	// maxDataBytes bounds the data of a page to check, and maxAlternativeBytes all its alternatives.
	maxDataBytes, maxAlternativeBytes = 8 << 10, 2 << 10
)

// A Check is a page to look at. With its data corrected, it is an example.
type Check struct {
	URL  string          `json:"url"`
	Data json.RawMessage `json:"data"`
	// Alternatives are other values that the page offered, by pointer, best first.
	Alternatives map[string][]json.RawMessage `json:"alternatives"`
}

// A kind is the pages of one template that have the same doubts.
type kind struct {
	Template int      `json:"template,omitempty"`
	Doubts   []string `json:"doubts,omitempty"`
	Count    int      `json:"count"`
	Page     Check    `json:"page"`
	// Shortened says that Page has only the start of its data.
	Shortened bool `json:"shortened,omitempty"`
}

func (k kind) is(other kind) bool {
	return k.Template == other.Template && slices.Equal(k.Doubts, other.Doubts)
}

// alternativesOf encodes the rivals of each field. One that is longer than the field's share of the room is left out.
func alternativesOf(notes map[string]schema.Note) map[string][]json.RawMessage {
	alternatives := map[string][]json.RawMessage{}
	for pointer, note := range notes {
		room := max(maxAlternativeBytes/len(notes), maxAlternativeBytes/8)
		for _, rival := range note.Rivals {
			if encoded, _ := json.Marshal(rival); len(encoded) <= room { // it is JSON-shaped
				alternatives[pointer], room = append(alternatives[pointer], encoded), room-len(encoded)
			}
		}
	}
	return alternatives
}

// startOf returns as much of a JSON value as fits in room: the first items of lists, and the properties that fit. An
// example may leave out the rest. It returns "" if nothing fits.
func startOf(v gjson.Result, room int) string {
	if len(v.Raw) <= room {
		return v.Raw
	}
	kept, open, end := []byte{}, "[", "]"
	switch {
	case v.IsObject():
		open, end = "{", "}"
		members := v.Map()
		left := len(members)
		v.ForEach(func(name, member gjson.Result) bool {
			if start := startOf(member, (room-len(kept))/min(left, 2)-len(name.Raw)); start != "" {
				kept = append(kept, ","+name.Raw+":"+start...)
			}
			left = max(1, left-1)
			return true
		})
	case v.IsArray():
		v.ForEach(func(_, item gjson.Result) bool {
			fits := len(kept)+len(item.Raw) < room
			if fits {
				kept = append(kept, ","+item.Raw...)
			}
			return fits
		})
	}
	if len(kept) == 0 {
		return ""
	}
	return open + string(kept[1:]) + end
}

func shortened(data json.RawMessage) json.RawMessage {
	if len(data) <= maxDataBytes {
		return data
	}
	return json.RawMessage(cmp.Or(startOf(gjson.ParseBytes(data), maxDataBytes), string(data[0])+string(data[len(data)-1])))
}

// consider counts a page of its kind, and keeps it if it is the first, or a spare one of a common kind.
func (t *Tally) consider(page kind) {
	i := slices.IndexFunc(t.Kinds, page.is)
	if i < 0 {
		t.addKind(page)
		return
	}
	known := &t.Kinds[i]
	if known.Count++; known.Shortened && !page.Shortened {
		known.Page, known.Shortened = page.Page, false
		return
	}
	isRarer := func(spare kind) bool { return 2*t.countOf(spare) < known.Count }
	isSame := func(other kind) bool { return other.Page.URL == page.Page.URL }
	switch rarer := slices.IndexFunc(t.Spare, isRarer); {
	case isSame(*known) || slices.ContainsFunc(t.Spare, isSame):
	case len(t.Spare) < maxSpare:
		t.Spare = append(t.Spare, page)
	case rarer >= 0:
		t.Spare[rarer] = page
	}
}

// addKind makes room by dropping the rarest kind, if possible of a template that has another.
func (t *Tally) addKind(page kind) {
	if len(t.Kinds) == maxKinds {
		worth := func(k kind) int {
			if t.pagesOf(k.Template) == k.Count {
				return 4 * k.Count
			}
			return k.Count
		}
		rarest := slices.MinFunc(t.Kinds, func(a, b kind) int { return cmp.Compare(worth(a), worth(b)) })
		t.Kinds = slices.DeleteFunc(t.Kinds, rarest.is)
	}
	t.Kinds = append(t.Kinds, page)
}

func (t *Tally) countOf(page kind) int {
	if i := slices.IndexFunc(t.Kinds, page.is); i >= 0 {
		return t.Kinds[i].Count
	}
	return 0
}

func (t *Tally) pagesOf(template int) (pages int) {
	for _, k := range t.Kinds {
		if k.Template == template {
			pages += k.Count
		}
	}
	return pages
}

// toCheck chooses the pages that would teach most: one for each template, then one for each doubt that is not yet shown,
// and then more of the commonest kinds. Pages of no template come last, unless they are many.
func (t *Tally) toCheck() (chosen []kind) {
	left := slices.Concat(t.Kinds, t.Spare)
	for len(left) > 0 && len(chosen) < schema.MaxExamples {
		best, bestGain := 0, t.gainOf(left[0], chosen)
		for i, page := range left {
			if gain := t.gainOf(page, chosen); slices.Compare(gain, bestGain) > 0 {
				best, bestGain = i, gain
			}
		}
		if page := left[best]; !t.isStray(page) && !slices.ContainsFunc(chosen, func(k kind) bool { return k.Page.URL == page.Page.URL }) {
			chosen = append(chosen, page)
		}
		left = slices.Delete(left, best, best+1)
	}
	return chosen
}

// isStray reports whether a page is one of a few that resemble no others, as a front page is.
func (t *Tally) isStray(page kind) bool { return page.Template == 0 && 4*t.pagesOf(0) < t.Pages }

// gainOf ranks a page by what it adds to those chosen. Earlier numbers decide first.
func (t *Tally) gainOf(page kind, chosen []kind) []int {
	var newTemplate, newDoubts, alike int
	templates, shown := map[int]bool{}, map[string]bool{}
	for _, k := range chosen {
		if templates[k.Template] = true; k.Template == page.Template {
			alike++
			for _, doubt := range k.Doubts {
				shown[doubt] = true
			}
		}
	}
	if alike == 0 && len(templates) < maxTemplatesChecked {
		newTemplate = t.pagesOf(page.Template)
	}
	isNew := alike > 0 && !slices.ContainsFunc(chosen, page.is)
	if isNew {
		newDoubts = t.countOf(page)
	}
	if isNew && slices.ContainsFunc(page.Doubts, func(doubt string) bool { return !shown[doubt] }) {
		newDoubts *= 2
	}
	return []int{newTemplate, newDoubts * min(1, 10*t.pagesOf(page.Template)/t.Pages), t.countOf(page) / (1 + alike)}
}
