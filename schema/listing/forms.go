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

// forms match the values that have a form of their own, by a want's concept or else its name. The group that matches is the value.
var forms = sync.OnceValue(func() map[string]*regexp.Regexp {
	const clock = `\d{1,2}(?::\d\d(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)`
	return map[string]*regexp.Regexp{
		"version": regexp.MustCompile(`^(?:\pL+ ){0,2}\[?(v?\d{1,4}\.\d{1,3}(?:\.\d{1,3})?(?:-?[a-z]+\.?\d*)?)(?:$|[\s\]:,])`),
		"author":  regexp.MustCompile(`^(?:(?:\S+ ){0,2}[Bb]y (\pL.{1,40}?),? (?:on|at) .*\d|(\pL\S*(?: \p{Lu}\S*){0,2}) (?:added|wrote|said|says|commented|replied)(?::?$| (?:on|at) .*\d))`),
		"year":    regexp.MustCompile(`(?:^|\()((?:19|20)\d\d)\)?$`),
		"rank":    regexp.MustCompile(`^(\d{1,4})\.(?:$| \S)`),
		"hours":   regexp.MustCompile(`(?i)^(\D*` + clock + ` ?(?:[-–—]|to) ?` + clock + `.*)`),
		"hash":    regexp.MustCompile(`^([0-9a-f]{7,64})$`),
		"size":    regexp.MustCompile(`(?:^|[ (])(\d[\d.,]* ?(?:[kKMGT]i?B|[Bb]ytes))\b`),
		"default": regexp.MustCompile(`(?i)\bdefault(?:s to | (?:value )?is |: ?| ?= ?)("[^"]*"|[^\s;)\]]+?)[.,]?(?:[\s;)\]]|$)`),
		"since":   regexp.MustCompile(`(?i)\b(?:since|(?:new|added|introduced) in):? (?:\pL+ )?(v?\d+(?:\.\d+)+)`),
		"time":    regexp.MustCompile(`(?i)(?:^| )(` + clock + `(?: ?(?:[-–—]|to) ?` + clock + `)?(?-i: [A-Z]{1,3}T| UTC)?)(?:$| )`),
	}
})

func formOf(f *shape.Field, t *vocab.Term) *regexp.Regexp {
	for _, name := range []string{t.Concept.ID, t.Key, strings.TrimSuffix(t.Key, " value"), when(vocab.Words("hash")[lastWord(t.Key)], "hash")} {
		if form := forms()[name]; form != nil && (name != "time" || f.Type == shape.String) {
			return form
		}
	}
	return nil
}

// isInSetPhrase reports whether the want's values are stated in a sentence, by the records that have one.
func (w want) isInSetPhrase() bool { return w.form == forms()["default"] || w.form == forms()["since"] }

// formIn returns the part of a cell that has the form of the want's values, or "".
func (w want) formIn(cell records.Cell) string {
	switch {
	case w.kind == vocab.Address:
		return addressIn(cell)
	case value.IsAddressPart(w.term):
		return value.AddressPart(addressIn(cell), w.term)
	case w.form != nil:
		if m := w.form.FindStringSubmatch(cell.Value); m != nil {
			return strings.Join(m[1:], "")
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
	for n := range cell.Box.Node.ChildNodes() {
		if line := dom.Text(n); line != "" && n.NextSibling != nil && (n.NextSibling.DataAtom == atom.Br || dom.IsBlock(n)) {
			address = strings.Replace(address, line+" ", strings.TrimSuffix(line, ",")+", ", 1)
		}
	}
	if end := value.AddressEnd(address); end > 0 && value.HasDigit(address[end:]) { // a phone number
		return address[:end]
	}
	return address
}
