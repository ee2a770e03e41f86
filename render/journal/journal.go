// Package journal keeps the newest console messages and requests of one
// session's tabs. Entries are stored as they came and masked as they are read,
// since a value may become known as a secret after it was logged.
package journal

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/secret"
)

const (
	// Kept is how many messages, and how many requests, a journal holds.
	Kept = 200
	// shownChars is the length at which a message or URL is cut, with an ellipsis.
	shownChars = 2000
	// storedChars leaves room past shownChars for the rest of a secret that straddles the cut.
	storedChars = 4 * shownChars

	withheld = "[withheld while the owner had the browser]"
)

// Journal is safe for concurrent use.
type Journal struct {
	secrets *secret.Set

	mu          sync.Mutex
	messages    []Message
	exchanges   []*exchange
	withholding bool
}

// New returns an empty Journal that masks the given secrets.
func New(secrets *secret.Set) *Journal { return &Journal{secrets: secrets} }

// Follow records a tab, with its frames and workers. It must not have run yet.
func (j *Journal) Follow(tab *chrome.Target, id func() string) {
	enable := func(t *chrome.Target) {
		chrome.Send(t, runtime.Enable, cdp.Empty{})
		chrome.Send(t, log.Enable, cdp.Empty{})
	}
	enable(tab)
	tab.OnStart(enable)
	j.followConsole(tab, id)
	j.followNetwork(tab, id)
}

// Withhold, while on, records that messages and requests happened, but not their text, query or body, which could
// reveal what is being typed.
func (j *Journal) Withhold(on bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.withholding = on
}

// Clear forgets every entry.
func (j *Journal) Clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.messages, j.exchanges = nil, nil
}

// Filter chooses entries.
type Filter struct {
	// Limit keeps only that many, the newest.
	Limit int
	// Contains is sought in any letter case, in the masked entry.
	Contains     string
	OnlyFailures bool
}

type entry interface {
	fmt.Stringer
	failed() bool
}

func (f Filter) admits(e entry) bool {
	return (!f.OnlyFailures || e.failed()) && strings.Contains(strings.ToLower(e.String()), strings.ToLower(f.Contains))
}

func choose[E entry](entries []E, f Filter) []E {
	entries = slices.DeleteFunc(entries, func(e E) bool { return !f.admits(e) })
	return entries[max(0, len(entries)-f.Limit):]
}

func keep[E any](entries []E, newest E) []E {
	if len(entries) == Kept {
		entries = slices.Delete(entries, 0, 1)
	}
	return append(entries, newest)
}

func (j *Journal) mask(text string) string {
	return cut(secret.Scrub(j.secrets.HideInLog(text)), shownChars)
}

func cut(text string, chars int) string {
	for i := range text {
		if chars--; chars < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
