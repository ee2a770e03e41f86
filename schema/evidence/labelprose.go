package evidence

import (
	"strings"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// appendTypedLabels reads the lines of plain text that are written as a mail's headers are.
func appendTypedLabels(labels []label, i int, text string) []label {
	for line := range strings.Lines(text) {
		name, rest, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if ok && len(name) <= maxLabelBytes/2 && len(rest) <= maxValueBytes && strings.IndexFunc(name, unicode.IsUpper) == 0 && !strings.ContainsAny(name, `(="`) {
			labels = append(labels, label{key: vocab.Key(name), from: i, to: i + 1, rest: strings.TrimSpace(rest), closed: true, form: colon, inText: true})
		}
	}
	return labels
}

// appendAnnouncedLabel reads the name in a sentence that announces its values, as "It reads the following files:" does.
func (p *Page) appendAnnouncedLabel(labels []label, i int) []label {
	o := p.Outline()
	_, rest, ok := strings.Cut(o.Runs[i].Text, "he following ")
	if !ok {
		return labels
	}
	for end := i; end < o.LineEnd(i) && o.Size(i+1, end+1) <= maxLabelBytes; end++ {
		if strings.HasSuffix(o.Runs[end].Text, ":") {
			return append(labels, label{key: vocab.HeadOf(rest), from: i, to: end + 1, form: colon, inText: true})
		}
	}
	return labels
}
