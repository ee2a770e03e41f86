package evidence

import (
	"slices"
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
		if s.zonesOf(o.runs[i].box) == zoned && !h.box.holds(i) && s.isFiledUnder(i) {
			s.offerAt(i, "link", 0.6, s.likeLinks(i)...)
			return
		}
	}
	// Further off, even in a menu, the page's title tells which of such links is the subject's.
	for i, r := range o.runs {
		if s.term.Kind != vocab.Person && !h.box.holds(i) && s.isInTitle(r.text) && s.isFiledUnder(i) {
			s.offer(candidate{texts: []string{r.text}, score: 0.55, kind: "link", run: i, node: r.box.node})
			return
		}
	}
}

func (s *search) isFiledUnder(i int) bool {
	r := s.outline().runs[i]
	link := r.box.within(2, atom.A)
	if link == nil || len(r.text) > maxLabelBytes || s.isAction(i) || s.term.Match(vocab.Key(r.text)).Share() > 0 {
		return false
	}
	path, _, _ := strings.Cut(dom.Attr(link.node, "href"), "?")
	steps := strings.Split(strings.TrimSuffix(path, "/"), "/")
	folders := steps[max(0, len(steps)-2) : len(steps)-1]
	if s.term.Concept.ID == "team" && len(steps) < maxNameWords*2 { // as in /team/7/reno
		folders = steps[:len(steps)-1]
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		key := vocab.Key(folder)
		return s.term.Is(key).Share() >= vocab.Synonym.Share() && !vocab.Words("not-class")[key]
	})
}

// isInTitle reports whether text is a few whole words of the page's title, other than the site's name or the headline.
func (p *Page) isInTitle(text string) bool {
	title := p.title()
	at := strings.Index(title, text)
	if len(text) < 2 || at < 0 || text == p.headline().text {
		return false
	}
	return squash(title[max(0, at-1):at]) == "" && squash(title[at+len(text):min(len(title), at+len(text)+1)]) == "" && !p.isSiteName(text)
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
