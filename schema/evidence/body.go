package evidence

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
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
	text, at := content.Article(s.doc)
	if at == nil {
		return
	}
	if twin := s.earlierTwin(at); twin != nil && (s.offerPost(s.firstPost()) || thread && s.offerPost(s.boxOf(twin))) {
		return
	}
	score := certain
	if thread {
		score = 0.9 // structured data knows better which post is the first
	}
	s.offer(candidate{texts: []string{text}, score: score, kind: "article", node: at})
}

func (p *Page) boxOf(n *html.Node) *box {
	for _, b := range p.outline().boxes {
		if b.node == n && !b.empty() {
			return b
		}
	}
	return nil
}

func (s *search) offerPost(post *box) bool {
	return post != nil && s.offer(candidate{texts: []string{strings.Join(s.outline().lines(post.from, post.to), "\n\n")}, score: certain, kind: "post", node: post.node})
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
	runs := s.outline().runs
	for i := s.headline().at + 1; i < len(runs); i++ {
		if r := runs[i]; len(r.text) > 2*minLeadBytes && isSentence(r.text) && !r.box.hidden && s.zonesOf(r.box)&(chrome|related|sidebar) == 0 {
			return i
		}
	}
	return len(runs)
}

// firstPost returns the body of the first message after the headline, or nil.
func (s *search) firstPost() *box {
	var post *box
	prose := s.firstProse()
	for _, b := range s.outline().boxes {
		if post != nil && b.from >= post.to {
			break
		}
		if b.empty() || b.hidden || b.from <= s.headline().at || s.zonesOf(b)&(chrome|related|sidebar) != 0 {
			continue
		}
		// Some forums mark up the opening post as the first comment.
		names := s.namesOf(b)
		isBody := names.has(vocab.Words("post-body")) || b.from <= prose && names.has(vocab.Words("comment-body"))
		if post != nil && b.parent == post && (dom.Attr(b.node, "class") == "content" || dom.Attr(b.node, "itemprop") == "text") || isBody && (post == nil || s.outline().size(b.from, b.to)*3 > s.outline().size(post.from, post.to)) {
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

// minLeadBytes is the least that reads as a description.
const minLeadBytes = 60

// fromLead offers the first paragraph under the headline as the description.
func fromLead(s *search) {
	o, h := s.outline(), s.headline()
	if s.term.Concept.ID != "description" || h.box == nil {
		return
	}
	for i := h.box.to; i < min(len(o.runs), h.box.to+4*maxCaptionRuns); i = o.lineEnd(i) {
		if headingLevelAt(o.runs[i].box) > 0 {
			return
		}
		if end := o.lineEnd(i); o.size(i, end) >= minLeadBytes && !s.isLabel(i) {
			if text := o.text(i, end); isSentence(text) && s.offerAt(i, "text", 0.58, text) {
				return
			}
		}
	}
}
