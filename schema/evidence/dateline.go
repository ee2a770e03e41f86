package evidence

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromDateline offers the dates that stand by themselves near the headline, as the date of publication or of an event.
func fromDateline(s *search) {
	isEvent := s.term.Concept.ID == "start" || s.term.Concept.ID == "end"
	if s.term.Concept.ID != "published" && !isEvent {
		return
	}
	o := s.Outline()
	for i, r := range o.Runs {
		stamp, titled := r.Box.Within(1, atom.Time), s.stampOf(r)
		if stamp == nil && titled == "" && (len(r.Text) > maxBylineBytes || !value.HasDigit(r.Text)) {
			continue
		}
		before, text := r.Text, r.Text
		d, ok := value.FindDate(r.Text, s.values.Locale)
		if ok {
			before = r.Text[:d.Start]
		} else if titled != "" && stamp == nil {
			before = ""
		} else if stamp == nil && !strings.HasSuffix(r.Text, " ago") {
			continue
		}
		if ok && (isEvent || s.field.Format != "") {
			text = s.dateAround(i)
		}
		if s.term.Concept.ID == "end" {
			if whole, _ := value.FindDate(text, s.values.Locale); whole.Last == nil {
				continue
			}
			stamp = nil // its attribute has one end only
		}
		if !ok && titled != "" && !s.term.Verbatim {
			text = titled
		}
		if stamp == nil && o.Size(o.LineStart(i), o.LineEnd(i)) > 2*maxBylineBytes {
			continue
		}
		if i > 0 && len(o.Runs[i-1].Text) <= maxLabelBytes && (!r.NewLine || s.isLabel(i-1) || o.Runs[i-1].Box.Within(1, atom.Dt, atom.Th) != nil) && len(before) < 4 {
			before = o.Runs[i-1].Text
		}
		key, names := vocab.Key(before), s.namesOf(r.Box)
		features := weigh.Of("source.dateline").If(s.isByHeadline(i), "dateline.near")
		switch published := vocab.Words("published"); {
		case isEvent && (published.In(key) || vocab.KindNamed(key) == vocab.Date || names.has(published)):
			continue
		case isEvent:
			features = features.With("dateline.event")
		case s.term.Concept.Avoid.In(key) || names.has(s.term.Concept.Avoid) && !names.has(published):
			features = features.With("dateline.other")
		case published.In(key):
			features = features.With("dateline.published")
		}
		if stamp != nil && !s.term.Verbatim && s.offerAt(i, "time", features.With("dateline.time"), stamp.Attr("datetime")) {
			continue
		}
		s.offerAt(i, "text", features, text)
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
			s.offer(candidate{texts: []string{s.doc.URL}, features: weigh.Of("source.own-url"), kind: "url", at: "url"})
		}
	case "published":
		if m := pathDate().FindStringSubmatch("/" + path); m != nil {
			s.offer(candidate{texts: []string{strings.Join(m[1:], "-")}, features: weigh.Of("source.url-date"), kind: "url", at: "url", machine: true})
		}
	case "id", "sku":
		_, query, _ := strings.Cut(path, "?")
		for pair := range strings.SplitSeq(query, "&") {
			if name, code, _ := strings.Cut(pair, "="); s.term.MatchClass(vocab.Key(name)) > vocab.Hinted && name != "id" && !strings.Contains(code, "%") && value.HasDigit(code) {
				s.offer(candidate{texts: []string{code}, features: weigh.Of("source.url-query"), kind: "url", at: "url", machine: true})
			}
		}
		if m := pathID().FindAllStringSubmatch("/"+path, -1); len(m) == 1 {
			s.offer(candidate{texts: []string{m[0][1]}, features: weigh.Of("source.url-id").If(s.term.Concept.ID == "sku", "doubt.url-sku"), kind: "url", at: "url", machine: true})
		}
	}
}
