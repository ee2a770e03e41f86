package control

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// The answers of seekOption in script/list.js.
const (
	soughtFound = "found"
	soughtMore  = "more"
	soughtEnd   = "end"
)

// sighting is what a look through a list saw.
type sighting struct {
	found, cut bool

	Count int
	Offer string
	Near  bool
}

// locate brings an option into the open list, by searching or scrolling if need be. chosen is set if there is nothing
// to click, since it is chosen already.
func (l *list) locate(ctx context.Context, wanted string) (chosen bool, err error) {
	if err := l.ask(ctx, &chosen, "isChosen", wanted); err != nil || chosen {
		return chosen, err
	}
	if err = l.reveal(ctx, wanted); err == nil {
		err = l.ask(ctx, &chosen, "isChosen", wanted)
	}
	return chosen, err
}

func (l *list) reveal(ctx context.Context, wanted string) error {
	if err := l.open(ctx); err != nil {
		return err
	}
	if seen, err := l.look(ctx, wanted, "here"); err != nil || seen.found {
		return err
	}
	return l.searchFor(ctx, wanted)
}

// searchFor finds an option that the list does not show at once. A list that has a search field is searched first,
// and then scrolled, since it may search by something other than its options' texts.
func (l *list) searchFor(ctx context.Context, wanted string) error {
	// A list that is opening may still be loading its options.
	if ready := func() bool { return l.findSearch(ctx) || l.state(ctx).Shown > 0 }; !ready() {
		if err := l.settleUntil(ctx, ready); err != nil {
			return err
		}
		await(ctx, ready)
	}
	if seen, err := l.look(ctx, wanted, "here"); err != nil || seen.found {
		return err
	}
	queries := []string{""}
	if l.search != nil {
		queries = queriesFor(wanted)
	}
	var report string
	for _, query := range queries {
		if l.search != nil {
			// Emptying the field would take away the choice whose text it holds.
			if query == "" && l.search.Text != "" {
				break
			}
			if err := l.query(ctx, query); err != nil {
				return err
			}
		}
		if err := l.settleUntil(ctx, func() bool { return l.shows(ctx, wanted) || query == "" && l.state(ctx).Scrolls }); err != nil {
			return err
		}
		seen, err := l.look(ctx, wanted, "top")
		if err != nil || seen.found {
			return err
		}
		if report == "" && seen.Count > 0 {
			report = seen.describe(query, l.search != nil)
		}
		if seen.cut || seen.Near && query != "" {
			break
		}
	}
	switch {
	case report != "":
	case l.search != nil:
		report = "typing it brought up none"
	default:
		report = "opening it brought up none"
	}
	return &refusal{Reason: "no_option", Detail: fmt.Sprintf("%q; %s", wanted, report)}
}

func (l *list) shows(ctx context.Context, wanted string) bool {
	var answer string
	return l.ask(ctx, &answer, "seekOption", wanted, "here") != nil || answer == soughtFound
}

// settleUntil waits for the page's work, such as a debounce and a request, but no longer than until done holds.
func (l *list) settleUntil(ctx context.Context, done func() bool) error {
	waiting, stop := context.WithCancel(ctx)
	settled := make(chan struct{})
	go func() {
		defer close(settled)
		_ = l.settle(waiting) // a page that has failed fails the next look
	}()
	defer func() {
		stop()
		<-settled
	}()
	for !done() {
		select {
		case <-settled:
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
	return nil
}

func (s sighting) describe(query string, searchable bool) string {
	switch {
	case s.cut:
		return fmt.Sprintf("the list goes on beyond those looked at, which were %s", s.Offer)
	case query != "":
		return fmt.Sprintf("a search for %q offers %s", query, s.Offer)
	case searchable:
		return "a search may bring others; without one it offers " + s.Offer
	}
	return "it offers " + s.Offer
}

// queriesFor gives ever wider searches for an option: its text, its first word, its first letters, and none.
func queriesFor(wanted string) []string {
	wanted = strings.Join(strings.Fields(wanted), " ")
	word := wanted
	if end := strings.IndexFunc(wanted, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }); end > 0 {
		word = wanted[:end]
	}
	letters := []rune(word)
	letters = letters[:min(len(letters), prefixChars)]
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0]) // for a search that minds letter case
	}
	return slices.Compact([]string{wanted, word, string(letters), ""})
}

// look goes through the options, from where seekOption in script/list.js is told to.
func (l *list) look(ctx context.Context, wanted, from string) (seen sighting, err error) {
	for counted := -1; ; from = "on" {
		var answer string
		if err := l.ask(ctx, &answer, "seekOption", wanted, from); err != nil || answer == soughtFound {
			return sighting{found: err == nil}, err
		}
		if err := l.ask(ctx, &seen, "missedOption", wanted); err != nil {
			return seen, err
		}
		if answer == soughtEnd && seen.Count > counted {
			// At its end a list may load more.
			if err := l.settleUntil(ctx, func() bool { return l.shows(ctx, wanted) }); err != nil {
				return seen, err
			}
			counted = seen.Count
		} else if answer != soughtMore {
			return seen, nil
		}
		if seen.cut = time.Now().After(l.deadline); seen.cut {
			return seen, nil
		}
	}
}

func (l *list) findSearch(ctx context.Context) bool {
	if l.search == nil && l.ask(ctx, &l.search, "searchField") == nil && l.search != nil {
		l.search.Field.frame, l.search.Field.target = l.Widget.frame, l.Widget.target
	}
	return l.search != nil
}

// query puts text in the search field, in one edit, since single keys could choose or drop an option.
func (l *list) query(ctx context.Context, text string) error {
	f, typing := field{element: l.search.Field}, Typing{Text: text}
	if err := f.begin(ctx, typing); err != nil {
		return err
	}
	l.search.used, l.hit.Sent = true, true
	if err := l.enter(ctx, f, typing); err != nil {
		return err
	}
	_ = l.ask(ctx, nil, "endTyping", "")
	return nil
}

// restoreSearch gives the search field its first text again.
func (l *list) restoreSearch(ctx context.Context) {
	if l.search != nil && l.search.used {
		_ = l.query(ctx, l.search.Text) // the field may have gone with its popup
		// A debounced search would open the list again after it was closed.
		brief, stop := context.WithTimeout(ctx, listPatience)
		defer stop()
		_ = l.settle(brief)
	}
}
