package browse

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/render/live"
)

const (
	// concealPatience bounds each read of a page's fields, so that a stuck page cannot block the owner's typing or
	// the return of the browser.
	concealPatience = 2 * time.Second
	// shortestLinkToken is the length from which a part of an address, if it has a digit, is taken for a sign-in token.
	shortestLinkToken = 16
)

// OwnerTyped reports whether the owner has, or may have, typed into this session's browser.
func (d *Driver) OwnerTyped() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.ownerTyped
}

// AssumeOwnerTyped sets OwnerTyped. It is for a headed browser, where keystrokes do not pass through a Takeover.
func (d *Driver) AssumeOwnerTyped() { d.update(func() { d.ownerTyped = true }) }

// typing records what the owner enters during a Takeover, for masking. The Takeover's lock guards entry.
type typing struct {
	driver *Driver
	// entry is the text typed since the focus last moved.
	entry []rune
}

// noteInput runs before the tab receives an input.
func (k *typing) noteInput(ctx context.Context, t *tab, in live.Input) {
	switch key := in.Type == "keydown"; {
	case in.Typed() != "":
		k.addToEntry(ctx, t, in.Typed())
	case key && in.Key == "Backspace":
		k.entry = k.entry[:max(0, len(k.entry)-1)]
	case key && (in.Key == "Enter" || in.Key == "Tab"), in.Type == "mousedown":
		k.endEntry(ctx, t)
	}
}

// noteLink records the parts of an address that may be sign-in tokens.
func (k *typing) noteLink(url string) {
	for _, part := range strings.FieldsFunc(url, func(r rune) bool { return strings.ContainsRune("/?&=#", r) }) {
		if len(part) >= shortestLinkToken && strings.ContainsAny(part, "0123456789") && !strings.HasSuffix(originOf(url), part) {
			k.driver.secrets.Typed(part)
		}
	}
	k.driver.AssumeOwnerTyped()
}

// noteAnswer records the answer to a page's prompt. It needs no lock.
func (k *typing) noteAnswer(text string) {
	k.driver.secrets.Typed(text)
	k.driver.AssumeOwnerTyped()
}

// finish records the last entry, and puts dots in every field that the owner typed in.
func (k *typing) finish(ctx context.Context) {
	k.noteEntry()
	d := k.driver
	d.mu.Lock()
	tabs, typed := d.tabs, d.ownerTyped
	d.mu.Unlock()
	if !typed {
		return
	}
	var veiling sync.WaitGroup
	for _, t := range tabs {
		veiling.Go(func() { t.veil(ctx) })
	}
	veiling.Wait()
}

func (t *tab) veil(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
		_ = t.controls.Veil(ctx) // the keys themselves are masked even if the page does not answer
	case <-ctx.Done():
	}
}

// addToEntry records typed text, and marks the field that is about to receive it as secret.
func (k *typing) addToEntry(ctx context.Context, t *tab, text string) {
	k.entry = append(k.entry, []rune(text)...)
	k.driver.AssumeOwnerTyped()
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	_ = t.controls.ConcealFocused(ctx) // the entry itself is masked even if the page does not answer
}

func (k *typing) noteEntry() {
	k.driver.secrets.Typed(string(k.entry))
	k.entry = nil
}

// endEntry records both the typed keys and the fields' resulting values as secrets. It runs before an input that may
// move the focus or leave the page.
func (k *typing) endEntry(ctx context.Context, t *tab) {
	k.noteEntry()
	if !k.driver.OwnerTyped() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	_ = t.controls.NoteSecrets(ctx)
}
