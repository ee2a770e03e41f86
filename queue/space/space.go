// Package space stores named identities, sealed, where every worker can reach them. It does not track which agent holds
// a space; package session does.
package space

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxSpaces stops an agent from filling the database with names.
	maxSpaces = 10_000
	// maxLoginBytes bounds a sealed login, which every call in the space reads.
	maxLoginBytes = 32 << 20

	foreignKeyViolation = "23503"
)

// Store reads and writes spaces. Its methods take normalised names.
type Store struct {
	pool *pgxpool.Pool
	key  *seal.Key
}

// Info describes a space without opening its login.
type Info struct {
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	// Login reports whether the space holds browser state.
	Login bool `json:"login"`
	// Bytes counts the rows that its jobs retain.
	Bytes int64 `json:"bytes"`
	// Front says that the Firecrawl front made the space.
	Front bool `json:"front,omitempty"`
}

// storedConfig also holds the front's mark, which is so sealed, and ends with the space.
type storedConfig struct {
	Config
	Front bool `json:"front,omitempty"`
}

// NewStore returns a Store on a migrated database.
func NewStore(pool *pgxpool.Pool, key *seal.Key) *Store { return &Store{pool: pool, key: key} }

const selectInfo = `SELECT name, created_at, login IS NOT NULL, saved_bytes, config FROM spaces`

// infos returns the spaces that the rest of a query chooses.
func (s *Store) infos(ctx context.Context, rest string, args ...any) ([]Info, error) {
	return dbretry.Briefly(ctx, func() ([]Info, error) {
		rows, _ := s.pool.Query(ctx, selectInfo+rest, args...)
		return pgx.CollectRows(rows, func(row pgx.CollectableRow) (info Info, err error) {
			var sealed []byte
			err = row.Scan(&info.Name, &info.CreatedAt, &info.Login, &info.Bytes, &sealed)
			config, damage := s.openConfig(info.Name, sealed)
			info.Front = damage == nil && config.Front
			return info, err
		})
	})
}

// Find describes a space, or fails with not_found.
func (s *Store) Find(ctx context.Context, name string) (Info, error) {
	found, err := s.infos(ctx, ` WHERE name = $1`, name)
	if len(found) == 0 {
		return Info{}, cmp.Or(err, notFound(name))
	}
	return found[0], err
}

// Ensure normalises name, and creates that space unless it exists.
func (s *Store) Ensure(ctx context.Context, name string) (Info, error) {
	name, err := Normalize(name)
	if err != nil {
		return Info{}, err
	}
	return s.ensure(ctx, name, nil)
}

// EnsureFront creates a space as the Firecrawl front's. One that exists stays as it is.
func (s *Store) EnsureFront(ctx context.Context, name string) (Info, error) {
	if info, err := s.Find(ctx, name); errcode.Of(err) != errcode.NotFound {
		return info, err
	}
	sealed, err := s.key.SealJSON(label(name, "config"), storedConfig{Front: true})
	if err != nil {
		return Info{}, err
	}
	return s.ensure(ctx, name, sealed)
}

func (s *Store) ensure(ctx context.Context, name string, config []byte) (Info, error) {
	err := dbretry.BrieflyDo(ctx, func() error {
		_, err := s.pool.Exec(ctx, `INSERT INTO spaces (name, config) SELECT $1, $2 WHERE (SELECT count(*) FROM spaces) < $3 ON CONFLICT DO NOTHING`, name, config, maxSpaces)
		return err
	})
	if err != nil {
		return Info{}, fmt.Errorf("create the space: %w", err)
	}
	info, err := s.Find(ctx, name)
	if errcode.Of(err) == errcode.NotFound {
		return Info{}, errcode.Errorf(errcode.TooLarge, "there are already %d spaces: use one of them, or ask the owner to delete some", maxSpaces)
	}
	return info, err
}

// HoldsLogin reports whether a space has a login, without opening it.
func (s *Store) HoldsLogin(ctx context.Context, name string) (bool, error) {
	return dbretry.Briefly(ctx, func() (holds bool, err error) {
		err = s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM spaces WHERE name = $1 AND login IS NOT NULL)`, name).Scan(&holds)
		return holds, err
	})
}

// List returns every space, by name.
func (s *Store) List(ctx context.Context) ([]Info, error) { return s.infos(ctx, ` ORDER BY name`) }

// Fronts returns the spaces that the Firecrawl front made. There are several once the owner has changed firecrawl_space.
func (s *Store) Fronts(ctx context.Context) ([]Info, error) {
	configured, err := s.infos(ctx, ` WHERE config IS NOT NULL`)
	return slices.DeleteFunc(configured, func(info Info) bool { return !info.Front }), err
}

// Get returns a space's login together with the owner's choices for it.
func (s *Store) Get(ctx context.Context, name string) (identity.Identity, error) {
	var sealedLogin, sealedConfig []byte
	err := dbretry.BrieflyDo(ctx, func() error {
		return s.pool.QueryRow(ctx, `SELECT login, config FROM spaces WHERE name = $1`, name).Scan(&sealedLogin, &sealedConfig)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return identity.Identity{}, notFound(name)
	} else if err != nil {
		return identity.Identity{}, fmt.Errorf("read the space: %w", err)
	}
	var login identity.Login
	config, damage := s.openConfig(name, sealedConfig)
	if err := errors.Join(s.open(name, "login", sealedLogin, &login), damage); err != nil {
		return identity.Identity{}, err
	}
	return identity.Identity{Login: login, Proxy: config.Proxy, Headers: config.Headers, Extensions: config.Extensions}, nil
}

func (s *Store) open(name, part string, sealed []byte, into any) error {
	if sealed != nil && s.key.OpenJSON(label(name, part), sealed, into) != nil {
		return errcode.Errorf(errcode.CheckpointInvalid, "the stored %s of space %q was altered and is refused: the owner can replace it, or delete the space", part, name)
	}
	return nil
}

func (s *Store) openConfig(name string, sealed []byte) (config storedConfig, err error) {
	err = s.open(name, "config", sealed, &config)
	config.Proxy = escapeCredentials(config.Proxy) // earlier releases stored it as it was typed
	return config, err
}

// SaveLogin replaces a space's login. An empty one signs the space out.
func (s *Store) SaveLogin(ctx context.Context, name string, login identity.Login) (err error) {
	var sealed []byte
	if !login.Empty() {
		if sealed, err = s.key.SealJSON(label(name, "login"), login); err != nil {
			return err
		}
	}
	if len(sealed) > maxLoginBytes {
		return errcode.Errorf(errcode.TooLarge, "the login is larger than %d MiB; the one saved before is kept", maxLoginBytes>>20)
	}
	return s.change(ctx, name, `UPDATE spaces SET login = $2 WHERE name = $1`, sealed)
}

// Config returns the owner's choices for a space.
func (s *Store) Config(ctx context.Context, name string) (config Config, err error) {
	var sealed []byte
	err = s.pool.QueryRow(ctx, `SELECT config FROM spaces WHERE name = $1`, name).Scan(&sealed)
	if errors.Is(err, pgx.ErrNoRows) {
		return config, notFound(name)
	} else if err != nil {
		return config, fmt.Errorf("read the space: %w", err)
	}
	stored, err := s.openConfig(name, sealed)
	return stored.Config, err
}

// Configure replaces the owner's choices for a space. The secrets that Public leaves out are kept.
func (s *Store) Configure(ctx context.Context, name string, config Config) error {
	// A damaged config has no secrets to keep, and this is how it is replaced.
	_, err := s.reconfigure(ctx, name, func(stored Config, _ error) (Config, error) { return config.withSecretsOf(stored) })
	return err
}

// reconfigure stores what change makes of a space's config, with no other change in between.
func (s *Store) reconfigure(ctx context.Context, name string, change func(stored Config, damage error) (Config, error)) (config Config, err error) {
	err = dbretry.BrieflyDo(ctx, func() error {
		return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
			var sealed []byte
			if err := tx.QueryRow(ctx, `SELECT config FROM spaces WHERE name = $1 FOR NO KEY UPDATE`, name).Scan(&sealed); err != nil {
				return err
			}
			stored, damage := s.openConfig(name, sealed)
			if config, err = change(stored.Config, damage); err != nil {
				return err
			}
			if err := config.check(); err != nil {
				return err
			}
			if sealed, err = s.key.SealJSON(label(name, "config"), storedConfig{config, stored.Front}); err != nil {
				return err
			}
			_, err := tx.Exec(ctx, `UPDATE spaces SET config = $2 WHERE name = $1`, name, sealed)
			return err
		})
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return config, notFound(name)
	}
	return config, err
}

// Delete removes a space that has no jobs or monitors. Engine.DeleteSpace
// removes those first.
func (s *Store) Delete(ctx context.Context, name string) error {
	err := s.change(ctx, name, `DELETE FROM spaces WHERE name = $1`)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == foreignKeyViolation {
		return errcode.Errorf(errcode.SpaceBusy, "space %q still has jobs or monitors: delete them first", name)
	}
	return err
}

func (s *Store) change(ctx context.Context, name, sql string, args ...any) error {
	changed, err := dbretry.Briefly(ctx, func() (pgconn.CommandTag, error) { return s.pool.Exec(ctx, sql, append([]any{name}, args...)...) })
	if err != nil {
		return fmt.Errorf("change the space: %w", err)
	}
	if changed.RowsAffected() == 0 {
		return notFound(name)
	}
	return nil
}

func label(name, part string) string { return "space/" + part + "/" + name }

func notFound(name string) error {
	return errcode.Errorf(errcode.NotFound, "there is no space named %q", name)
}
