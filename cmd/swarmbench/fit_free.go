package main

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/fit"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// freeSuffix ends the name of a task whose labels come from its pages' structured data.
const freeSuffix = "-free"

// A question is a page as one schema reads it.
type question struct {
	pack.Case
	reader  *schema.Reader
	choices map[string]evidence.Choice
}

// commonReaders ask pages that have no schema for what structured data often holds. Each has the name of the task
// whose metric suits it.
var commonReaders = sync.OnceValue(func() (questions []question) {
	for _, common := range [][2]string{
		{"article-meta", `"title": {"type": "string"}, "author": {"type": "string"}, "published_date": {"type": "string", "format": "date"}`},
		{"product", `"price": {"type": "number"}, "sku": {"type": "string"}, "brand": {"type": "string"}`},
	} {
		reader, err := schema.Compile(schema.Options{Schema: []byte(`{"type": "object", "properties": {` + common[1] + `}}`)})
		if err != nil {
			panic(err)
		}
		questions = append(questions, question{Case: pack.Case{Task: common[0]}, reader: reader})
	}
	return questions
})

func commonQuestions(c pack.Case, doc *dom.Document) []question {
	questions := slices.Clone(commonReaders())
	for i, q := range questions {
		questions[i] = question{pack.Case{ID: c.Task + "/" + c.ID, Site: c.Site, Task: q.Task}, q.reader, q.reader.Choices(doc)}
	}
	return questions
}

// freeDecisions hides a page's structured data, which spoils doc, and asks for the same values again. A field counts
// only if the page shows its value. A label of the pack's goes before the structured value.
func freeDecisions(doc *dom.Document, questions []question, hand weigh.Table) (decisions []fit.Decision, err error) {
	var bare *dom.Document
	for _, q := range questions {
		labels := q.statedLabels(hand)
		if len(labels) == 0 {
			continue
		}
		if bare == nil {
			if bare, err = withoutStructuredData(doc); err != nil {
				return nil, err
			}
		}
		q.Task, q.Expected = q.Task+freeSuffix, labels
		text := grade.Plain(dom.Text(bare.Body()))
		for _, d := range decisionsOf(q.Case, q.reader.Choices(bare)) {
			// A date or a number may be shown in another form, so an option that has it counts too.
			if strings.Contains(text, grade.Plain(labels[d.None.Field][0])) || slices.ContainsFunc(d.Marks, func(m grade.Mark) bool { return !m.Missed() }) {
				decisions = append(decisions, d)
			}
		}
	}
	return decisions, nil
}

// statedLabels returns the right values of the fields for which structured data has a value that is in no doubt.
func (q question) statedLabels(hand weigh.Table) map[string][]any {
	labels := map[string][]any{}
	for field, choice := range q.choices {
		i := slices.IndexFunc(choice.Options, func(o weigh.Option) bool {
			return o.Features.Has("source.structured", "source.meta") && !o.Features.HasGroup("doubt") && hand.IsFair(o)
		})
		if known, labelled := q.Expected[field]; i >= 0 && !labelled {
			labels[field] = choice.Values[i : i+1]
		} else if i >= 0 && len(known) > 0 {
			labels[field] = known
		}
	}
	return labels
}

// withoutStructuredData takes scripts, meta tags, microdata and RDFa out of doc, and parses what is left anew.
func withoutStructuredData(doc *dom.Document) (*dom.Document, error) {
	for _, n := range slices.Collect(doc.Root.Descendants()) {
		if n.DataAtom == atom.Script || n.DataAtom == atom.Meta {
			n.Parent.RemoveChild(n)
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			return strings.HasPrefix(a.Key, "item") || a.Key == "property" || a.Key == "typeof"
		})
	}
	var page strings.Builder
	if err := html.Render(&page, doc.Root); err != nil {
		return nil, err
	}
	return dom.ParseString(page.String(), doc.URL)
}
