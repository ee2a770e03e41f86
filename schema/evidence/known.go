package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxCaptionRuns is how far around the headline a fact may stand with no label.
const maxCaptionRuns = 24

// fromKnownValues offers text beside the headline that needs no label to be recognised.
func fromKnownValues(s *search) {
	recognised := value.Recogniser(s.field, s.term)
	if recognised == nil || s.headline().box == nil {
		return
	}
	o, h := s.Outline(), s.headline()
	for i := max(0, h.at-maxCaptionRuns/6); i < min(len(o.Runs), h.box.To+maxCaptionRuns); i++ {
		labelled := i > 0 && !h.box.Holds(i-1) && (s.isLabel(i-1) && strings.HasSuffix(o.Runs[i-1].Text, ":") || s.term.Kind == vocab.Duration && vocab.Known(vocab.Key(o.Runs[i-1].Text)))
		if h.box.Holds(i) || labelled || strings.HasSuffix(o.Runs[i].Text, ":") || len(o.Runs[i].Text) > maxBylineBytes {
			continue
		}
		for _, part := range titleParts(strings.Trim(o.Runs[i].Text, "|•·–—- ")) {
			switch {
			case s.term.Kind == vocab.Duration && s.followsFigure(i+1):
			case recognised(part) && part == o.Runs[i].Text:
				s.offerAt(i, "text", weigh.Of("source.known-value"), s.likeLinks(i)...)
			case recognised(part):
				s.offerAt(i, "text", weigh.Of("source.known-value"), part)
			case s.endsWithKnownValue(i, part):
				s.offerAt(i, "text", weigh.Of("source.known-ending"), part)
			}
		}
	}
}

// fromBadges offers a picture under the headline whose description is one of a closed set of values, as a film's certificate is.
func fromBadges(s *search) {
	h := s.headline()
	if !s.term.Concept.Closed || h.box == nil {
		return
	}
	for _, b := range s.Outline().Boxes {
		if b.Tag() != atom.Img || b.From < h.box.To || b.From > h.box.To+maxCaptionRuns {
			continue
		}
		if alt := b.Attr("alt"); len(alt) < maxLabelBytes && s.term.Concept.Values[vocab.Key(alt)] {
			s.offerFrom(b.From, candidate{texts: []string{strings.ReplaceAll(alt, "_", "-")}, features: weigh.Of("source.badge"), kind: "image", node: b.Node})
		}
	}
}

// endsWithKnownValue recognises "Field Operations" by its last word, unless it is a link or a heading.
func (s *search) endsWithKnownValue(i int, text string) bool {
	words := strings.Fields(text)
	if c := s.term.Concept; c.Closed || len(s.field.Enum) > 0 || len(words) < 2 || len(words) > 3 || !c.Values[vocab.Key(words[len(words)-1])] {
		return false
	}
	b := s.Outline().Runs[i].Box
	return b.Within(3, atom.A, atom.Button) == nil && headingLevelAt(b) == 0 && !slices.ContainsFunc(words, func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
}

// fromUnits offers a short text in which the field's name is the unit of a figure: "27 mpg city / 36 mpg hwy".
func fromUnits(s *search) {
	if s.term.Kind != vocab.Text || s.field.Type > shape.String {
		return
	}
	for i, r := range s.Outline().Runs {
		if len(r.Text) > maxLabelBytes || !value.HasDigit(r.Text) {
			continue
		}
		figure, rest, _ := strings.Cut(r.Text[strings.IndexFunc(r.Text, unicode.IsDigit):], " ")
		unit, _, _ := strings.Cut(rest, " ")
		isName := unit != strings.ToLower(unit) && unit != strings.ToUpper(unit) // "2026 Team Report"
		if !isName && !strings.ContainsFunc(figure, unicode.IsLetter) && s.term.Is(vocab.Key(unit)) >= vocab.Hinted {
			s.offerAt(i, "text", weigh.Of("source.unit"), r.Text)
		}
	}
}

// fromStockNotice offers "In stock", "Sold out" or a button to buy.
func fromStockNotice(s *search) {
	if s.term.Kind != vocab.Availability {
		return
	}
	for i, r := range s.Outline().Runs {
		if len(r.Text) > maxLabelBytes || r.Box.Hidden || s.isLabel(i) {
			continue
		}
		if key := vocab.Key(r.Text); vocab.Words("stock-notice")[key] || strings.HasPrefix(strings.ToLower(r.Text), "in stock") {
			s.offerAt(i, "text", weigh.Of("source.stock-notice"), r.Text)
		} else if vocab.Words("buy").In(key) && (len(s.field.Enum) > 0 || s.field.Type == shape.Boolean) {
			s.offerAt(i, "text", weigh.Of("source.buy-button"), r.Text)
		}
	}
}

var standardCodes = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"isbn":           regexp.MustCompile(`\b(97[89](?:-?\d){10})\b`),
		"doi":            regexp.MustCompile(`\b(10\.\d{4,9}/\S*[^\s.,;)])`),
		"engine":         regexp.MustCompile(`(?i)^(\d\.\d[ -]?(?:l|liter|litre)\b[^.]{0,50}\b(?:[VIH]-?\d{1,2}|cyl|cylinder)\b[^.]{0,40})$`),
		"content-rating": regexp.MustCompile(`\bRated (PG-13|PG|G|R|NC-17)\b`),
		"height":         regexp.MustCompile(`\b([4-7](?:' ?\d{1,2}"?|-\d{1,2}))[ ,/|]+\d{2,3} ?lbs?\b`),
		"weight":         regexp.MustCompile(`\b[4-7](?:' ?\d{1,2}"?|-\d{1,2})[ ,/|]+(\d{2,3} ?lbs?)\b`),
		"year":           regexp.MustCompile(`\(((?:19|20)\d\d)\)$`),
	}
})

// fromStandardCodes offers a value with a form of its own, such as an ISBN or a DOI, that stands at or under the headline.
func fromStandardCodes(s *search) {
	pattern := standardCodes()[s.term.Concept.ID]
	if pattern == nil || s.headline().box == nil {
		return
	}
	o, h := s.Outline(), s.headline()
	end := h.box.To + 4*maxCaptionRuns
	if s.term.Concept.ID == "year" {
		end = h.box.To + 1
	}
	for i := h.at; i < min(len(o.Runs), end); i++ {
		if text := o.Runs[i].Text; len(text) <= maxBylineBytes {
			if m := pattern.FindStringSubmatch(text); m != nil && s.offerAt(i, "text", weigh.Of("source.standard-code"), m[1]) {
				return
			}
		}
	}
}
