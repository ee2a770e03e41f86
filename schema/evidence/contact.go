package evidence

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromContacts offers what is plainly a phone number, an e-mail address or a postal one, with no label.
func fromContacts(s *search) {
	switch s.term.Concept.ID {
	case "phone":
		s.offerContactLinks("tel:")
		s.offerPhones()
	case "fax":
		s.offerFaxes()
	case "email":
		s.offerContactLinks("mailto:")
	case "address":
		s.offerAddresses()
	}
}

func (s *search) offerContactLinks(scheme string) {
	o := s.Outline()
	for _, b := range o.Boxes {
		if b.Tag() != atom.A || b.Empty() {
			continue
		}
		if target, ok := strings.CutPrefix(b.Attr("href"), scheme); ok && !s.isFax(b.From) {
			target, _, _ = strings.Cut(target, "?")
			target, _ = url.PathUnescape(target)
			s.offerAt(b.From, "link", weigh.Of("source.contact-link"), o.Text(b.From, b.To), target)
		}
	}
}

// A number counts with no label only when it is written as phone numbers are.
var barePhone = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\(\d{3}\) ?|\b\d{3}[-. ])\d{3}[-. ]\d{4}\b|\+\d{1,3}[ (][\d ()/-]{7,}\d|\b0\d(?:[ .-]\d\d){4}\b`)
})

func (s *search) offerPhones() {
	for i, r := range s.Outline().Runs {
		if len(r.Text) > maxBylineBytes || len(r.Text) < len("555 555 5555") || !value.HasDigit(r.Text) {
			continue
		}
		if at := barePhone().FindStringIndex(r.Text); at != nil && !s.isFax(i) {
			s.offerAt(i, "text", weigh.Of("source.phone"), r.Text[at[0]:at[1]])
		}
	}
}

// offerFaxes offers the number after the word in "Phone 555 0100 Fax 555 0101".
func (s *search) offerFaxes() {
	for i, r := range s.Outline().Runs {
		if len(r.Text) > maxBylineBytes {
			continue
		}
		if _, rest, ok := strings.Cut(strings.ToLower(r.Text), "fax "); ok {
			if at := barePhone().FindStringIndex(rest); at != nil && at[0] == 0 {
				s.offerAt(i, "text", weigh.Of("source.phone"), rest[:at[1]])
			}
		}
	}
}

// isFax reports whether the first number in a run is marked as a fax's.
func (s *search) isFax(i int) bool {
	runs := s.Outline().Runs
	before := runs[i].Text[:max(0, strings.IndexAny(runs[i].Text, "0123456789"))]
	if i > 0 && len(before) < 2 && len(runs[i-1].Text) <= maxLabelBytes && !value.HasDigit(runs[i-1].Text) {
		before = runs[i-1].Text
	}
	return strings.Contains(strings.ToLower(before), "fax") || strings.HasSuffix(strings.ToLower(runs[i].Text), "fax)") || vocab.Key(before) == "f"
}

// Bounds on a postal address.
const maxAddressLines, maxAddressBytes = 4, 160

// addressEnd returns the end of the address that begins at a run, or 0 if no postcode ends one there.
func (s *search) addressEnd(from int) int {
	o := s.Outline()
	for i, lines := from, 0; i < len(o.Runs) && lines < maxAddressLines; lines++ {
		end := o.LineEnd(i)
		if o.Size(from, end) > maxAddressBytes {
			break
		}
		if value.AddressEnd(o.Text(from, end)) > 0 {
			return end
		}
		i = end
	}
	return 0
}

// offerAddresses offers lines that begin as a street does and end with a postcode.
func (s *search) offerAddresses() {
	o := s.Outline()
	for i := 0; i < len(o.Runs) && s.kept < maxOptions; i++ {
		r := o.Runs[i]
		if len(r.Text) > maxAddressBytes {
			continue
		}
		numbered := value.OpensWithStreet(r.Text)
		if !numbered && (!r.NewLine || !namesStreet(r.Text)) {
			continue
		}
		if end := s.addressEnd(i); end > 0 {
			s.offerAt(i, "text", weigh.Of("source.address"), o.Lines(i, end)...)
			i = end - 1
		} else if street, town, _ := strings.Cut(r.Text, ", "); numbered && namesStreet(street) && value.IsPlace(town) {
			s.offerAt(i, "text", weigh.Of("source.street"), r.Text)
		} else if next := o.LineEnd(i); numbered && namesStreet(r.Text) && next < len(o.Runs) && o.Size(next, o.LineEnd(next)) <= maxLabelBytes && value.IsPlace(o.Text(next, o.LineEnd(next))) {
			s.offerAt(i, "text", weigh.Of("source.street"), o.Lines(i, o.LineEnd(next))...)
		}
	}
}

// namesStreet recognises a few words that end as a street's name does: "One Mill Drive".
func namesStreet(text string) bool {
	space := strings.LastIndexByte(text, ' ')
	return space > 0 && len(text) <= maxLabelBytes && strings.Count(text, " ") > 1 && vocab.Words("street")[vocab.Key(text[space:])]
}

// postalLines trims the lines of an address to end with its postcode, if it has one.
func postalLines(lines []string) []string {
	for i := range lines[:min(len(lines), 2*maxAddressLines)] {
		text := strings.Join(lines[:i+1], " ")
		end := value.AddressEnd(text)
		if end == 0 {
			continue
		}
		if rest := text[end:]; value.HasDigit(rest) { // a phone number
			return append(lines[:i:i], strings.TrimSuffix(lines[i], rest))
		}
		return lines[:i+1]
	}
	return lines
}
