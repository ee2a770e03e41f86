package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxCreditRuns is how far under the headline its maker, author or employer is named.
const maxCreditRuns = 8

// fromCredit offers a name that stands under the headline with no label, if the headline or the page's title bears it out.
func fromCredit(s *search) {
	var credited func(i int) string
	switch s.term.Concept.ID {
	case "brand":
		credited = s.makerAt
	case "company":
		credited = s.employerAt
	case "author":
		credited = s.authorAt
	}
	if credited == nil || s.headline().box == nil {
		return
	}
	runs, from := s.Outline().Runs, s.headline().box.To
	for i := from; i < min(len(runs), from+maxCreditRuns); i++ {
		if len(runs[i].Text) > maxLabelBytes {
			continue
		}
		if name := credited(i); name != "" && s.offerAt(i, "text", weigh.Of("source.credit"), name) {
			return
		}
	}
}

var makerCredit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:visit the|view all|see all|more) (.+) (?:store|products)$|(?:^| )(?:by|from|von|par|shop all):? (.+)$`)
})

// makerAt reads "by Lux" under a headline that begins with Lux.
func (s *search) makerAt(i int) string {
	runs := s.Outline().Runs
	name := runs[i].Text
	if m := makerCredit().FindStringSubmatch(name); m != nil {
		name = m[1] + m[2]
	} else if len(runs[i-1].Text) > maxLabelBytes || !makerCredit().MatchString(runs[i-1].Text+" "+name) {
		return ""
	}
	if !strings.HasPrefix(strings.ToLower(s.headline().text), strings.ToLower(name)+" ") {
		return ""
	}
	return name
}

// employerAt reads "Acme Ltd", and "Acme" on a page with the title "Welder at Acme" or "Welder | Acme | Jobs".
func (s *search) employerAt(i int) string {
	text := s.Outline().Runs[i].Text
	name := strings.TrimPrefix(text, "at ")
	key, parts := vocab.Key(name), titleParts(s.title())
	if space := strings.LastIndexByte(key, ' '); space > 0 && vocab.Words("legal-form")[key[space+1:]] && !strings.ContainsAny(name, "©:") && !s.isSiteName(name[:strings.LastIndexByte(name, ' ')+1]) {
		return name
	}
	if !s.isInTitle(name) || value.IsPlace(name) || vocab.IsWellKnownValue(key) {
		return ""
	}
	if name != text || strings.Contains(s.title(), " at "+name) || slices.Contains(parts[:len(parts)-1], name) {
		return name
	}
	return ""
}

// authorAt reads "Ann Lee" on a page with the title "Emma by Ann Lee".
func (s *search) authorAt(i int) string {
	if name := s.Outline().Runs[i].Text; s.isInTitle(name) && strings.Contains(s.title(), " by "+name) && !strings.Contains(s.headline().text, name) {
		return name
	}
	return ""
}
