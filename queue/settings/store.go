package settings

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/queue/notify"
	"github.com/swarmtab/swarmtab/queue/seal"
)

const (
	label   = "settings"
	channel = "swarmtab_settings"
)

var (
	// ErrWrongKey means that the database was set up with another key.
	ErrWrongKey = errors.New("this is the wrong key for the database: use the seal.key from the data folder of the server that first used it")
	// ErrAltered refuses settings that are not as they were written.
	ErrAltered = errors.New("the stored settings were altered and are refused; the SQL `UPDATE settings SET sealed = NULL` restores the defaults")
)

// Store keeps one process's copy of the settings up to date.
type Store struct {
	pool *pgxpool.Pool
	key  *seal.Key
	stop func()

	mu         sync.RWMutex
	current    Settings
	revision   int64
	allowLocal bool
	changed    chan struct{}
}

// Open reads the settings and follows changes until Close. The first Open binds
// a database to its key.
func Open(ctx context.Context, pool *pgxpool.Pool, key *seal.Key) (*Store, error) {
	s := &Store{pool: pool, key: key, changed: make(chan struct{})}
	var rightKey bool
	err := pool.QueryRow(ctx, `
		INSERT INTO settings (key_digest) VALUES ($1) ON CONFLICT (only_row) DO UPDATE SET only_row = true
		RETURNING key_digest = $1`, hex.EncodeToString(key.Digest(label))).Scan(&rightKey)
	if err != nil {
		return nil, fmt.Errorf("check the key: %w", err)
	}
	if !rightKey {
		return nil, ErrWrongKey
	}
	if err := s.Refresh(ctx); err != nil {
		return nil, err
	}
	s.stop, err = notify.Listen(ctx, pool, notify.Subscription{
		Channel:   channel,
		OnConnect: func(ctx context.Context, _ *pgx.Conn) error { return s.Refresh(ctx) },
		// If Refresh fails, the listener has lost its connection too, and refreshes when it reconnects.
		OnNotice: func(ctx context.Context, _ string) { _ = s.Refresh(ctx) },
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close stops following changes. Call it before closing the pool.
func (s *Store) Close() { s.stop() }

// Get returns the current settings without touching the database.
func (s *Store) Get() Settings {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.current
}

// Changed returns a channel that is closed at the next change.
func (s *Store) Changed() <-chan struct{} {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.changed
}

// AllowLocalForThisRun opens the allow_local gate without storing that,
// until a patch sets the gate. It is what `serve --allow-local` does.
func (s *Store) AllowLocalForThisRun() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allowLocal = true
	s.publish(s.current)
}

// AllowsLocalForThisRun reports whether AllowLocalForThisRun is in force.
func (s *Store) AllowsLocalForThisRun() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.allowLocal
}

// Patch applies and stores a JSON merge patch, and returns the new settings.
func (s *Store) Patch(ctx context.Context, patch json.RawMessage) (Settings, error) {
	next, revision, err := s.write(ctx, func(stored *Settings) (err error) {
		*stored, err = stored.merged(patch)
		return err
	})
	if err != nil {
		return Settings{}, err
	}
	s.adopt(next, revision, setsAllowLocal(patch))
	return s.Get(), nil
}

// Update applies change to the stored settings atomically. It is for the program's own changes: nothing is validated.
func (s *Store) Update(ctx context.Context, change func(*Settings)) error {
	next, revision, err := s.write(ctx, func(stored *Settings) error {
		change(stored)
		return nil
	})
	if err == nil {
		s.adopt(next, revision, false)
	}
	return err
}

func (s *Store) write(ctx context.Context, change func(*Settings) error) (next Settings, revision int64, err error) {
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		if next, _, err = s.scan(tx.QueryRow(ctx, `SELECT sealed, revision FROM settings FOR UPDATE`)); err != nil {
			return err
		}
		if err := change(&next); err != nil {
			return err
		}
		sealed, err := s.key.SealJSON(label, next)
		if err != nil {
			return err
		}
		return tx.QueryRow(ctx, `UPDATE settings SET sealed = $1, revision = revision + 1 RETURNING revision, pg_notify($2, '')`,
			sealed, channel).Scan(&revision, nil)
	})
	return next, revision, err
}

// setsAllowLocal reports whether a valid patch gives that gate a mode.
func setsAllowLocal(patch json.RawMessage) bool {
	probe := Defaults()
	probe.Gates[GateAllowLocal] = ""
	probe, _ = probe.merged(patch)
	return probe.Gates[GateAllowLocal] != ""
}

// Refresh reads the settings now, for a caller that must not miss a change
// whose notice is still on its way.
func (s *Store) Refresh(ctx context.Context) error {
	stored, revision, err := s.scan(s.pool.QueryRow(ctx, `SELECT sealed, revision FROM settings`))
	if err == nil {
		s.adopt(stored, revision, false)
	}
	return err
}

func (s *Store) scan(row pgx.Row) (stored Settings, revision int64, err error) {
	var sealed []byte
	if err := row.Scan(&sealed, &revision); err != nil {
		return stored, 0, fmt.Errorf("read the settings: %w", err)
	}
	stored = Defaults()
	if sealed != nil && s.key.OpenJSON(label, sealed, &stored) != nil {
		return stored, 0, ErrAltered
	}
	return stored, revision, nil
}

func (s *Store) adopt(stored Settings, revision int64, endAllowLocal bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if endAllowLocal {
		s.allowLocal = false
	}
	if revision > s.revision || revision == s.revision && endAllowLocal {
		s.revision = revision
		s.publish(stored)
	}
}

func (s *Store) publish(next Settings) {
	if s.allowLocal {
		next.Gates = maps.Clone(next.Gates)
		next.Gates[GateAllowLocal] = Allow
	}
	s.current = next
	close(s.changed)
	s.changed = make(chan struct{})
}
