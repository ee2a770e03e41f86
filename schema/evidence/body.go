package evidence

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromArticle offers the page's main text: the article, or a thread's first post.
func fromArticle(s *search) {
	if s.term.Kind != vocab.Body {
		return
	}
	thread := vocab.Words("thread").In(s.term.Key+" "+s.term.Hint) || s.isThread()
	if thread && s.offerPost(s.firstPost()) {
		return
	}
	text, at := content.Article(s.doc, s.Outline())
	if at == nil {
		return
	}
	if thread {
		if message := s.messageAmongFacts(); message != nil && s.offerPost(message) {
			return
		}
	}
	if twin := s.earlierTwin(at); twin != nil && (s.offerPost(s.firstPost()) || thread && s.offerPost(s.boxOf(twin))) {
		return
	}
	s.offer(candidate{texts: []string{text}, features: weigh.Of("source.article").If(thread, "doubt.thread"), kind: "article", node: at})
}

// messageAmongFacts returns the first block of prose on a page that is a record with labelled facts, such as a mail, a
// commit or a ticket, or nil.
func (s *search) messageAmongFacts() *outline.Box {
	o, h := s.Outline(), s.headline()
	isFact := func(i int) bool {
		return i == h.at || s.isLabel(i) && o.Preformatted(i) == nil && len(o.Runs[i].Text) <= maxLabelBytes || o.Runs[i].Box.Within(1, atom.Th, atom.Dt) != nil
	}
	from := h.at + 1
	for from < len(o.Runs) && (s.zonesOf(o.Runs[from].Box) != zoned || o.Runs[from].Box.Hidden || isFact(from) || isFact(max(0, from-1)) && !o.Runs[from].NewLine ||
		o.Runs[from].Box.Within(3, atom.Form, atom.A, atom.Td, atom.Li, atom.Dd) != nil || headingLevelAt(o.Runs[from].Box) > 0 || strings.Count(o.Runs[from].Text, " ") < 3) {
		from++
	}
	facts := 0
	for i := max(0, from-2*maxCaptionRuns); i < min(len(o.Runs), from+maxCaptionRuns); i++ {
		if i != h.at && isFact(i) {
			facts++
		}
	}
	if facts < 2 || from == len(o.Runs) {
		return nil
	}
	var message *outline.Box
	for b := o.Runs[from].Box; b != nil && b.From == o.LineStart(from); b = b.Parent {
		for i := b.From; i < b.To; i++ {
			if isFact(i) && message != nil {
				return message
			}
		}
		message = b
	}
	return message
}

func (p *Page) boxOf(n *html.Node) *outline.Box {
	for _, b := range p.Outline().Boxes {
		if b.Node == n && !b.Empty() {
			return b
		}
	}
	return nil
}

func (s *search) offerPost(post *outline.Box) bool {
	return post != nil && s.offer(candidate{texts: []string{strings.Join(s.Outline().Blocks(post.From, post.To), "\n\n")}, features: weigh.Of("source.post"), kind: "post", node: post.Node})
}

// earlierTwin returns the first element between the headline and n with the same markup as n, or nil.
// If there is one, n is a reply.
func (s *search) earlierTwin(n *html.Node) (twin *html.Node) {
	class := dom.Attr(n, "class")
	if class == "" || len(s.h1s) == 0 {
		return nil
	}
	for at := s.h1s[0]; at != nil; at = dom.Next(at, s.doc.Root) {
		if at == n {
			return twin
		}
		if twin == nil && at.DataAtom == n.DataAtom && dom.Attr(at, "class") == class && !dom.Contains(at, n) {
			twin = at
		}
	}
	return nil
}

// firstProse returns the first run after the headline that is a long sentence of the page's content.
func (s *search) firstProse() int {
	runs := s.Outline().Runs
	for i := s.headline().at + 1; i < len(runs); i++ {
		if r := runs[i]; len(r.Text) > 2*minLeadBytes && isSentence(r.Text) && !r.Box.Hidden && s.zonesOf(r.Box)&(chrome|related|sidebar) == 0 {
			return i
		}
	}
	return len(runs)
}

// firstPost returns the body of the first message after the headline, or nil.
func (s *search) firstPost() *outline.Box {
	var post *outline.Box
	prose := s.firstProse()
	for _, b := range s.Outline().Boxes {
		if post != nil && b.From >= post.To {
			break
		}
		if b.Empty() || b.Hidden || b.From <= s.headline().at || s.zonesOf(b)&(chrome|related|sidebar) != 0 {
			continue
		}
		// Some forums mark up the opening post as the first comment.
		names := s.namesOf(b)
		isBody := names.has(vocab.Words("post-body")) || b.From <= prose && names.has(vocab.Words("comment-body"))
		if post != nil && b.Parent == post && (b.Attr("class") == "content" || b.Attr("itemprop") == "text") || isBody && (post == nil || s.Outline().Size(b.From, b.To)*3 > s.Outline().Size(post.From, post.To)) {
			post = b
		}
	}
	return post
}

func (s *search) isThread() bool {
	for _, g := range []graph{s.linkedData(), s.markedUp()} {
		for _, t := range g.things {
			if t.is("DiscussionForumPosting", "QAPage", "Question") {
				return true
			}
		}
	}
	return false
}
