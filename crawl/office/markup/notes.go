package markup

import "strconv"

// NoteKind tells apart the notes that are gathered at a document's end.
type NoteKind int

// The kinds, in the order of their sections.
const (
	Footnote NoteKind = iota
	Endnote
	Comment
)

// Notes gathers notes as their marks are met. Its zero value is ready.
type Notes struct {
	kinds [3][]func()
}

// Add numbers a note and returns the mark that stands for it in the text. write is called later with the same mark.
// A mark is in brackets and not raised, so that it never reads as an exponent.
func (n *Notes) Add(kind NoteKind, write func(mark string)) string {
	number := len(n.kinds[kind]) + 1
	mark := "[" + [...]string{strconv.Itoa(number), LowerRoman.Format(number), "Comment " + strconv.Itoa(number)}[kind] + "]"
	n.kinds[kind] = append(n.kinds[kind], func() { write(mark) })
	return mark
}

// Write writes each kind of note under a heading. Notes that it meets on the way are written too.
func (n *Notes) Write(w *Writer) {
	for kind, heading := range [...]string{"Footnotes", "Endnotes", "Comments"} {
		for i := 0; i < len(n.kinds[kind]) && !w.Full(); i++ {
			if i == 0 {
				w.Heading(2, Plain(heading))
			}
			n.kinds[kind][i]()
		}
	}
}

// Signed returns the start of a comment: its mark and its author, if it has one.
func Signed(mark, author string) string {
	if author == "" {
		return mark
	}
	return mark + " " + author + ":"
}
