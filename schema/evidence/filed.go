package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromFiledUnder offers the words of a link beside the headline whose folder names the field, as /genre/noir does.
func fromFiledUnder(s *search) {
	if kind := s.term.Kind; kind != vocab.Text && kind != vocab.Organization && kind != vocab.Person && s.term.Concept.ID != "tags" || s.headline().box == nil {
		return
	}
	o, h := s.Outline(), s.headline()
	for i := max(0, h.at-2); i < min(len(o.Runs), h.box.To+maxCaptionRuns); i++ {
		if !h.box.Holds(i) && s.isFiledUnder(i) && s.zonesOf(o.Runs[i].Box) == zoned {
			s.offerAt(i, "link", weigh.Of("source.filed-under"), s.likeLinks(i)...)
			return
		}
	}
	// Further off, even in a menu, the page's title tells which of such links is the subject's.
	for i, r := range o.Runs {
		if s.term.Kind != vocab.Person && !h.box.Holds(i) && r.Box.Within(2, atom.A) != nil && s.isInTitle(r.Text) && s.isFiledUnder(i) {
			s.offer(candidate{texts: []string{r.Text}, features: weigh.Of("source.filed-in-title"), kind: "link", run: i, node: r.Box.Node})
			return
		}
	}
}

func (s *search) isFiledUnder(i int) bool {
	r := s.Outline().Runs[i]
	link := r.Box.Within(2, atom.A)
	if link == nil || len(r.Text) > maxLabelBytes || s.isAction(i) || s.term.Match(vocab.Key(r.Text)) > 0 {
		return false
	}
	path, _, _ := strings.Cut(link.Attr("href"), "?")
	steps := strings.Split(strings.TrimSuffix(path, "/"), "/")
	folders := steps[max(0, len(steps)-2) : len(steps)-1]
	if s.term.Concept.ID == "team" && len(steps) < maxNameWords*2 { // as in /team/7/reno
		folders = steps[:len(steps)-1]
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		key := vocab.Key(folder)
		return s.term.Is(key) >= vocab.Synonym && !vocab.Words("not-class")[key]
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
	link := p.Outline().Runs[i].Box.Within(2, atom.A)
	if link == nil {
		return ""
	}
	path, _, _ := strings.Cut(link.Attr("href"), "?")
	steps := strings.Split(strings.TrimSuffix(path, "/"), "/")
	return strings.Join(steps[max(0, len(steps)-2):len(steps)-1], "")
}

// likeLinks returns the text of a run and, if it is a link, of those after it on its line that lead into the same folder.
func (p *Page) likeLinks(i int) []string {
	o := p.Outline()
	texts, folder := []string{o.Runs[i].Text}, p.folderAt(i)
	for next, end := i+1, o.LineEnd(i); folder != "" && next < end; next++ {
		if text := o.Runs[next].Text; p.folderAt(next) == folder {
			texts = append(texts, text)
		} else if !isConjunction(text) && !isSeparator(text) {
			break
		}
	}
	return texts
}
