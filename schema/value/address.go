package value

import (
	"regexp"
	"sync"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

var (
	// addressTail matches the end of an address: a postcode with its town, as written in North America, Britain,
	// Australia or continental Europe.
	addressTail = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\b[A-Z]{2}\.?|, ?\p{Lu}\pL+(?: \p{Lu}\pL+)?),? \d{5}(?:-\d{4})?\b(?:,? (?:USA?|United States)\b)?|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|` +
			`\b(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT) \d{4}\b|\d ?[a-z]?,? (?:[A-Z]{1,2}-)?\d{4,5}(?: ?[A-Z]{2})? \p{Lu}[\pL-]+(?: \pL[\pL-]+){0,2}$`)
	})
	streetLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\d+[a-z]?(?:-\d+)?,? [\pL\d]+.*\pL|p\.? ?o\.? box|\pL[\pL .'-]+,? \d{1,4} ?[a-z]?(?:,|$))`)
	})
)

// OpensWithStreet reports whether text begins as a numbered street or a post box does.
func OpensWithStreet(text string) bool { return HasDigit(text) && streetLine().MatchString(text) }

// AddressEnd returns the offset in text just after an address's closing postcode and town, or 0.
func AddressEnd(text string) int {
	if at := addressTail().FindStringIndex(text); at != nil {
		return at[1]
	}
	return 0
}

// addressLayouts match an address in North American and in European order. Each group is named after its concept.
var addressLayouts = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?P<street>.+), (?P<city>[\pL .'-]+?),? (?P<region>[A-Z]{2,3}),? (?P<postcode>\d{4,5}(?:-\d{4})?|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b`),
		regexp.MustCompile(`^(?P<street>.+), (?P<postcode>\d{4,5}(?: ?[A-Z]{2})?) (?P<city>[\pL .'-]+)`),
	}
})

// IsAddressPart reports whether t is a street, city, region or postcode.
func IsAddressPart(t *vocab.Term) bool {
	return t.Concept.ID != "" && addressLayouts()[0].SubexpIndex(t.Concept.ID) >= 0
}

// AddressPart returns that part of an address whose lines are joined by commas, or "".
func AddressPart(address string, t *vocab.Term) string {
	for _, layout := range addressLayouts() {
		if m, i := layout.FindStringSubmatch(address), layout.SubexpIndex(t.Concept.ID); m != nil && i >= 0 {
			return m[i]
		}
	}
	return ""
}
