package records

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/value"
)

// maxPriceRuns bounds the runs after an amount that may belong to it.
const maxPriceRuns = 4

// restOfPrice returns the raised cents or the multiplier that follow an amount in elements of their own. Without them the
// amount's column would hold another number.
func (s *splitter) restOfPrice(text string, b part) string {
	if len(text) > maxLabelBytes || !value.HasDigit(text) {
		return ""
	}
	end := b.To
	for end < min(b.To+maxPriceRuns, s.closing) && !s.Runs[end].NewLine {
		end++
	}
	if end == b.To || s.Size(b.To, end) > 2*maxLabelBytes || !strings.HasSuffix(s.Runs[b.From].Text, text) {
		return ""
	}
	from, next := b.From, s.Runs[b.To]
	if from > 0 && !s.Runs[from].NewLine && value.IsCurrencyMark(s.Runs[from-1].Text) {
		from--
	}
	own, line := s.Text(from, b.To), s.Text(from, end)
	_, isRaised := next.Raised(own)
	if !strings.HasPrefix(line, own) || !isRaised && len(next.Text) == 1 && !value.IsCurrencyMark(next.Text) && next.Box.Attr("class") != "" && !next.Box.Contains(b.Box) { // a size
		return ""
	}
	ends := value.ScaledSpans(line, value.Locale{})
	if isRaised || value.IsCurrencyMark(next.Text) && end > b.To+1 && !s.Runs[b.To+1].Spaced {
		for _, price := range value.Prices(line, value.Locale{}) {
			if value.HasDigit(line[min(len(own), price.End):price.End]) || isRaised {
				ends = append(ends, [2]int{price.Start, price.End})
			}
		}
	}
	for _, span := range ends {
		if span[0] < len(own) && span[1] > len(own) {
			return line[len(own):span[1]]
		}
	}
	return ""
}
