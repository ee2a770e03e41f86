package site

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/swarmtab/swarmtab/schema/outline"
)

const (
	// maxFixed bounds each set of a frame. Only a menu of thousands of entries passes it.
	maxFixed = 4000
	// An opening has up to maxOpeningWords, and is looked for in texts of up to maxOpenedBytes.
	maxOpeningWords, maxOpenedBytes = 3, 80
)

// A Frame is the text that a template fixes. The zero Frame fixes nothing.
type Frame struct {
	// Texts stand on most pages, in elements of one sort.
	Texts Set `json:"texts,omitempty"`
	// Openings are first words that stand on most pages, before a rest that varies.
	Openings Set `json:"openings,omitempty"`
	// Idle are those of the Texts that label nothing that is asked for. It saves time to pass over them.
	Idle Set `json:"idle,omitempty"`
}

// A Wording is what one page says, as far as FrameOf needs it.
type Wording struct {
	texts    []Hash
	openings [][]Hash // by text
}

// WordingOf reads a page.
func WordingOf(o *outline.Outline) Wording {
	w := Wording{make([]Hash, len(o.Runs)), make([][]Hash, len(o.Runs))}
	for i, r := range o.Runs {
		w.texts[i] = TextOf(r)
		for end := range openingEnds(r.Text) {
			w.openings[i] = append(w.openings[i], textOf(r, r.Text[:end]))
		}
	}
	return w
}

// Repeats reports whether two pages say the same, as one page does under two addresses.
func (w Wording) Repeats(other Wording) bool { return slices.Equal(w.texts, other.texts) }

// FrameOf returns what most of the pages have in common. A strict frame, which is for dropping text, needs nine in ten.
func FrameOf(pages []Wording, strict bool) Frame {
	texts, openings := make([][]Hash, len(pages)), make([][]Hash, len(pages))
	for i, page := range pages {
		texts[i] = slices.Clone(page.texts)
	}
	if strict {
		fixed := sharedBy(texts, (9*len(pages)+9)/10)
		return Frame{Texts: fixed[:min(len(fixed), maxFixed)]}
	}
	fixed := Shared(texts)
	for i, page := range pages {
		for j, text := range page.texts {
			if !fixed.Has(text) {
				openings[i] = append(openings[i], page.openings[j]...)
			}
		}
	}
	opened := Shared(openings)
	return Frame{Texts: fixed[:min(len(fixed), maxFixed)], Openings: opened[:min(len(opened), maxFixed)]}
}

func textOf(r outline.Run, text string) Hash {
	return stepOf(r.Box.Node).with(Hash(xxhash.Sum64String(text)))
}

// TextOf digests a run as a frame does.
func TextOf(r outline.Run) Hash { return textOf(r, r.Text) }

func openingEnds(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end, words := 0, 0; end < len(text) && len(text) <= maxOpenedBytes && words < maxOpeningWords; end++ {
			if text[end] == ' ' {
				if words++; !yield(end) {
					return
				}
			}
		}
	}
}

// Fixes reports whether there are runs, and all of them are the template's.
func (f Frame) Fixes(runs ...outline.Run) bool {
	return len(f.Texts) > 0 && len(runs) > 0 && !slices.ContainsFunc(runs, func(r outline.Run) bool { return !f.Texts.Has(TextOf(r)) })
}

// OpeningEnds returns each offset in a varying run's text up to which its words are the template's.
func (f Frame) OpeningEnds(r outline.Run) (ends []int) {
	if len(f.Openings) == 0 {
		return nil
	}
	for end := range openingEnds(r.Text) {
		if !f.Openings.Has(textOf(r, r.Text[:end])) {
			break
		}
		ends = append(ends, end)
	}
	return ends
}
