package settings

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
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

	mu      sync.RWMutex
	current Permissions
	changed chan struct{}
}

// record is what is sealed in the database.
type record struct {
	Settings
	// RunAllowsLocal is `serve --allow-local`, kept here so that workers follow it.
	RunAllowsLocal bool        `json:"run_allows_local,omitempty"`
	Withdrawn      withdrawals `json:"withdrawn,omitempty"`

	revision int64
}

// inForce returns the settings with the server's flag applied.
func (r record) inForce() Settings {
	if r.RunAllowsLocal {
		r.Gates = maps.Clone(r.Gates)
		r.Gates[GateAllowLocal] = Allow
	}
	return r.Settings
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
func (s *Store) Get() Settings { return s.Permissions().Settings }

// Permissions returns what the owner allows now, without touching the database.
func (s *Store) Permissions() Permissions {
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

// BeginRun is called by a server as it starts. With allowLocal, the allow_local gate is open in every process until a
// patch sets that gate, or a server starts without it. The stored mode does not change.
func (s *Store) BeginRun(ctx context.Context, allowLocal bool) error {
	stored, err := s.read(ctx)
	if err != nil || stored.RunAllowsLocal == allowLocal {
		return err
	}
	return s.write(ctx, func(next *record) error {
		next.RunAllowsLocal = allowLocal
		return nil
	})
}

// Patch applies and stores a JSON merge patch, and returns the new settings. Its member if_versions, if any, lists
// settings that must still have those versions.
func (s *Store) Patch(ctx context.Context, patch json.RawMessage) (Settings, error) {
	err := s.write(ctx, func(next *record) (err error) {
		if err := s.checkVersions(next.inForce(), patch); err != nil {
			return err
		}
		if next.Settings, err = next.merged(patch); err != nil || !setsAllowLocal(patch) {
			return err
		}
		next.RunAllowsLocal = false
		if next.Gate(GateAllowLocal) != Allow {
			next.Withdrawn.closeLocal(next.revision)
		}
		return nil
	})
	if err != nil {
		return Settings{}, err
	}
	return s.Get(), nil
}

// Update applies change to the stored settings atomically. It is for the program's own changes: nothing is validated.
func (s *Store) Update(ctx context.Context, change func(*Settings)) error {
	return s.write(ctx, func(next *record) error {
		change(&next.Settings)
		return nil
	})
}

// Revoke ends every grant of the targets, which are listed by gate: the standing ones, and those of single agents and
// jobs. It is not for allow_local.
func (s *Store) Revoke(ctx context.Context, targets map[string][]string) error {
	return s.write(ctx, func(next *record) error {
		for gate, revoked := range targets {
			for _, target := range revoked {
				next.Withdrawn.revoke(gate, target, next.revision)
			}
			next.StandingGrants[gate] = slices.DeleteFunc(next.StandingGrants[gate], func(target string) bool { return slices.Contains(revoked, target) })
			if len(next.StandingGrants[gate]) == 0 {
				delete(next.StandingGrants, gate)
			}
		}
		return nil
	})
}

// write stores a change as the next revision, together with a note of what it takes away.
func (s *Store) write(ctx context.Context, change func(*record) error) error {
	var next record
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		if next, err = s.scan(tx.QueryRow(ctx, selectRecord+` FOR UPDATE`)); err != nil {
			return err
		}
		before := next.inForce().clone()
		next.revision++
		if err := change(&next); err != nil {
			return err
		}
		next.Withdrawn.note(before, next.inForce(), next.revision)
		sealed, err := s.key.SealJSON(label, next)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `UPDATE settings SET sealed = $1, revision = $2 RETURNING pg_notify($3, '')`, sealed, next.revision, channel)
		return err
	})
	if err == nil {
		s.adopt(next)
	}
	return err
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
	stored, err := s.read(ctx)
	if err == nil {
		s.adopt(stored)
	}
	return err
}

const selectRecord = `SELECT sealed, revision FROM settings`

func (s *Store) read(ctx context.Context) (record, error) {
	return s.scan(s.pool.QueryRow(ctx, selectRecord))
}

func (s *Store) scan(row pgx.Row) (record, error) {
	stored := record{Settings: Defaults(), Withdrawn: withdrawals{}}
	var sealed []byte
	if err := row.Scan(&sealed, &stored.revision); err != nil {
		return stored, fmt.Errorf("read the settings: %w", err)
	}
	if sealed != nil && s.key.OpenJSON(label, sealed, &stored) != nil {
		return stored, ErrAltered
	}
	// Earlier releases did not record when a gate was denied. Their jobs' grants have revision 0.
	for gate, mode := range stored.Gates {
		if entry := stored.Withdrawn[gate]; mode == Deny && entry.Gate == 0 {
			entry.Gate = 1
			stored.Withdrawn[gate] = entry
		}
	}
	return stored, nil
}

func (s *Store) adopt(stored record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stored.revision <= s.current.Revision {
		return
	}
	s.current = Permissions{stored.inForce(), stored.revision, stored.Withdrawn, stored.RunAllowsLocal, stored.standingTargets(GateAllowLocal)}
	close(s.changed)
	s.changed = make(chan struct{})
}
