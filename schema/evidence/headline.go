package evidence

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A headline is the visible text that names the page's subject. Everything
// else is weighed by its distance from it.
type headline struct {
	box   *outline.Box
	at    int // its first run; -1 when the page has none
	text  string
	score weigh.Score
}

// maxHeadlineBytes bounds a headline.
const maxHeadlineBytes = 300

// findHeadline prefers a heading that opens the page's own text to one that the template fixes.
func (p *Page) findHeadline() headline {
	const maxLevels = 6
	o := p.Outline()
	isFixed := func(b *outline.Box) bool { return p.isFixed(b.From, b.To) }
	best := p.bestHeadline(func(*outline.Box) bool { return false })
	if best.box == nil || !isFixed(best.box) {
		return best
	}
	end := p.ownTextFrom(best.at)
	isUnfit := func(b *outline.Box) bool { return b.From > end || isFixed(b) || !site.NamesPage(o, b, p.title()) }
	if own := p.bestHeadline(isUnfit); own.box != nil && !isUnfit(own.box) {
		return own
	}
	for _, b := range o.Boxes {
		if dom.HeadingLevel(b.Node) > 0 && !b.Empty() && o.Size(b.From, b.To) <= maxHeadlineBytes && !isUnfit(b) && b.Within(maxLevels, atom.Nav, atom.Aside, atom.Li) == nil {
			if text := p.headingTexts(b)[0]; len(p.doubtsAbout(b, text)) == 0 {
				return headline{b, b.From, text, 0}
			}
		}
	}
	return best
}

// ownTextFrom returns the run at which, from run i on, the page has said a line of its own or more than a tag line,
// outside links and headings.
func (p *Page) ownTextFrom(i int) int {
	const maxTagLineBytes = 150
	runs := p.Outline().Runs
	for own, all := 0, 0; i < len(runs); i++ {
		if r := runs[i]; r.Box.Within(2, atom.A) == nil && headingLevelAt(r.Box) == 0 {
			if all += len(r.Text); !p.isFixed(i, i+1) {
				own += len(r.Text)
			}
		}
		if own > minLeadBytes || all > maxTagLineBytes {
			break
		}
	}
	return i
}

// bestHeadline picks the heading that best agrees with the page's title.
func (p *Page) bestHeadline(excluded func(*outline.Box) bool) headline {
	o, titles, best := p.Outline(), p.statedTitles(), headline{at: -1}
	// Doubts only lower a score, so a box that could not win in full agreement is not read.
	ceilings := map[weigh.Feature]weigh.Score{}
	canWin := func(rank weigh.Feature) bool {
		if _, known := ceilings[rank]; !known {
			ceilings[rank] = weigh.Of("headline.any", rank, "headline.agrees").Score()
		}
		return ceilings[rank] > best.score
	}
	consider := func(b *outline.Box, rank weigh.Feature) {
		if b.Empty() || o.Size(b.From, b.To) > maxHeadlineBytes || !canWin(rank) || excluded(b) {
			return
		}
		for _, text := range p.headingTexts(b) {
			if text != p.title() && !strings.ContainsFunc(text, unicode.IsLetter) && dom.HeadingLevel(b.Node) != 1 {
				continue // a section's number
			}
			if features := weigh.Of("headline.any", rank).By("headline.agrees", agreementWith(text, titles), weigh.Whole); features.Score() > best.score {
				if score := features.And(p.doubtsAbout(b, text)).Score(); score > best.score {
					best = headline{b, b.From, text, score}
				}
			}
		}
	}
	for _, b := range o.Boxes {
		if level := dom.HeadingLevel(b.Node); level > 0 {
			consider(b, []weigh.Feature{"headline.h1", "headline.h2", "headline.h3", "headline.h4", "headline.h5", "headline.h5"}[level-1])
		}
	}
	if !slices.ContainsFunc([]weigh.Feature{"headline.named", "headline.bold", ""}, canWin) {
		return best
	}
	for _, b := range o.Boxes {
		switch {
		case b.Empty() || o.Size(b.From, b.To) > maxHeadlineBytes || o.LineEnd(b.From) < b.To && b.Attr("class") != "title" || dom.HeadingLevel(b.Node) > 0:
		case p.namesOf(b).has(vocab.Words("headline")):
			consider(b, "headline.named")
		case b.Within(0, atom.B, atom.Strong, atom.Font) != nil:
			consider(b, "headline.bold")
		default:
			consider(b, "")
		}
	}
	if best.box == nil {
		return p.firstTitle()
	}
	return best
}

// firstTitle is for a page whose title element agrees with nothing. It returns the line that is called the title and
// comes before all headings, or else the first heading if no other is of its rank.
func (p *Page) firstTitle() headline {
	o := p.Outline()
	for i, section := range o.Sections() {
		b := section.Head
		text := outline.WithoutAnchor(o.Text(b.From, o.LineEnd(b.From)))
		if section.Level < outline.Minor {
			if len(text) > maxHeadlineBytes || slices.ContainsFunc(o.Sections()[i+1:], func(s *outline.Section) bool { return s.Level <= section.Level }) {
				break
			}
		} else if text = o.Runs[b.From].Text; b.Attr("class") != "title" {
			continue
		}
		if len(p.doubtsAbout(b, text)) == 0 {
			return headline{b, b.From, text, 0}
		}
	}
	return headline{at: -1}
}

// headingTexts returns a heading whole and, where it has parts such as a kicker or a badge, each part.
func (p *Page) headingTexts(b *outline.Box) []string {
	o := p.Outline()
	from := b.From
	for from < b.To-1 && o.Runs[from].Box != b && p.namesOf(o.Runs[from].Box).has(vocab.Words("kicker")) {
		from++
	}
	texts := []string{strings.TrimLeft(outline.WithoutAnchor(o.Text(from, b.To)), ": ")}
	if b.To-b.From > 1 && b.To-b.From <= 4 && (dom.HeadingLevel(b.Node) > 0 || o.Runs[b.From].Box == b) {
		for i, r := range o.Runs[b.From:b.To] {
			next := b.From + i + 1
			resumes := next+1 < b.To && o.Runs[next+1].Box == r.Box && o.LineEnd(next) > next+1 && o.Runs[next].Box.Within(1, atom.A) != nil
			apart := next == b.To || o.Runs[next].Box != r.Box && !resumes || o.Runs[next].NewLine
			if apart && (i == 0 || r.Box != o.Runs[next-2].Box || r.NewLine) && len(r.Text) > len(texts[0])/3 && !hasAnyPrefix(r.Text, "—", "–", "- ", ",", ":") && (r.Box == b || r.Box.Within(0, atom.Span, atom.Div, atom.A) != nil) && r.Box.Within(2, atom.Code) == nil {
				texts = append(texts, r.Text)
			}
		}
	}
	return texts
}

// doubtsAbout returns what speaks against a box as the headline.
func (p *Page) doubtsAbout(b *outline.Box, text string) weigh.Features {
	parts, key := titleParts(p.title()), vocab.Key(text)
	endsTitle := len(parts) > 1 && strings.EqualFold(parts[len(parts)-1], text)
	link := p.Outline().Runs[b.From].Box.Within(3, atom.A)
	if link != nil && !dom.HasAttr(link.Node, "href") {
		link = nil
	}
	opensTitle := link != nil && len(parts) > 1 && parts[0] == text
	doubts := weigh.Of().If(p.isSiteName(text) || p.namesOf(b).has(vocab.Words("site-name")), "unlikely.site-name").If(b.Hidden, "unlikely.hidden").
		If(endsTitle && b.Within(4, atom.Header) != nil && b.Within(6, atom.Main, atom.Article) == nil, "unlikely.banner").
		If(vocab.Words("banner")[key] || endsTitle && p.headingFollows(b, parts[0]) || opensTitle && p.headingFollows(b, parts[len(parts)-1]), "unlikely.page-type")
	if link != nil {
		u, err := url.Parse(link.Attr("href"))
		doubts = doubts.With("unlikely.link").If(err == nil && (u.Path == "/" || u.Path == "" && u.Host != "") && u.RawQuery == "", "unlikely.home-link")
	}
	for at, level := b, 0; at != nil && at.Parent != nil && level < 5; at, level = at.Parent, level+1 {
		if p.ownZones(at)&(chrome|related) != 0 && at.Tag() != atom.Header || level < 2 && p.namesOf(at).has(vocab.Words("logo")) {
			return doubts.With("unlikely.chrome")
		}
	}
	return doubts
}

// headingFollows reports whether the next heading after b has the given text.
func (p *Page) headingFollows(b *outline.Box, text string) bool {
	runs := p.Outline().Runs
	next := slices.IndexFunc(runs[b.To:], func(r outline.Run) bool { return headingLevelAt(r.Box) > 0 })
	return next >= 0 && slices.ContainsFunc(runs[b.To+next:min(len(runs), b.To+next+maxCaptionRuns)], func(r outline.Run) bool { return r.Text == text && headingLevelAt(r.Box) > 0 })
}

// statedTitles returns the words of each title that the page's head gives, and of their parts.
func (p *Page) statedTitles() [][]string {
	var titles [][]string
	for _, title := range []string{p.firstMeta("og:title"), p.title()} {
		if title == "" || len(title) > maxNameBytes {
			continue
		}
		title = p.withoutSiteName(title)
		titles = append(titles, wordsOf(title))
		if at := strings.LastIndex(title, " by "); at > 0 && p.wants("isbn", "publisher") { // "Emma by Ann Lee"
			titles = append(titles, wordsOf(title[:at]))
		}
		if parts := titleParts(title); len(parts) > 1 {
			longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
			titles = append(titles, wordsOf(parts[0]), wordsOf(longest))
		}
	}
	return titles
}

// agreementWith returns the best F1 between the words of text and of a title, in thousandths.
func agreementWith(text string, titles [][]string) (best int) {
	words := wordsOf(text)
	for _, title := range titles {
		shared, unmatched := 0, slices.Clone(title)
		for _, word := range words {
			if at := slices.Index(unmatched, word); at >= 0 {
				shared, unmatched = shared+1, slices.Delete(unmatched, at, at+1)
			}
		}
		f1 := 2 * weigh.Whole * shared / max(1, len(words)+len(title))
		if shared == len(words) && shared > 1 && f1 > 450 { // titles pad the name with keywords
			f1 = (weigh.Whole + f1) / 2
		}
		best = max(best, f1)
	}
	return best
}

// wordsOf keeps "ClassPath" one word, since titles and headings differ in their capitals.
func wordsOf(text string) []string { return strings.Fields(vocab.Key(strings.ToLower(text))) }
