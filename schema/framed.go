package schema

import (
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// frameContent matches the elements that hold the content of frames.
type frameContent struct{}

func (frameContent) Match(n *html.Node) bool { return dom.HasAttr(n, dom.FrameAttr) }

// extractAroundFrames reads the page's own values. A frame may be an advert, so frames count only if they hold most of
// the text and give values that the page lacks.
func (r *Reader) extractAroundFrames(doc *dom.Document, contextChars int) (Output, error) {
	if !doc.HasFrames {
		return r.extract(doc, contextChars)
	}
	own := &dom.Document{Root: scope{exclude: frameContent{}}.copy(doc.Root, true), URL: doc.URL, Partial: doc.Partial}
	alone, err := r.extract(own, contextChars)
	ownText := len(dom.Text(own.Body()))
	if err == nil && (alone.Envelope.Complete && len(alone.Envelope.Missing) == 0 || len(dom.Text(doc.Body())) < 2*ownText) {
		return alone, nil
	}
	framed, framedErr := r.extract(doc, contextChars)
	if err == nil && framedErr == nil && len(framed.Envelope.Sources) <= len(alone.Envelope.Sources) {
		return alone, nil
	}
	return framed, framedErr
}
