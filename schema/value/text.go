package value

import (
	"strings"
	"time"
	"unicode"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// text reads a string: in the schema's format if it has one, or else the part
// of the text that is of the term's kind, as written.
func (r Reader) text(format string, t *vocab.Term, text string) (string, bool) {
	switch format {
	case "date", "date-time":
		return r.date(format, t, text)
	case "duration":
		d, ok := ParseDuration(text, r.Locale)
		return formatDuration(d), ok
	case "uri", "url", "uri-reference", "iri", "iri-reference":
		return r.link(text)
	case "email", "idn-email":
		return FindEmail(text)
	}
	switch t.Kind {
	case vocab.Link, vocab.Image:
		return r.link(text)
	case vocab.Title: // a page may well be called "SELECT" or "Unknown"
		return text, !isTemplate(text)
	case vocab.Email:
		return FindEmail(text)
	case vocab.Money, vocab.Currency, vocab.Date, vocab.Phone, vocab.ISBN, vocab.Code, vocab.Quantity, vocab.Duration, vocab.Availability:
		if len(text) > maxTypedBytes {
			return "", false
		}
		return r.typedText(t, text)
	}
	return withoutVocabulary(text), !isBlank(text)
}

func (r Reader) typedText(t *vocab.Term, text string) (string, bool) {
	switch t.Kind {
	case vocab.Money:
		return r.writtenPrice(t, text)
	case vocab.Currency:
		return CurrencyIn(text, r.Locale)
	case vocab.Date:
		return r.writtenDate(t, text)
	case vocab.Phone:
		return FindPhone(text)
	case vocab.ISBN:
		digits := 0
		if strings.Contains(t.Key+t.Hint, "13") {
			digits = 13
		} else if strings.Contains(t.Key+t.Hint, "10") {
			digits = 10
		}
		return FindISBN(text, digits)
	case vocab.Quantity, vocab.Duration:
		return text, HasDigit(text)
	}
	return withoutVocabulary(text), !isBlank(text)
}

// maxLooseDateBytes bounds a date that is not a full one, such as "March 2026" or "3 days ago".
const maxLooseDateBytes = 32

// writtenDate returns the date in text as it is written. An end of a range that is not written in full is given as YYYY-MM-DD.
func (r Reader) writtenDate(t *vocab.Term, text string) (string, bool) {
	first, ok := FindDate(text, r.Locale)
	if !ok {
		return text, !t.NeedsRange && len(text) <= maxLooseDateBytes && (HasDigit(text) || vocab.Words("relative-day").In(vocab.Key(text)))
	}
	d, ok := first.endFor(t)
	switch {
	case !ok:
		return "", false
	case (vocab.Words("iso-date").In(t.Hint) || d.shortened && t.Bound != vocab.Unbound) && !t.Verbatim:
		return d.Day(), !d.Ambiguous
	case vocab.Words("weekday")[vocab.Key(text[:d.Start])]:
		return text[:d.End], true
	}
	return text[d.Start:d.End], true
}

// Day returns the date in text as YYYY-MM-DD, or the end of its range that t means. t may be nil.
func (r Reader) Day(t *vocab.Term, text string) (string, bool) {
	d, found := FindDate(text, r.Locale)
	if d.Last != nil && t != nil {
		d, _ = d.endFor(t)
	}
	return d.Day(), found && !d.Ambiguous
}

func (r Reader) date(format string, t *vocab.Term, text string) (string, bool) {
	if len(text) > maxTypedBytes {
		return "", false
	}
	if len(text) == len("20060102") && skipDigits(text, 0) == len(text) {
		text = text[:4] + "-" + text[4:6] + "-" + text[6:]
	}
	d, found := FindDate(text, r.Locale)
	d, ok := d.endFor(t)
	switch {
	case !found || !ok || d.Ambiguous:
		return "", false
	case format == "date":
		return d.Day(), true
	}
	return d.Time.Format(time.RFC3339), !d.UnknownZone
}

// link makes a web address absolute. It refuses text that does not look like a URL, although
// almost any text would resolve.
func (r Reader) link(text string) (string, bool) {
	if strings.HasPrefix(strings.ToLower(text), "www.") {
		text = "http://" + text
	}
	if !strings.ContainsAny(text, "/.?") || strings.HasPrefix(text, "#") || strings.Contains(text, " ") && !strings.Contains(text, "/") {
		return "", false
	}
	link, ok := r.doc.Resolve(text)
	if !ok || !strings.HasPrefix(link, "http") {
		return "", false
	}
	return link, true
}

// isBlank recognises what pages write in place of a value.
func isBlank(text string) bool {
	if isTemplate(text) || !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return true
	}
	return strings.EqualFold(text, "n/a") || len(text) <= len("not applicable") && vocab.Words("blank")[vocab.Key(text)]
}

func isTemplate(text string) bool {
	return len(text) < maxTypedBytes && strings.Contains(text, "{{") && strings.Contains(text, "}}")
}
