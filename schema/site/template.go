package site

import (
	"strings"
)

// A Template is what a few pages of one kind showed about all such pages. It is read-only once learnt.
type Template struct {
	Host string `json:"host,omitempty"`
	// Layout is that of the first page. A template without one has only a frame, for the host's pages that resemble no other.
	Layout Layout `json:"layout,omitempty"`
	Frame  Frame  `json:"frame,omitzero"`
	// TextFrame is the strict frame of a job that reads text beside values. Frame is then the one for the values.
	TextFrame *Frame `json:"text_frame,omitempty"`
	// Habits are by the JSON pointer of their field.
	Habits map[string]*Habit `json:"habits,omitempty"`
}

// A Habit is how a template shows one field. A spot is a source of evidence together with its place.
type Habit struct {
	// Usual is the spot that answered on most pages, or zero.
	Usual Hash `json:"usual,omitempty"`
	// Constants are the values that a spot offered on most pages, each digested with its spot.
	Constants Set `json:"constants,omitempty"`
	// Trims are by spot.
	Trims map[Hash]Trim `json:"trims,omitempty"`
	// Taught is where the pages with a sure value show it, or nil.
	Taught *Place `json:"taught,omitempty"`
	// Filled is the share of the pages that had a value, in percent.
	Filled int `json:"filled,omitempty"`
	// Shortest and Longest are the sizes of those values.
	Shortest int `json:"shortest,omitempty"`
	Longest  int `json:"longest,omitempty"`
}

// A Place is one text of a page, or the line from there on, within fixed words.
type Place struct {
	Anchor Hash `json:"anchor"`
	Line   bool `json:"line,omitempty"`
	Trim
	// The text there had at most Words, and on some pages Figures, and on some none. Any other text is something else.
	Words     int  `json:"words"`
	Figures   bool `json:"figures,omitempty"`
	NoFigures bool `json:"no_figures,omitempty"`
}

// A Trim is the fixed text around a value.
type Trim struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// From returns text without the fixed ends that it has, unless nothing would be left.
func (t Trim) From(text string) string {
	if rest := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, t.Before), t.After)); rest != "" {
		return rest
	}
	return text
}
