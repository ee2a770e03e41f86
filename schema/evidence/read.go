package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// read turns a candidate's texts into a value of the field. What a label of the field's own name gives is taken as it
// stands, where it is not what the vocabulary expects.
func (s *search) read(c candidate) (any, bool) {
	literal := c.spelled && (s.term.Assumed || slices.Contains([]vocab.Kind{vocab.Code, vocab.Quantity, vocab.Duration, vocab.Date, vocab.Place, vocab.Organization}, s.term.Kind))
	if !literal || !s.term.Assumed || s.term.Kind != vocab.Code && s.term.Kind != vocab.Title {
		if v, ok := s.readAsConcept(c); ok || !literal || s.wantsLink() {
			return v, ok
		}
	}
	if len(strings.Join(c.texts, "")) > maxBylineBytes {
		return nil, false
	}
	return (&search{Page: s.Page, field: s.field, term: s.term.Plain()}).readAsConcept(c)
}

func (s *search) readAsConcept(c candidate) (any, bool) {
	values := s.values
	if s.field.Format == "date-time" && len(c.texts) > 1 && c.node != nil { // the time may be on the line below its date
		if d, ok := value.FindDate(c.texts[0]+", "+c.texts[1], values.Locale); ok && d.HasClock && d.Start < len(c.texts[0]) && d.End > len(c.texts[0]) {
			c.texts = []string{c.texts[0] + ", " + c.texts[1]}
		}
	}
	if s.wantsDate() && c.node != nil && len(c.texts) == 1 && !s.term.Verbatim {
		c.texts = []string{s.fullestDate(c.texts[0], c.node)}
	}
	if c.machine {
		values = values.Machine()
	}
	texts := s.tidy(c)
	if s.field.Type == shape.Array {
		var items []any
		if !c.whole {
			texts = s.split(texts)
		}
		for _, text := range texts {
			if v, ok := values.ReadAs(s.field.Item, s.term, text); ok {
				items = append(items, v)
			}
		}
		return items, len(items) > 0
	}
	if glue := s.glue(c); glue != "" {
		if glue == "\n" && (s.term.Extent != vocab.Line || !c.features.Has("source.purpose")) {
			texts = s.term.Extent.Of(texts)
		}
		texts = []string{strings.Join(texts, glue)}
	}
	for _, text := range texts {
		if v, ok := values.ReadAs(s.field, s.term, text); ok {
			return v, true
		}
	}
	return nil, false
}

// isLoose reports whether what names c often means something else.
func (c candidate) isLoose() bool {
	return c.fit > vocab.NoFit && (c.fit <= vocab.Near || c.kind == "class" && c.fit < vocab.Synonym) || c.features.Has("label.before-words", "label.mid-line", "source.attribute")
}

// glue is what joins several texts into one string, or "" when the first that fits is the value.
func (s *search) glue(c candidate) string {
	if s.field.Type > shape.String || s.field.Format != "" || len(s.field.Enum) > 0 {
		return ""
	}
	if c.whole {
		return "\n"
	}
	switch s.term.Kind {
	case vocab.Prose, vocab.Body, vocab.List:
		return "\n"
	case vocab.Text, vocab.Person, vocab.Address:
		return ", "
	case vocab.Place:
		return "; "
	}
	return ""
}

// tidy cleans texts as their kind demands, and drops repeats among short values.
func (s *search) tidy(c candidate) []string {
	kind, texts := s.term.Kind, c.texts
	if c.whole && (kind == vocab.Text || kind == vocab.Title) || kind == vocab.Money || kind == vocab.Prose || kind == vocab.Body || kind == vocab.List && s.term.Concept.ID != "tags" {
		return texts
	}
	if kind == vocab.Organization && !c.machine && len(texts) > minCards && s.field.IsScalar() {
		return nil // a menu of brands
	}
	if kind == vocab.Address && !c.machine {
		texts = postalLines(texts)
	}
	var out []string
	seen := map[string]bool{}
	for _, text := range texts {
		switch {
		case (text == "false" || text == "true") && kind != vocab.Text && kind != vocab.Availability && s.field.Type != shape.Boolean:
			text = ""
		case s.term.Concept.ID == "end":
			text = s.endOfRange(text, c)
		case s.wantsVersion() && (c.kind == "class" || c.kind == "heading"):
			text = value.Version(text)
		case kind == vocab.Person:
			text = personName(text, c.machine)
		case kind == vocab.Title:
			text = s.nameIn(text, c)
		case (kind == vocab.Organization || s.term.Concept.ID == "cuisine") && len(text) < 2:
			text = "" // a flag or a score
		case kind == vocab.Organization && s.afterLabel(text) != text:
			text = s.afterLabel(text)
		case kind == vocab.Organization && !c.machine && strings.Count(text, " ") > 2*maxNameWords:
			text = ""
		case kind == vocab.Organization && c.kind == "class" && s.term.Match(vocab.Key(text)) > 0 && strings.Count(text, " ") > 1:
			text = "" // a heading, such as "From the manufacturer"
		case kind == vocab.Organization && c.kind == "class":
			text = titleParts(text)[0]
		case kind == vocab.Organization && !c.machine:
			text = editionNote().ReplaceAllString(text, "")
		case s.term.Concept.Closed && c.isLoose() && !s.term.Concept.Values.In(vocab.Key(text)):
			text = "" // a loose label, such as "Rating", needs a value that bears it out
		case kind == vocab.Place && len(text) > maxBylineBytes:
			text = ""
		case kind == vocab.Code:
			text = s.identifierIn(text, c)
		}
		if text = strings.Trim(strings.TrimSuffix(text, " /"), " ,;|·•"); text != "" && !seen[text] {
			seen[text] = true
			out = append(out, text)
		}
	}
	return out
}

// afterLabel drops words that end with the field's name and a colon: "More from this brand: Lux".
func (s *search) afterLabel(text string) string {
	name, rest, ok := strings.Cut(text, ": ")
	if key := vocab.Key(name); ok && s.term.Is(key[strings.LastIndexByte(key, ' ')+1:]) > 0 {
		return rest
	}
	return text
}

// editionNote matches what follows the name in "Lux Press; 2nd edition (May 2026)".
var editionNote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`;[^;]*[Ee]dition.*| \([^()]*\d{4}\)$`) })

// endOfRange returns a range, or the second of two dates. A loose label, such as "When", gives no end without one.
func (s *search) endOfRange(text string, c candidate) string {
	if first, ok := value.FindDate(text, s.values.Locale); ok {
		if first.Last != nil {
			return text
		}
		if _, ok := value.FindDate(text[first.End:], s.values.Locale); ok {
			return text[first.End:]
		}
	}
	if c.isLoose() {
		return ""
	}
	return text
}

// minCodeBytes is the length from which a word with a digit is a whole code.
const minCodeBytes = 5

// identifierIn returns the identifier in text, without a label before it or words after it.
func (s *search) identifierIn(text string, c candidate) string {
	if at := strings.IndexAny(text, ":#"); at >= 0 && (at == 0 || s.term.Match(vocab.Key(text[:at+1])) > 0) {
		text = strings.TrimLeft(text[at+1:], " :#")
	}
	words := strings.Fields(text)
	if c.machine || len(words) == 0 || len(words) == 1 && c.fit >= vocab.Synonym && c.features.Has("label.by-colon", "label.in-cell") {
		return text
	}
	for len(words) > 1 && s.term.Is(vocab.Key(words[0])) > 0 {
		words = words[1:]
	}
	isWord := func(w string) bool { return !value.HasDigit(w) && (w != strings.ToUpper(w) || squash(w) == "") }
	if len(words[0]) >= minCodeBytes && value.HasDigit(words[0]) {
		words = words[:1]
	}
	if end := slices.IndexFunc(words, isWord); end > 0 {
		words = words[:end]
	} else if end == 0 && (len(words) > 1 || !strings.ContainsAny(words[0][1:], "-_") || words[0][0] == '-') {
		return ""
	}
	return strings.TrimRight(strings.Join(words, " "), ".)")
}

// maxInlineItemBytes bounds an item of a list that is written on one line.
const maxInlineItemBytes = 48

// split parts "a, b, c" for an array field. A sentence with commas stays whole.
func (s *search) split(texts []string) []string {
	if len(texts) != 1 || s.term.Kind == vocab.Link || s.term.Kind == vocab.Image || s.term.Kind == vocab.Address {
		return texts
	}
	text := texts[0]
	if s.term.Kind == vocab.Person {
		text = strings.NewReplacer(" and ", ", ", " und ", ", ", " & ", ", ").Replace(text)
	}
	if s.term.Concept.ID == "tags" {
		text = strings.ReplaceAll(text, ",", ", ")
	}
	if parts := splitList(text, false); !slices.ContainsFunc(parts, func(p string) bool { return len(p) > maxInlineItemBytes }) {
		return parts
	}
	return texts
}
