// Package evidence finds the values of fields on one page. Each source of
// evidence, in a file of its own, proposes candidates with named features, and
// package weigh chooses among them or leaves the field without a value.
// Evidence is gathered only when a field needs it.
package evidence

import (
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Source says where a value came from.
type Source struct {
	Kind string `json:"kind"` // json-ld, microdata, rdfa, meta, label, heading, ...
	At   string `json:"at"`   // a property path, a meta tag's name or a CSS path
	// Confidence is the share of such values that are right on unseen sites, in steps of 0.01.
	Confidence float64 `json:"confidence"`
}

// IsSure reports whether the value needs no checking.
func (s Source) IsSure() bool { return s.Confidence >= weigh.Sure/100.0 }

// An Answer is a JSON-shaped value with its source.
type Answer struct {
	Value  any
	Source Source
	// Signs are what its confidence follows from.
	Signs weigh.Features
	// Rivals are the next best values. An answer without a value may have them too.
	Rivals []any
}

// A Page holds what has been gathered from one document. It serves one goroutine.
type Page struct {
	doc    *dom.Document
	values value.Reader
	wanted []*shape.Field
	known  Knowledge

	scripts, metaTags, selects, h1s []*html.Node

	title         func() string
	linkedData    func() graph
	markedUp      func() graph
	meta          func() map[string][]string
	address       func() pageAddress
	embedded      func() *state.State
	statePlaces   func() []*statePlace
	state         func() []*Thing
	Outline       func() *outline.Outline
	headline      func() headline
	labels        func() []label
	prices        func() []shownPrice
	purpose       func() purpose
	phrases       func() []phrase
	entries       func() map[*outline.Section]bool
	footer        func() int
	fixities      func() []fixity // by run
	anchors       func() map[site.Hash]int
	relatedBlocks func() [][2]int
	classes       map[string]classNames         // by attribute value
	firstTeasers  map[*outline.Box]*outline.Box // by the first box of their row
	zones         func() []zone                 // by the box's index
	found         map[*shape.Field]Answer
}

// NewPage prepares to read doc. The wanted fields tell which of several
// entities on the page is the subject: the recipe, or the article about it.
func NewPage(doc *dom.Document, wanted []*shape.Field, known Knowledge) *Page {
	p := &Page{doc: doc, values: value.NewReader(doc), wanted: wanted, known: known, classes: map[string]classNames{}, found: map[*shape.Field]Answer{}}
	for n := range dom.Elements(doc.Root) {
		switch n.DataAtom {
		case atom.Script:
			p.scripts = append(p.scripts, n)
		case atom.Meta, atom.Link:
			p.metaTags = append(p.metaTags, n)
		case atom.Select:
			p.selects = append(p.selects, n)
		case atom.H1:
			p.h1s = append(p.h1s, n)
		}
	}
	p.title = sync.OnceValue(doc.Title)
	p.linkedData = sync.OnceValue(func() graph { return p.graphOf(readJSONLD(state.LinkedData(p.scripts, p.embedded))) })
	p.markedUp = sync.OnceValue(func() graph { return p.graphOf(readMarkup(doc.Root)) })
	p.meta = sync.OnceValue(p.readMeta)
	p.address = sync.OnceValue(p.readAddress)
	p.embedded = sync.OnceValue(func() *state.State { return state.Read(doc.Root) })
	p.statePlaces = sync.OnceValue(p.walkState)
	p.state = sync.OnceValue(p.readState)
	p.Outline = sync.OnceValue(func() *outline.Outline { return outline.Of(doc.Body()) })
	p.firstTeasers = map[*outline.Box]*outline.Box{}
	p.zones = sync.OnceValue(func() []zone { return make([]zone, len(p.Outline().Boxes)) })
	p.headline = sync.OnceValue(p.findHeadline)
	p.labels = sync.OnceValue(p.readLabels)
	p.prices = sync.OnceValue(p.readPrices)
	p.purpose = sync.OnceValue(p.findPurpose)
	p.phrases = sync.OnceValue(p.readPhrases)
	p.entries = sync.OnceValue(p.findEntries)
	p.fixities = sync.OnceValue(p.findFixities)
	p.anchors = sync.OnceValue(p.findAnchors)
	p.footer = sync.OnceValue(p.findFooter)
	p.relatedBlocks = sync.OnceValue(p.findRelatedBlocks)
	return p
}
