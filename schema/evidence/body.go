package evidence

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// fromArticle offers the page's main text: the article, or a thread's first post.
func fromArticle(s *search) {
	if s.term.Kind != vocab.Body {
		return
	}
	if post := s.firstPost(); post != nil {
		text := strings.Join(s.outline().lines(post.from, post.to), "\n\n")
		s.offer(candidate{texts: []string{text}, score: certain, kind: "post", node: post.node})
	} else if text, at := content.Article(s.doc); at != nil {
		s.offer(candidate{texts: []string{text}, score: certain, kind: "article", node: at})
	}
}

// firstPost returns the body of the first message after the headline, when the field or the page says that this is a thread.
func (s *search) firstPost() *box {
	if !vocab.Words("thread").In(s.term.Key+" "+s.term.Hint) && !s.isThread() {
		return nil
	}
	var post *box
	for _, b := range s.outline().boxes {
		if post != nil && b.from >= post.to {
			break
		}
		if b.empty() || b.hidden || b.from <= s.headline().at || s.zonesOf(b)&(chrome|related|sidebar) != 0 {
			continue
		}
		// Some forums mark up the opening post as the first comment.
		names := s.namesOf(b)
		isBody := names.has(vocab.Words("post-body")) || b.from < s.headline().at+2*maxCaptionRuns && names.has(vocab.Words("comment-body"))
		if isBody && (post == nil || s.outline().size(b.from, b.to)*3 > s.outline().size(post.from, post.to)) {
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
