package markup

import (
	"strconv"
	"strings"
)

// Item is a paragraph's place in a list.
type Item struct {
	Level    int    // from 0
	Label    string // as it is shown, such as "3." or "2.1(b)"; empty for a bullet
	Number   int    // at its own level
	Numerals Numerals
}

// list is an open ul or ol, with its last item still open.
type list struct {
	level int
	kind  string // the ol's type, or "" for a ul
	next  int
}

// Item writes a list item. One whose label HTML cannot express is a paragraph that begins with that label.
func (w *Writer) Item(item Item, text Text) {
	if text.Blank() && item.Label == "" {
		return
	}
	kind := item.kind()
	if item.Label != "" && kind == "" {
		w.endListsFrom(item.Level)
		w.paragraph(Labelled(item.Label, text))
		return
	}
	w.endListsFrom(item.Level + 1)
	this := list{level: item.Level, kind: kind}
	if kind != "" {
		this.next = item.Number
	}
	if n := len(w.lists); n > 0 && w.lists[n-1] == this {
		w.end()
	} else {
		w.endListsFrom(item.Level)
		w.startList(this)
	}
	if kind != "" {
		w.lists[len(w.lists)-1].next++
	}
	w.start("li")
	w.inline(text, 0)
}

// Continue writes a further paragraph of the open item at a level.
func (w *Writer) Continue(level int, text Text) {
	if !text.Blank() {
		w.endListsFrom(level + 1)
		w.paragraph(text)
	}
}

// Labelled returns text with a label before it.
func Labelled(label string, text Text) Text {
	if label == "" {
		return text
	}
	return append(Plain(label+" "), text...)
}

// kind returns the type of an ol that shows the item's label, or "".
func (item Item) kind() string {
	switch item.Numerals {
	case Decimal, LowerLetters, UpperLetters, LowerRoman, UpperRoman:
	default:
		return ""
	}
	// After z, HTML counts aa, ab, and editors aa, bb.
	if lettered := item.Numerals == LowerLetters || item.Numerals == UpperLetters; item.Number < 1 || lettered && item.Number > 26 {
		return ""
	}
	mark, found := strings.CutPrefix(item.Label, item.Numerals.Format(item.Number))
	if found && (mark == "." || mark == ")" && item.Numerals == Decimal) {
		return string(item.Numerals)
	}
	return ""
}

func (w *Writer) startList(l list) {
	w.lists = append(w.lists, l)
	if l.kind == "" {
		w.start("ul")
		return
	}
	var attributes []string
	if l.kind != string(Decimal) {
		attributes = append(attributes, "type", l.kind)
	}
	if l.next != 1 {
		attributes = append(attributes, "start", strconv.Itoa(l.next))
	}
	w.start("ol", attributes...)
}

// EndLists closes the open lists, so that the next item begins another.
func (w *Writer) EndLists() { w.endListsFrom(0) }

func (w *Writer) endListsFrom(level int) {
	for n := len(w.lists); n > 0 && w.lists[n-1].level >= level; n-- {
		w.end()
		w.end()
		w.lists = w.lists[:n-1]
	}
}
