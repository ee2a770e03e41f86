package xlsx

import (
	"regexp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// marginCode matches an escaped ampersand, a font, a colour, a size, or a letter that stands for a part, a style or a field.
var marginCode = regexp.MustCompile(`&(?:&|"[^"]*"|K[[:xdigit:]+-]{6}|\d+|[A-Za-z])`)

// writeMargins writes the headers and footers that the sheet has in print, each text once in a workbook. A part with
// a page's number is left out.
func (w *worksheet) writeMargins(margins *pack.Element) {
	const partBreak, pageNumber = "\x00", "\x01"
	replacements := map[string]string{"&&": "&", "&L": partBreak, "&C": partBreak, "&R": partBreak, "&P": pageNumber}
	for _, name := range []string{"firstHeader", "oddHeader", "evenHeader", "firstFooter", "oddFooter", "evenFooter"} {
		text := marginCode.ReplaceAllStringFunc(margins.Child(name).Content(), func(code string) string { return replacements[code] })
		for part := range strings.SplitSeq(text, partBreak) {
			if part = strings.TrimSpace(part); part != "" && !strings.Contains(part, pageNumber) && !w.margins[part] {
				w.margins[part] = true
				w.Out.Paragraph(markup.Plain(part))
			}
		}
	}
}
