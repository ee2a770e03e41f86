// Package grade compares answers with a pack's labels and adds the results up. docs/accuracy.md states each metric.
package grade

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Score is between 0 and 1 in each part.
type Score struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func scoreOf(precision, recall float64) Score {
	if precision+recall == 0 {
		return Score{}
	}
	return Score{precision, recall, 2 * precision * recall / (precision + recall)}
}

func shares(right, answered, wanted int) Score {
	return scoreOf(float64(right)/float64(max(1, answered)), float64(right)/float64(max(1, wanted)))
}

// A Mark says how one field of one page was answered.
type Mark struct {
	Case  pack.Case
	Field string
	Got   any
	// Confidence is the answer's, and follows from Signs.
	Confidence float64
	Signs      weigh.Features
	Score
}

// Answered reports whether the field got a value.
func (m Mark) Answered() bool { return !isEmpty(m.Got) }

// Labelled reports whether the page has a value for the field.
func (m Mark) Labelled() bool { return len(m.Case.Expected[m.Field]) > 0 }

// Wrong reports whether the answer is more wrong than right.
func (m Mark) Wrong() bool { return m.Answered() && m.F1 < 0.5 }

// Sure reports whether the answer claims to need no checking.
func (m Mark) Sure() bool { return m.Answered() && m.Confidence >= weigh.Sure/100.0 }

// Missed reports whether the answer, or the lack of one, is worth a look.
func (m Mark) Missed() bool { return (m.Answered() || m.Labelled()) && m.F1 < 0.9 }

// A Metric is how one task is scored.
type Metric struct {
	fields map[string]comparison
	others comparison
	// unit names the group in which a mark is pooled. Every group has the same weight.
	unit func(Mark) string
	// accuracy takes recall in place of F1.
	accuracy bool
	// uncounted fields are left out of the task's figure.
	uncounted []string
}

func perField(m Mark) string     { return m.Field }
func perPage(m Mark) string      { return m.Case.ID }
func perSiteField(m Mark) string { return m.Case.Site + "\x00" + m.Field }

// For returns a task's metric. The public sets have their own, which go by the start of the task's name.
func For(task string) Metric {
	is := func(name string) bool { return task == name || strings.HasPrefix(task, name+"-") }
	texts := map[string]comparison{
		"title": whole(sameLetters), "author": whole(sameNames), "published_date": whole(sameDay),
		"body": byShingles, "ingredients": byItems, "instructions": byWords,
	}
	switch {
	case is("product"):
		price := map[string]comparison{"price": whole(sameNumber)}
		return Metric{fields: price, others: whole(identical), unit: perField, uncounted: []string{"brand", "availability"}}
	case is("article-meta"):
		return Metric{fields: texts, others: byItems, unit: perField, accuracy: true}
	case is("news"), is("article-body"):
		return Metric{fields: texts, others: byItems, unit: perField, uncounted: []string{"title"}}
	case is("recipe"):
		return Metric{fields: texts, others: whole(sameNumber), unit: perField}
	case is("swde"), is("detail"):
		return Metric{others: whole(nearlySame), unit: perSiteField}
	case is("list-court"):
		return Metric{others: byKeys(key{"url", samePathEnd}, key{"docket_number", sameLetters}), unit: perPage}
	case is("list-document"), is("list-url"):
		return Metric{others: byKeys(key{"url", sameLink}), unit: perPage}
	case is("markdown"):
		return Metric{others: byMarkdownWords, unit: perPage}
	}
	return Metric{others: byItems, unit: perSiteField}
}

// Mark grades an answer, which is decoded JSON or nil, against the acceptable value that suits it best.
func (m Metric) Mark(c pack.Case, field string, got any) Mark {
	mark := Mark{Case: c, Field: field, Got: got}
	compare := m.fields[field]
	if compare == nil {
		compare = m.others
	}
	if !mark.Answered() {
		return mark
	}
	for _, want := range c.Expected[field] {
		if score := compare(got, want); score.F1 > mark.F1 {
			mark.Score = score
		}
	}
	return mark
}

// Headline is the Total of the fields that count in the task's figure, or of all if there are no such.
func (m Metric) Headline(marks []Mark) Total {
	counted := slices.DeleteFunc(slices.Clone(marks), func(mark Mark) bool { return slices.Contains(m.uncounted, mark.Field) })
	if len(counted) == 0 {
		return m.Total(marks)
	}
	return m.Total(counted)
}

// A Total sums marks up.
type Total struct {
	Pages int `json:"pages"`
	Score
	// Wrong is the share of the answered values that are wrong.
	Wrong float64 `json:"wrong"`
	// Sure is the share of the right values that are sure, and SureWrong the share of the sure values that are wrong.
	Sure      float64 `json:"sure"`
	SureWrong float64 `json:"sure_wrong"`
}

// Total adds marks up. A field that is rightly left empty counts for nothing.
func (m Metric) Total(marks []Mark) Total {
	var precisions, recalls, figures, wrong, sure, sureWrong mean
	for _, unit := range pack.Group(marks, m.unit) {
		var precision, recall mean
		for _, mark := range unit {
			precision.addIf(mark.Answered(), mark.Precision)
			recall.addIf(mark.Labelled(), mark.Recall)
			wrong.countIf(mark.Answered(), mark.Wrong())
			sure.countIf(mark.Answered() && !mark.Wrong(), mark.Sure())
			sureWrong.countIf(mark.Sure(), mark.Wrong())
		}
		figure := scoreOf(precision.value(), recall.value()).F1
		if m.accuracy {
			figure = recall.value()
		}
		precisions.addIf(precision.count > 0, precision.value())
		recalls.addIf(recall.count > 0, recall.value())
		figures.addIf(precision.count+recall.count > 0, figure)
	}
	return Total{len(pack.Group(marks, perPage)), Score{precisions.value(), recalls.value(), figures.value()}, wrong.value(), sure.value(), sureWrong.value()}
}

type mean struct{ sum, count float64 }

func (m *mean) addIf(counts bool, v float64) {
	if counts {
		m.sum, m.count = m.sum+v, m.count+1
	}
}

func (m *mean) countIf(counts, holds bool) {
	if holds {
		m.addIf(counts, 1)
	} else {
		m.addIf(counts, 0)
	}
}

func (m mean) value() float64 { return m.sum / max(1, m.count) }
