package crawl

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// mapTime is how long a map opens pages, since someone is waiting for it. The
// URLs that it has found by then are listed without being opened.
const mapTime = 20 * time.Second

// Link is a map's row.
type Link struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

func encodeLink(url, title string) encodedRow {
	return encodedRow{json: marshal(Link{URL: url, Title: title}), complete: true}
}

func (j *job) visitForMap(ctx context.Context, t task) *outcome {
	unopened := &outcome{task: t, row: encodeLink(t.URL, "")}
	if t.position > 0 && j.spec.Sitemap == sitemapOnly {
		return unopened
	}
	deadline := j.started.Add(mapTime)
	if t.position == 0 {
		deadline = deadline.Add(j.limits.PageTimeout)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	out := unopened
	if ctx.Err() == nil {
		out = j.visitPage(ctx, t)
	}
	out.cutShort = out.cutShort || ctx.Err() != nil || fetch.Unreachable(out.failure)
	if t.position == 0 && out.failure != nil && out.halt == nil && len(out.links)+len(out.next) == 0 && out.skip == frontier.Unknown {
		out.halt = errcode.New(errcode.Describe(out.failure).Code, t.URL+" cannot be mapped: "+out.failure.Error())
	}
	return out
}

// RankLinks puts the links that best match the query's words first. It drops
// none, and keeps the order of those that match equally.
func RankLinks(links []Link, query string) []Link {
	terms := words(query)
	type ranked struct {
		Link
		score int
	}
	scored := make([]ranked, len(links))
	for i, link := range links {
		scored[i] = ranked{link, relevance(link, terms)}
	}
	slices.SortStableFunc(scored, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	ordered := make([]Link, len(links))
	for i, link := range scored {
		ordered[i] = link.Link
	}
	return ordered
}

// relevance ranks by the number of terms that match, then by how well they match, then by fewest other words.
func relevance(link Link, terms []string) int {
	const perTerm, perQuality = 10_000, 100
	address := link.URL
	if u, err := url.Parse(link.URL); err == nil {
		address = u.Path + " " + u.RawQuery + " " + u.Fragment
	}
	inAddress, inTitle := words(address), words(link.Title)
	score := 0
	for _, term := range terms {
		if quality := match(inAddress, term) + match(inTitle, term); quality > 0 {
			score += perTerm + perQuality*quality
		}
	}
	if score == 0 {
		return 0
	}
	return score - min(len(inAddress), perQuality-1)
}

// match is 3 for the whole word, 2 for its plural or singular, and 1 for a part of a word.
func match(words []string, term string) int {
	best := 0
	for _, word := range words {
		switch {
		case word == term:
			return 3
		case strings.TrimSuffix(word, "s") == strings.TrimSuffix(term, "s"):
			best = 2
		case len(term) > 2 && strings.Contains(word, term):
			best = max(best, 1)
		}
	}
	return best
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
