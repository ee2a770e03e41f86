package evidence

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A headline is the visible text that names the page's subject. Everything
// else is weighed by its distance from it.
type headline struct {
	box   *box
	at    int // its first run; -1 when the page has none
	text  string
	score float64
}

// maxHeadlineBytes bounds a headline.
const maxHeadlineBytes = 300

// findHeadline picks the heading that best agrees with the page's title.
func (p *Page) findHeadline() headline {
	o := p.outline()
	best := headline{at: -1, score: 0.42}
	titles := p.statedTitles()
	consider := func(b *box, rank float64) {
		if b.empty() || o.size(b.from, b.to) > maxHeadlineBytes || rank+0.6 <= best.score {
			return
		}
		for _, text := range p.headingTexts(b) {
			score := rank + 0.6*agreementWith(text, titles)
			if score > best.score {
				if score -= p.doubtAbout(b, text); score > best.score {
					best = headline{b, b.from, text, score}
				}
			}
		}
	}
	for _, b := range o.boxes {
		if level := dom.HeadingLevel(b.node); level > 0 {
			consider(b, []float64{0.5, 0.28, 0.2, 0.15, 0.1, 0.1}[level-1])
		}
	}
	for _, b := range o.boxes {
		if best.score < 0.75 && !b.empty() && o.lineEnd(b.from) >= b.to && dom.HeadingLevel(b.node) == 0 {
			rank := 0.0
			if p.namesOf(b).has(vocab.Words("headline")) {
				rank = 0.18
			} else if b.within(0, atom.B, atom.Strong, atom.Font) != nil {
				rank = 0.04
			}
			consider(b, rank)
		}
	}
	return best
}

// headingTexts returns a heading whole and, where it has parts such as a kicker or a badge, each part.
func (p *Page) headingTexts(b *box) []string {
	o := p.outline()
	from := b.from
	for from < b.to-1 && o.runs[from].box != b && p.namesOf(o.runs[from].box).has(vocab.Words("kicker")) {
		from++
	}
	texts := []string{strings.TrimLeft(withoutAnchor(o.text(from, b.to)), ": ")}
	if b.to-b.from > 1 && b.to-b.from <= 4 && dom.HeadingLevel(b.node) > 0 {
		for i, r := range o.runs[b.from:b.to] {
			next := b.from + i + 1
			apart := next == b.to || o.runs[next].box != r.box || o.runs[next].newLine
			if apart && (i == 0 || r.box != o.runs[next-2].box || r.newLine) && len(r.text) > len(texts[0])/3 && !hasAnyPrefix(r.text, "—", "–", "- ", ",", ":") && (r.box == b || r.box.within(0, atom.Span, atom.Div, atom.A) != nil) && r.box.within(2, atom.Code) == nil {
				texts = append(texts, r.text)
			}
		}
	}
	return texts
}

// withoutAnchor drops the mark or icon that links a heading to itself. "C#" keeps its sign.
func withoutAnchor(heading string) string {
	heading = strings.TrimRightFunc(heading, func(r rune) bool { return r == ' ' || r == '¶' || r == '§' || unicode.Is(unicode.Co, r) })
	if rest, ok := strings.CutSuffix(heading, "#"); ok && len(rest)-strings.LastIndexByte(rest, ' ') != 2 {
		return strings.TrimSpace(rest)
	}
	return heading
}

// doubtAbout is what speaks against a box as the headline.
func (p *Page) doubtAbout(b *box, text string) (doubt float64) {
	if p.isSiteName(text) {
		doubt += 0.5
	}
	if parts := titleParts(p.title()); len(parts) > 1 && parts[len(parts)-1] == text && b.within(4, atom.Header) != nil && b.within(6, atom.Main, atom.Article) == nil {
		doubt += 0.35 // a banner with the site's name, which titles end with
	}
	if key := vocab.Key(text); vocab.Words("banner")[key] || strings.HasPrefix(key, "career at ") || strings.HasPrefix(key, "job at ") {
		doubt += 0.25
	}
	if b.hidden {
		doubt += 0.15
	}
	if link := p.outline().runs[b.from].box.within(3, atom.A); link != nil {
		if u, err := url.Parse(dom.Attr(link.node, "href")); err == nil && (u.Path == "/" || u.Path == "" && u.Host != "") && u.RawQuery == "" {
			doubt += 0.4
		}
		doubt += 0.02
	}
	for at, level := b, 0; at != nil && at.parent != nil && level < 5; at, level = at.parent, level+1 {
		if p.ownZones(at)&(chrome|related) != 0 && at.tag() != atom.Header || level < 2 && p.namesOf(at).has(vocab.Words("logo")) {
			return doubt + 0.2
		}
	}
	return doubt
}

// statedTitles returns the words of each title that the page's head gives, and of their parts.
func (p *Page) statedTitles() [][]string {
	var titles [][]string
	for _, title := range []string{p.firstMeta("og:title"), p.title()} {
		if title == "" || len(title) > maxNameBytes {
			continue
		}
		title = p.withoutSiteName(title)
		titles = append(titles, strings.Fields(vocab.Key(title)))
		if at := strings.LastIndex(title, " by "); at > 0 && p.wants("isbn", "publisher") { // "Emma by Ann Lee"
			titles = append(titles, strings.Fields(vocab.Key(title[:at])))
		}
		if parts := titleParts(title); len(parts) > 1 {
			longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
			titles = append(titles, strings.Fields(vocab.Key(parts[0])), strings.Fields(vocab.Key(longest)))
		}
	}
	return titles
}

// agreementWith returns the best F1 between the words of text and of a title.
func agreementWith(text string, titles [][]string) (best float64) {
	words := strings.Fields(vocab.Key(text))
	for _, title := range titles {
		shared := 0
		for _, word := range words {
			if slices.Contains(title, word) {
				shared++
			}
		}
		f1 := 2 * float64(min(shared, len(title))) / float64(max(1, len(words)+len(title)))
		if shared == len(words) && shared > 1 && f1 > 0.45 { // titles pad the name with keywords
			f1 = 0.5 + f1/2
		}
		best = max(best, f1)
	}
	return best
}
