package evidence

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// fromFiledUnder offers the words of a link beside the headline whose folder names the field, as /genre/noir does.
func fromFiledUnder(s *search) {
	if kind := s.term.Kind; kind != vocab.Text && kind != vocab.Organization && kind != vocab.Person && s.term.Concept.ID != "tags" || s.headline().box == nil {
		return
	}
	o, h := s.outline(), s.headline()
	for i := max(0, h.at-2); i < min(len(o.runs), h.box.to+maxCaptionRuns); i++ {
		folder := s.folderAt(i)
		if text := o.runs[i].text; folder == "" || h.box.holds(i) || len(text) > maxLabelBytes || s.isAction(i) || s.term.Match(vocab.Key(text)) > 0 {
			continue
		}
		if key := vocab.Key(folder); s.term.Is(key) >= vocab.Synonym && !vocab.Words("not-class")[key] && s.zonesOf(o.runs[i].box) == zoned {
			s.offerAt(i, "link", 0.6, s.likeLinks(i)...)
			return
		}
	}
}

// folderAt returns the last folder but one in the address that a run links to, or "".
func (p *Page) folderAt(i int) string {
	link := p.outline().runs[i].box.within(2, atom.A)
	if link == nil {
		return ""
	}
	path, _, _ := strings.Cut(dom.Attr(link.node, "href"), "?")
	steps := strings.Split(strings.TrimSuffix(path, "/"), "/")
	return strings.Join(steps[max(0, len(steps)-2):len(steps)-1], "")
}

// likeLinks returns the text of a run and, if it is a link, of those after it on its line that lead into the same folder.
func (p *Page) likeLinks(i int) []string {
	o := p.outline()
	texts, folder := []string{o.runs[i].text}, p.folderAt(i)
	for next, end := i+1, o.lineEnd(i); folder != "" && next < end; next++ {
		if text := o.runs[next].text; p.folderAt(next) == folder {
			texts = append(texts, text)
		} else if !isConjunction(text) && !isSeparator(text) {
			break
		}
	}
	return texts
}
