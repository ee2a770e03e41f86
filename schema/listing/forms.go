package listing

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// forms match the values that have a form of their own, by a want's concept or else its name. The first group is the value.
var forms = sync.OnceValue(func() map[string]*regexp.Regexp {
	const clock = `\d{1,2}(?::\d\d(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)`
	return map[string]*regexp.Regexp{
		"version": regexp.MustCompile(`^(?:\pL+ ){0,2}\[?(v?\d{1,4}\.\d{1,3}(?:\.\d{1,3})?(?:-?[a-z]+\.?\d*)?)(?:$|[\s\]:,])`),
		"year":    regexp.MustCompile(`(?:^|\()((?:19|20)\d\d)\)?$`),
		"rank":    regexp.MustCompile(`^(\d{1,4})\.(?:$| \S)`),
		"hours":   regexp.MustCompile(`(?i)^(\D*` + clock + ` ?(?:[-–—]|to) ?` + clock + `.*)`),
		"time":    regexp.MustCompile(`(?i)(?:^| )(` + clock + `(?: ?(?:[-–—]|to) ?` + clock + `)?(?-i: [A-Z]{1,3}T| UTC)?)(?:$| )`),
	}
})

// formIn returns the part of a cell that has the form of the want's values, or "".
func (w want) formIn(cell records.Cell) string {
	if w.kind == vocab.Address || value.IsAddressPart(w.term) {
		address := addressIn(cell)
		if w.kind == vocab.Address {
			return address
		}
		return value.AddressPart(address, w.term)
	}
	for _, name := range []string{w.term.Concept.ID, w.term.Key} {
		if form := forms()[name]; form != nil && (name != "time" || w.Type == shape.String) {
			if m := form.FindStringSubmatch(cell.Value); m != nil {
				return m[1]
			}
		}
	}
	return ""
}

// addressIn returns the postal address that a cell is, with commas between its lines, or "".
func addressIn(cell records.Cell) string {
	if len(cell.Value) > lineBytes || !value.OpensWithStreet(cell.Value) || value.AddressEnd(cell.Value) == 0 {
		return ""
	}
	address := cell.Value
	for n := range cell.Node.ChildNodes() {
		if line := dom.Text(n); line != "" && n.NextSibling != nil && (n.NextSibling.DataAtom == atom.Br || dom.IsBlock(n)) {
			address = strings.Replace(address, line+" ", strings.TrimSuffix(line, ",")+", ", 1)
		}
	}
	if end := value.AddressEnd(address); end > 0 && value.HasDigit(address[end:]) { // a phone number
		return address[:end]
	}
	return address
}

// unmistakable is the likelihood of values that need no name: a bulleted list, an address, "Full-time", a version, a person's role.
func unmistakable(w want, c *column) float64 {
	switch concept := w.term.Concept.ID; {
	case w.Type == shape.Array && (w.kind == vocab.List || concept == "" && w.kind == vocab.Text):
		return when(c.Kind == records.Text && c.share(isBulleted) > 0.5 && c.share(isLinkList) < 0.5, 0.55)
	case c.bytes > lineBytes/2:
		return 0
	case c.Kind == records.Text && c.share(func(cell records.Cell) bool { return w.formIn(cell) != "" }) > 0.5:
		return 0.66 + when(c.Heading, 0.06) - 0.1*c.bytes/lineBytes
	case c.Parted && c.Split:
		return 0
	case concept == "job-title":
		return when(c.Kind == records.Text && !c.mostly(endsSentence) && c.mostly(func(text string) bool { return vocab.Words("occupation").In(vocab.Key(text)) }), 0.62)
	}
	return when(w.recognises != nil && (c.Kind == records.Text || w.kind == vocab.Quantity) && c.mostly(w.recognises), 0.66)
}

// isBulleted recognises a list, or the item of a list that has no other.
func isBulleted(cell records.Cell) bool {
	n := cell.Node
	if n.DataAtom == atom.Li && dom.PrevElement(n) == nil && dom.NextElement(n) == nil {
		n = n.Parent
	}
	return n.DataAtom == atom.Ul || n.DataAtom == atom.Ol
}

func isLinkList(cell records.Cell) bool {
	link := dom.Find(cell.Node, atom.A)
	return link != nil && dom.Text(link) == dom.Text(link.Parent)
}

func isItalicLine(cell records.Cell) bool {
	before := dom.PrevElement(cell.Node)
	return (cell.Node.DataAtom == atom.I || cell.Node.DataAtom == atom.Em) && before != nil && before.DataAtom == atom.Br && !value.HasDigit(cell.Value)
}

// followsPortrait recognises the text beside a small picture, as in a byline.
func followsPortrait(cell records.Cell) bool {
	before := dom.PrevElement(cell.Node)
	return before != nil && before.DataAtom == atom.Img && !dom.IsBlock(cell.Node) && strings.Contains(cell.Value, " ")
}
