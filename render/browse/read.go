package browse

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/journal"
	"github.com/swarmtab/swarmtab/render/secret"
)

// secretsPatience bounds the read of a page's password fields before logs are shown, since logs are most
// needed when a page is stuck.
const secretsPatience = 2 * time.Second

// read runs a query on the active tab's page.
func read[T any](ctx context.Context, d *Driver, query func(*control.Controller, context.Context) (T, error)) (result T, err error) {
	err = d.use(ctx, func(ctx context.Context, t *tab) (err error) {
		result, err = query(t.controls, ctx)
		return err
	})
	return result, err
}

// Listing is a tab's page, with what the agent knows of it.
type Listing struct {
	control.Outline
	Tab  string
	Told *control.Told
}

// Outline numbers the active tab's controls.
func (d *Driver) Outline(ctx context.Context) (listing Listing, err error) {
	err = d.use(ctx, func(ctx context.Context, t *tab) (err error) {
		d.update(func() { listing.Tab, listing.Told = t.id, &t.told })
		listing.Outline, err = t.controls.Outline(ctx)
		return err
	})
	return listing, err
}

// Snapshot gives the page as a reader sees it; see control.Controller.Snapshot.
func (d *Driver) Snapshot(ctx context.Context, values bool) (control.Snapshot, error) {
	return read(ctx, d, func(p *control.Controller, ctx context.Context) (control.Snapshot, error) {
		return p.Snapshot(ctx, values)
	})
}

// Markup gives the live HTML of the page, or of a selector's matches.
func (d *Driver) Markup(ctx context.Context, selector string) (control.Snapshot, error) {
	live, err := read(ctx, d, func(p *control.Controller, ctx context.Context) (control.Snapshot, error) {
		return p.Markup(ctx, selector)
	})
	live.HTML = secret.ScrubScripts(live.HTML)
	return live, err
}

// Storage gives the page's local and session storage, masked.
func (d *Driver) Storage(ctx context.Context) (control.Storage, error) {
	return read(ctx, d, (*control.Controller).Storage)
}

// Journal gives the session's console and network logs, having first noted the
// secrets on the page so that they are masked there.
func (d *Driver) Journal(ctx context.Context) (*journal.Journal, error) {
	if active, _ := d.ActiveTab(); active != nil {
		ctx, cancel := context.WithTimeout(ctx, secretsPatience) // also for the wait behind a call that is stuck
		defer cancel()
		_ = d.useFor(ctx, secretsPatience, func(ctx context.Context, t *tab) error {
			_ = t.controls.NoteSecrets(ctx)
			return nil
		})
	}
	return d.journal, d.agentsTurn()
}

// Origin is that of the active tab's page, or about:blank if it has none.
func (d *Driver) Origin() string {
	active, _ := d.ActiveTab()
	if active == nil {
		return "about:blank"
	}
	return originOf(active.Document().URL)
}

func originOf(address string) string {
	// net/url refuses a bare "%", which a browser's address may hold.
	parsed, err := url.Parse(strings.ReplaceAll(strings.TrimPrefix(address, "blob:"), "%", "%25"))
	if err != nil || parsed.Host == "" {
		return "about:blank"
	}
	return parsed.Scheme + "://" + parsed.Host
}
