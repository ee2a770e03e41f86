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

// secretsPatience bounds the look at a page's password fields before logs are
// shown. The logs of a page that is stuck are the ones most wanted.
const secretsPatience = 2 * time.Second

// read runs a query on the active tab's page.
func read[T any](ctx context.Context, s *Session, query func(*control.Page, context.Context) (T, error)) (result T, err error) {
	err = s.use(ctx, func(ctx context.Context, t *tab) (err error) {
		result, err = query(t.page, ctx)
		return err
	})
	return result, err
}

// Outline numbers the active tab's controls, and gives that tab's ID.
func (s *Session) Outline(ctx context.Context) (outline control.Outline, tabID string, err error) {
	err = s.use(ctx, func(ctx context.Context, t *tab) (err error) {
		s.update(func() { tabID = t.id })
		outline, err = t.page.Outline(ctx)
		return err
	})
	return outline, tabID, err
}

// Snapshot gives the page as a reader sees it; see control.Page.Snapshot.
func (s *Session) Snapshot(ctx context.Context) (control.Snapshot, error) {
	return read(ctx, s, (*control.Page).Snapshot)
}

// Markup gives the live HTML of the page, or of a selector's matches.
func (s *Session) Markup(ctx context.Context, selector string) (control.Snapshot, error) {
	live, err := read(ctx, s, func(p *control.Page, ctx context.Context) (control.Snapshot, error) { return p.Markup(ctx, selector) })
	live.HTML = secret.ScrubScripts(live.HTML)
	return live, err
}

// Storage gives the page's local and session storage, masked.
func (s *Session) Storage(ctx context.Context) (control.Storage, error) {
	return read(ctx, s, (*control.Page).Storage)
}

// Journal gives the session's console and network logs, having first noted the
// secrets on the page so that they are masked there.
func (s *Session) Journal(ctx context.Context) (*journal.Journal, error) {
	if active, _ := s.ActiveTab(); active != nil {
		ctx, cancel := context.WithTimeout(ctx, secretsPatience) // also for the wait behind a call that is stuck
		defer cancel()
		_ = s.useFor(ctx, secretsPatience, func(ctx context.Context, t *tab) error {
			_ = t.page.NoteSecrets(ctx)
			return nil
		})
	}
	return s.journal, s.agentsTurn()
}

// Origin is that of the active tab's page, or about:blank if it has none.
func (s *Session) Origin() string {
	active, _ := s.ActiveTab()
	if active == nil {
		return "about:blank"
	}
	return originOf(active.Document().URL)
}

func originOf(address string) string {
	parsed, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil || parsed.Host == "" {
		return "about:blank"
	}
	return parsed.Scheme + "://" + parsed.Host
}
