package evidence

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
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
	o := s.outline()
	for _, b := range o.boxes {
		if b.tag() != atom.A || b.empty() {
			continue
		}
		if target, ok := strings.CutPrefix(dom.Attr(b.node, "href"), scheme); ok && !s.isFax(b.from) {
			target, _, _ = strings.Cut(target, "?")
			target, _ = url.PathUnescape(target)
			s.offerAt(b.from, "link", 0.74, o.text(b.from, b.to), target)
		}
	}
}

// A number counts with no label only when it is written as phone numbers are.
var barePhone = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\(\d{3}\) ?|\b\d{3}[-. ])\d{3}[-. ]\d{4}\b|\+\d{1,3}[ (][\d ()/-]{7,}\d|\b0\d(?:[ .-]\d\d){4}\b`)
})

func (s *search) offerPhones() {
	for i, r := range s.outline().runs {
		if len(r.text) > maxBylineBytes || len(r.text) < len("555 555 5555") || !value.HasDigit(r.text) {
			continue
		}
		if at := barePhone().FindStringIndex(r.text); at != nil && !s.isFax(i) {
			s.offerAt(i, "text", 0.7, r.text[at[0]:at[1]])
		}
	}
}

// offerFaxes offers the number after the word in "Phone 555 0100 Fax 555 0101".
func (s *search) offerFaxes() {
	for i, r := range s.outline().runs {
		if len(r.text) > maxBylineBytes {
			continue
		}
		if _, rest, ok := strings.Cut(strings.ToLower(r.text), "fax "); ok {
			if at := barePhone().FindStringIndex(rest); at != nil && at[0] == 0 {
				s.offerAt(i, "text", 0.7, rest[:at[1]])
			}
		}
	}
}

// isFax reports whether the first number in a run is marked as a fax's.
func (s *search) isFax(i int) bool {
	runs := s.outline().runs
	before := runs[i].text[:max(0, strings.IndexAny(runs[i].text, "0123456789"))]
	if i > 0 && len(before) < 2 && len(runs[i-1].text) <= maxLabelBytes && !value.HasDigit(runs[i-1].text) {
		before = runs[i-1].text
	}
	return strings.Contains(strings.ToLower(before), "fax") || strings.HasSuffix(strings.ToLower(runs[i].text), "fax)") || vocab.Key(before) == "f"
}

// Bounds on a postal address.
const maxAddressLines, maxAddressBytes = 4, 160

// addressEnd returns the end of the address that begins at a run, or 0 if no postcode ends one there.
func (s *search) addressEnd(from int) int {
	o := s.outline()
	for i, lines := from, 0; i < len(o.runs) && lines < maxAddressLines; lines++ {
		end := o.lineEnd(i)
		if o.size(from, end) > maxAddressBytes {
			break
		}
		if value.AddressEnd(o.text(from, end)) > 0 {
			return end
		}
		i = end
	}
	return 0
}

// offerAddresses offers lines that begin as a street does and end with a postcode.
func (s *search) offerAddresses() {
	o := s.outline()
	for i := 0; i < len(o.runs) && s.room > 0; i++ {
		r := o.runs[i]
		if len(r.text) > maxAddressBytes {
			continue
		}
		numbered := value.OpensWithStreet(r.text)
		if !numbered && (!r.newLine || !namesStreet(r.text)) {
			continue
		}
		if end := s.addressEnd(i); end > 0 {
			s.offerAt(i, "text", 0.78, o.lines(i, end)...)
			i = end - 1
		} else if street, town, _ := strings.Cut(r.text, ", "); numbered && namesStreet(street) && value.IsPlace(town) {
			s.offerAt(i, "text", 0.66, r.text)
		} else if next := o.lineEnd(i); numbered && namesStreet(r.text) && next < len(o.runs) && o.size(next, o.lineEnd(next)) <= maxLabelBytes && value.IsPlace(o.text(next, o.lineEnd(next))) {
			s.offerAt(i, "text", 0.66, o.lines(i, o.lineEnd(next))...)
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
