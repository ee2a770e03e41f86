package browse

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/secret"
)

// concealPatience bounds each read of a page's fields, so that a stuck page cannot block the owner's typing or
// the return of the browser.
const concealPatience = 2 * time.Second

// OwnerTyped reports whether the owner has, or may have, typed into this session's browser.
func (d *Driver) OwnerTyped() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.ownerTyped
}

// AssumeOwnerTyped sets OwnerTyped. It is for a headed browser, where keystrokes do not pass through a Takeover.
func (d *Driver) AssumeOwnerTyped() { d.update(func() { d.ownerTyped = true }) }

// ShowEntries lets the agent see what the owner enters in ordinary fields, or masks that again.
func (d *Driver) ShowEntries(ctx context.Context, show bool) {
	d.secrets.ShowEntries(show)
	if d.Takeover() == nil { // or else the return of the browser does it
		d.inEveryTab(ctx, func(ctx context.Context, t *tab) { _ = t.controls.Veil(ctx) }) // any later call redraws the dots too
	}
}

// ShowsEntries reports the choice that ShowEntries made.
func (d *Driver) ShowsEntries() bool { return d.secrets.ShowsEntries() }

// inEveryTab visits the tabs at once, each in its turn, if the owner has typed.
func (d *Driver) inEveryTab(ctx context.Context, visit func(context.Context, *tab)) {
	d.mu.Lock()
	tabs, typed := d.tabs, d.ownerTyped
	d.mu.Unlock()
	if !typed {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	var visiting sync.WaitGroup
	for _, t := range tabs {
		visiting.Go(func() {
			select {
			case t.turn <- struct{}{}:
				defer func() { <-t.turn }()
				visit(ctx, t)
			case <-ctx.Done():
			}
		})
	}
	visiting.Wait()
}

// typing records what the owner enters during a Takeover, for masking. The Takeover's lock guards it.
type typing struct {
	driver *Driver
	// entry is the text typed since the owner last moved the focus, and field the kind of place that took it.
	entry secret.Keys
	field secret.Field
	// unanswered says that the page did not tell where some of entry went.
	unanswered bool
	// before is what the page in the tab typedIn held before the entry. typedIn is nil between entries.
	before  string
	typedIn *tab
}

// noteInput runs before the tab receives an input.
func (k *typing) noteInput(ctx context.Context, t *tab, in live.Input) {
	switch key := in.Type == "keydown"; {
	case in.Typed() != "":
		k.addToEntry(ctx, t, in.Typed())
	case key && in.Key == "Backspace":
		k.entry.Backspace()
	case key && (in.Key == "Enter" || in.Key == "Tab"), in.Type == "mousedown":
		k.endEntry(ctx, t)
	}
}

// noteLink records the parts of an address that may be sign-in tokens.
func (k *typing) noteLink(url string) {
	k.driver.secrets.Opened(url)
	k.driver.AssumeOwnerTyped()
}

// noteAnswer records the answer to a prompt that is still open. Any but the page's own, such as the browser's for a
// password, takes a secret. It needs no lock.
func (k *typing) noteAnswer(text string) {
	d := k.driver
	var wordings []string
	d.update(func() {
		d.ownerTyped = true
		for _, t := range d.tabs {
			if t.dialog != nil && t.dialog.Type == string(page.DialogTypePrompt) {
				wordings = append(wordings, t.dialog.Message, t.dialog.Default)
			}
		}
	})
	field := secret.UnknownField
	if wordings == nil || secret.AsksForSecret(wordings...) {
		field = secret.SecretField
	}
	d.secrets.Entered(field, text, strings.Join(wordings, "\n"))
}

// finish records the last entry, and puts dots in every masked field.
func (k *typing) finish(ctx context.Context) {
	keys := k.noteKeys()
	k.driver.inEveryTab(ctx, func(ctx context.Context, t *tab) {
		// The keys themselves are masked even if the page does not answer.
		_ = t.controls.NoteEntries(ctx, keys, k.before)
		_ = t.controls.Veil(ctx)
	})
}

// addToEntry records typed text, and masks the field that is about to receive it.
func (k *typing) addToEntry(ctx context.Context, t *tab, text string) {
	k.driver.AssumeOwnerTyped()
	if k.typedIn != t {
		k.noteKeys()
		brief, cancel := context.WithTimeout(ctx, concealPatience)
		k.typedIn = t
		k.before, _ = t.controls.Contents(brief) // what cannot be read counts as absent, which masks more
		cancel()
	}
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	switch focus, err := t.controls.ConcealFocused(ctx); {
	case err != nil:
		k.unanswered = true
	case k.field == "":
		k.field = focus.Kind
	case focus.Kind != k.field: // the page has moved the focus
		k.noteKeys()
		k.field = focus.Kind
	case focus.Moved || focus.Emptied:
		k.entry.Break(focus.Emptied)
	}
	k.entry.Add(text)
}

// noteKeys records the entry, and returns it.
func (k *typing) noteKeys() (keys string) {
	if k.unanswered {
		k.field = secret.SecretField
	}
	k.driver.secrets.Keyed(k.field, k.entry, k.before)
	keys = k.entry.String()
	k.entry, k.field, k.unanswered = secret.Keys{}, "", false
	return keys
}

// endEntry records both the typed keys and the fields' resulting values. It runs before an input that may move the
// focus or leave the page. It also runs before any typing, to see a password field before a "show" toggle changes it.
func (k *typing) endEntry(ctx context.Context, t *tab) {
	keys := k.noteKeys()
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	_ = t.controls.NoteEntries(ctx, keys, k.before)
	k.typedIn = nil
}
