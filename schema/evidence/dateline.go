package evidence

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// fromDateline offers the dates that stand by themselves near the headline, as the date of publication or of an event.
func fromDateline(s *search) {
	isEvent := s.term.Concept.ID == "start"
	if s.term.Concept.ID != "published" && !isEvent {
		return
	}
	o := s.outline()
	for i, r := range o.runs {
		stamp := r.box.within(1, atom.Time)
		if stamp == nil && (len(r.text) > maxBylineBytes || !value.HasDigit(r.text)) {
			continue
		}
		score, before := 0.56, r.text
		if d, ok := value.FindDate(r.text, s.values.Locale); ok {
			before = r.text[:d.Start]
		} else if stamp == nil && !strings.HasSuffix(r.text, " ago") {
			continue
		}
		if stamp == nil && o.size(o.lineStart(i), o.lineEnd(i)) > 2*maxBylineBytes {
			continue
		}
		if i > 0 && len(o.runs[i-1].text) <= maxLabelBytes && (!r.newLine || s.isLabel(i-1) || o.runs[i-1].box.within(1, atom.Dt, atom.Th) != nil) && len(before) < 4 {
			before = o.runs[i-1].text
		}
		if distance := i - s.headline().at; distance > -maxBylineDistance/3 && distance < maxBylineDistance {
			score = 0.74
		}
		if key := vocab.Key(before); isEvent {
			if score -= 0.14; vocab.Words("published").In(key) || vocab.KindNamed(key) == vocab.Date || s.namesOf(r.box).has(vocab.Words("published")) {
				continue
			}
		} else if s.term.Concept.Avoid.In(key) || s.namesOf(r.box).has(s.term.Concept.Avoid) && !s.namesOf(r.box).has(vocab.Words("published")) {
			score -= 0.22
		} else if vocab.Words("published").In(key) {
			score += 0.12
		}
		if stamp != nil && !s.term.Verbatim && s.offerAt(i, "time", score+0.04, dom.Attr(stamp.node, "datetime")) {
			continue
		}
		s.offerAt(i, "text", score, r.text)
	}
}

var (
	pathDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[/-]((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?:[/-]|$)`) })
	pathID   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[/=_-]([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[A-Z]{0,3}\d{4,})(?:[/?&#.-]|$)`)
	})
)

// fromURL offers the date or the identifier in the page's own address.
func fromURL(s *search) {
	_, path, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(s.doc.URL, "https://"), "http://"), "/")
	switch s.term.Concept.ID {
	case "url":
		if s.field.IsScalar() {
			s.offer(candidate{texts: []string{s.doc.URL}, score: 0.6, kind: "url", at: "url"})
		}
	case "published":
		if m := pathDate().FindStringSubmatch("/" + path); m != nil {
			s.offer(candidate{texts: []string{strings.Join(m[1:], "-")}, score: 0.7, kind: "url", at: "url", machine: true})
		}
	case "id", "sku":
		_, query, _ := strings.Cut(path, "?")
		for pair := range strings.SplitSeq(query, "&") {
			if name, code, _ := strings.Cut(pair, "="); s.term.MatchClass(vocab.Key(name)).Share() > vocab.Hinted.Share() && name != "id" && !strings.Contains(code, "%") && value.HasDigit(code) {
				s.offer(candidate{texts: []string{code}, score: 0.62, kind: "url", at: "url", machine: true})
			}
		}
		score := 0.6
		if s.term.Concept.ID == "sku" {
			score = 0.49 // only speaks for a code that is also on the page
		}
		if m := pathID().FindAllStringSubmatch("/"+path, -1); len(m) == 1 {
			s.offer(candidate{texts: []string{m[0][1]}, score: score, kind: "url", at: "url", machine: true})
		}
	}
}
