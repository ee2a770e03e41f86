package evidence

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// read turns a candidate's texts into a value of the field.
func (s *search) read(c candidate) (any, bool) {
	values := s.values
	if c.machine {
		values = values.Machine()
	}
	texts := s.tidy(c.texts)
	if s.field.Type == shape.Array {
		var items []any
		for _, text := range s.split(texts) {
			if v, ok := values.ReadAs(s.field.Item, s.term, text); ok {
				items = append(items, v)
			}
		}
		return items, len(items) > 0
	}
	if glue := s.glue(); glue != "" {
		texts = []string{strings.Join(texts, glue)}
	}
	for _, text := range texts {
		if v, ok := values.ReadAs(s.field, s.term, text); ok {
			return v, true
		}
	}
	return nil, false
}

// glue is what joins several texts into one string, or "" when the first that fits is the value.
func (s *search) glue() string {
	if s.field.Type > shape.String || s.field.Format != "" || len(s.field.Enum) > 0 {
		return ""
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
func (s *search) tidy(texts []string) []string {
	kind := s.term.Kind
	if kind == vocab.Prose || kind == vocab.Body || kind == vocab.List && s.term.Concept.ID != "tags" {
		return texts
	}
	var out []string
	seen := map[string]bool{}
	for _, text := range texts {
		if text = strings.Trim(text, " ,;|·•"); text != "" && !seen[text] {
			seen[text] = true
			out = append(out, text)
		}
	}
	return out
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
	for _, mark := range []string{"; ", " | ", " · ", " • ", ", "} {
		parts := strings.Split(text, mark)
		if len(parts) > 1 && !slices.ContainsFunc(parts, func(p string) bool { return len(p) > maxInlineItemBytes }) {
			return parts
		}
	}
	return texts
}
