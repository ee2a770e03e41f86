package docx

import (
	"github.com/swarmtab/swarmtab/crawl/office/drawing"
	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

type noteID struct {
	kind markup.NoteKind
	id   string
}

type note struct {
	content *pack.Element
	part    drawing.Part
	mark    string // set once the text has referred to it
}

func (s *story) readNotes() {
	s.known = map[noteID]*note{}
	for kind, relation := range [...]string{markup.Footnote: "footnotes", markup.Endnote: "endnotes", markup.Comment: "comments"} {
		if name := s.Relations.First(relation); name != "" {
			part := s.partNamed(name)
			for _, e := range s.Package.Tree(name).All() {
				s.known[noteID{markup.NoteKind(kind), e.Attr("id")}] = &note{content: e, part: part}
			}
		}
	}
}

// markOf returns the mark of a note, and has the note written at the document's end.
func (d *document) markOf(kind markup.NoteKind, reference *pack.Element) string {
	n := d.known[noteID{kind, reference.Attr("id")}]
	if n == nil {
		return ""
	}
	if n.mark == "" {
		n.mark = d.notes.Add(kind, func(mark string) {
			s := d.within(n.part)
			s.label = markup.Signed(mark, n.content.Attr("author"))
			s.write(n.content)
		})
	}
	return n.mark
}
