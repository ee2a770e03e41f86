package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown/icon"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// kind is what a page declares itself to be, in its head or its address. It may declare nothing.
type kind struct{ thread, story, product bool }

func (p *page) findKind() (k kind) {
	var types strings.Builder // Open Graph's properties and type, and JSON-LD
	for n := range dom.Children(p.doc.Head()) {
		if property := dom.Attr(n, "property"); property == "og:type" {
			types.WriteString("og:" + dom.Attr(n, "content") + " ")
		} else if types.WriteString(property); n.DataAtom == atom.Script && dom.Attr(n, "type") == "application/ld+json" {
			types.WriteString(dom.RawText(n))
		}
	}
	declares := func(names ...string) bool { return containsAny(types.String(), names...) }
	k.thread = declares(`"DiscussionForumPosting"`, `"QAPage"`) || containsAny(strings.ToLower(p.doc.URL), "forum", "//community.", "//discuss", "/discussion",
		"/thread/", "/threads/", "//boards.", "//answers.", "/t5/", "/bbs/", "topic=", "showtopic", "showthread", "viewtopic", "/topic/", "/questions/", "/comments/", "/issues/")
	for _, b := range p.Boxes {
		k.thread = k.thread || containsAny(b.Attr("itemtype"), "/DiscussionForumPosting", "/QAPage")
	}
	isList := declares(`"ItemList"`, `"CollectionPage"`, `"Blog"`)
	k.product = !k.thread && (declares("og:product ", ":price:amount") || !isList && declares(`"Product"`, `"ProductGroup"`))
	k.story = !k.thread && !k.product && (declares("article:published_time") || !isList && declares(`"Article"`, `NewsArticle"`, `"BlogPosting"`, `"Recipe"`))
	return k
}

// isControl reports whether b is the interface and not the text: a button, words for screen readers, a line such as
// "Add to basket", or a placeholder that a script has yet to fill. A button that is the title of what it opens is text.
func (p *page) isControl(b *part) bool {
	if b.hint&spoken != 0 {
		return !p.speaksForIcon(b)
	}
	if b.Tag() == atom.Button {
		opens := dom.HasAttr(b.Node, "aria-expanded") && !dom.HasAttr(b.Node, "aria-haspopup") && b.To > b.From+1
		if !opens && b.text < shortestTitle && b.headings+b.links == 0 && b.lines < 2 && !b.block.isHeading() {
			return true
		}
	}
	if b.literal || b.To != b.From+1 || p.Runs[b.From].Box != b.Box || b.text > shortestProse || !p.standsAlone(b) {
		return false
	}
	text := p.Runs[b.From].Text
	key := vocab.Key(text)
	return vocab.Words("command")[key] || p.thread && vocab.Words("forum-command")[key] || strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}")
}

// speaksForIcon reports whether words for screen readers give a value that others see as an icon: they are an answer,
// or all the text of a cell or a definition.
func (p *page) speaksForIcon(b *part) bool {
	const farthest = 4 // levels
	holder := b.Within(farthest, atom.Td, atom.Dd, atom.Li)
	return holder != nil && !b.inLink && !b.Empty() &&
		(holder.Span == b.Span && holder.Tag() != atom.Li || icon.AnswerOf(p.Runs[b.From].Text) != icon.None)
}

// standsAlone reports whether b is outside any sentence, heading, or manual's list or table.
func (p *page) standsAlone(b *part) bool {
	tag := b.block.Tag()
	return b.block.line.prose == 0 && !b.block.isHeading() && tag != atom.Dt && (p.thread || tag != atom.Td && tag != atom.Li) && !p.inRunningText(b)
}

// inRunningText reports whether b is an inline element with bare text beside it.
func (p *page) inRunningText(b *part) bool {
	isBare := func(i int) bool {
		return b.block.Holds(i) && len(p.Runs[i].Text) > len("|") && p.Runs[i].Box.Contains(b.Box)
	}
	return b != b.block && b.lines == 0 && (isBare(b.From-1) || isBare(b.To))
}

// isAnnounced reports whether b is links or pictures under a line such as "Related posts". A manual has its
// "Related packages" too, so the vaguer words count only above pictures.
func (p *page) isAnnounced(b *part) bool {
	pictured := b.images > 1 && b.prose < b.images*longestTeaser/2
	if b.links < 2 || !pictured && b.linked*5 <= b.text {
		return false
	}
	for i := max(b.From-1, 0); i <= b.From && i < b.To; i++ {
		r := p.Runs[i]
		if line := &p.parts[r.Box.Index]; r.NewLine && len(r.Text) <= shortestProse && (!line.inLink || line.block.isHeading()) {
			if key := vocab.Key(r.Text); vocab.Words("other-pages").In(key) || pictured && vocab.Words("other-pictures").In(key) {
				return true
			}
		}
	}
	return false
}
