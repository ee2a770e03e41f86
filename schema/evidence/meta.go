package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// readMeta returns the contents of meta tags by lower-case name, with the
// canonical link and the page's language among them.
func (p *Page) readMeta() map[string][]string {
	meta := map[string][]string{}
	add := func(name, content string) {
		if content = strings.Join(prop{text: content}.lines(), " "); name != "" && content != "" {
			meta[name] = append(meta[name], content)
		}
	}
	add("lang", p.doc.Lang())
	for _, n := range p.metaTags {
		if n.DataAtom == atom.Meta {
			add(strings.ToLower(cmp.Or(dom.Attr(n, "property"), dom.Attr(n, "name"), strayProperty(n))), dom.Attr(n, "content"))
		} else if dom.HasToken(n, "rel", "canonical") {
			add("canonical", dom.Attr(n, "href"))
		}
	}
	// Twitter's cards carry pairs of their own, such as "Written by" and a name.
	for _, i := range []string{"1", "2"} {
		if label, data := meta["twitter:label"+i], meta["twitter:data"+i]; len(label) > 0 && len(data) > 0 {
			add("twitter:"+strings.ToLower(label[0]), data[0])
		}
	}
	return meta
}

// strayProperty returns the microdata name of a tag that is in no item.
func strayProperty(n *html.Node) string {
	name := dom.Attr(n, "itemprop")
	for ; name != "" && n != nil; n = n.Parent {
		if dom.HasAttr(n, "itemscope") || dom.HasAttr(n, "itemtype") {
			return ""
		}
	}
	return name
}

func (p *Page) firstMeta(name string) string {
	if contents := p.meta()[name]; len(contents) > 0 {
		return contents[0]
	}
	return ""
}

func fromMeta(s *search) {
	if s.field.Type == shape.Array && (s.term.Kind == vocab.Title || s.term.Kind == vocab.Link) {
		return // the page's own title or address is not a list
	}
	meta := s.meta()
	for _, name := range s.term.Concept.Meta {
		isPerson := s.term.Kind == vocab.Person
		features := weigh.Of("source.meta").If(isPerson, "doubt.meta-person").If(isPerson && s.isSiteName(s.firstMeta(name)), "doubt.site-as-person")
		if s.offer(candidate{texts: meta[name], features: features, kind: "meta", at: name, machine: true}) {
			return
		}
	}
	for _, name := range slices.Sorted(maps.Keys(meta)) {
		if fit := s.term.Match(vocab.Key(localName(name))); fit > vocab.Near && strings.Count(name, ":") < 2 && name != "og:type" && name != "twitter:creator" && name != "twitter:site" {
			s.offer(candidate{texts: meta[name], features: weigh.Of("source.named-meta"), fit: fit, kind: "meta", at: name, machine: true})
		}
	}
}
