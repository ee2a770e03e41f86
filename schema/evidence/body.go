package evidence

import (
	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// fromArticle offers the page's main text.
func fromArticle(s *search) {
	if s.term.Kind != vocab.Body {
		return
	}
	if text, at := content.Article(s.doc); at != nil {
		s.offer(candidate{texts: []string{text}, score: certain, kind: "article", node: at})
	}
}
