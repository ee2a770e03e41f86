package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/swarmtab/swarmtab/deploy/disk"
)

// An upgrade dumps the running cluster into a new one in a draft folder, and then swaps the two folders. The old
// cluster is only read, and it is kept until a later Start has worked on the new one.

const (
	draftFolder    = "upgrade"
	previousFolder = "previous"
	// logBytes is max_wal_size, which loading a large database fills.
	logBytes = 256 << 20
)

// upgrade moves the cluster to plan.Target, and returns the running cluster in place of c. If the upgrade fails, that
// is the old one again.
func (c *Cluster) upgrade(ctx context.Context, plan Plan) (*Cluster, error) {
	log := c.options.Logger.With("from", plan.Current.Major, "to", plan.Target.Major)
	log.Info("upgrading the private Postgres")
	newer, draft := launcher{plan.Target.Dir, c.run.account}, filepath.Join(c.dir, draftFolder)
	defer os.RemoveAll(draft)

	err := c.copyTo(ctx, draft, newer)
	c.Stop()
	if err == nil {
		var upgraded *Cluster
		if upgraded, err = c.swap(ctx, draft, newer); err == nil {
			log.Info("upgraded the private Postgres; the old cluster is kept until the next start", "kept_in", filepath.Join(c.dir, previousFolder))
			return upgraded, nil
		}
	}
	if err := errors.Join(os.RemoveAll(draft), undoInterruptedSwap(c.dir), ctx.Err()); err != nil {
		return nil, err
	}
	log.Warn("the private Postgres could not be upgraded, and stays on its version; the next start tries again", "error", err)
	return startWith(ctx, c.dir, c.run, c.options)
}

// copyTo makes a stopped cluster in draft that holds all of c's databases.
func (c *Cluster) copyTo(ctx context.Context, draft string, newer launcher) error {
	sizes, err := query(ctx, c.URL(), `SELECT datname::text, pg_database_size(oid) FROM pg_database WHERE NOT datistemplate`)
	if err != nil {
		return err
	}
	var total int64
	for _, size := range sizes {
		total += size
	}
	if err := disk.Require(c.dir, NewClusterBytes+total+min(total, logBytes)); err != nil {
		return err
	}
	target, err := startWith(ctx, draft, newer, c.options)
	if err != nil {
		return err
	}
	defer target.Stop()
	for name := range sizes {
		if err := c.copyDatabase(ctx, name, target); err != nil {
			return fmt.Errorf("copy the database %s: %w", name, err)
		}
	}
	return nil
}

func (c *Cluster) copyDatabase(ctx context.Context, name string, target *Cluster) error {
	if name != mainDatabase {
		if _, err := query(ctx, target.URL(), "CREATE DATABASE "+pgx.Identifier{name}.Sanitize()); err != nil {
			return err
		}
	}
	from, to := c.DatabaseURL(name), target.DatabaseURL(name)
	if err := target.run.pipeDump(ctx, from, to); err != nil {
		return err
	}
	before, beforeErr := countRows(ctx, from)
	after, afterErr := countRows(ctx, to)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	if !maps.Equal(before, after) {
		return fmt.Errorf("the copy's tables have %v rows, and the original's %v", after, before)
	}
	_, err := query(ctx, to, "ANALYZE")
	return err
}

// countRows gives the number of rows in each table.
func countRows(ctx context.Context, url string) (map[string]int64, error) {
	tables, err := query(ctx, url, `SELECT oid::regclass::text, 0 FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`)
	if err != nil || len(tables) == 0 {
		return nil, err
	}
	var counts []string
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		counts = append(counts, fmt.Sprintf("SELECT '%s', count(*) FROM %s", strings.ReplaceAll(table, "'", "''"), table))
	}
	return query(ctx, url, strings.Join(counts, " UNION ALL "))
}

// pipeDump copies a database with the newer version's programs, as Postgres's manual advises.
func (l launcher) pipeDump(ctx context.Context, from, to string) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	var dumpSaid, restoreSaid bytes.Buffer
	dump := l.program(ctx, "pg_dump", "--format=custom", "--compress=0", "--dbname="+from)
	restore := l.program(ctx, "pg_restore", "--single-transaction", "--no-owner", "--no-privileges", "--dbname="+to)
	dump.Stdout, dump.Stderr, restore.Stdin, restore.Stderr = writer, &dumpSaid, reader, &restoreSaid
	err = errors.Join(dump.Start(), restore.Start(), reader.Close(), writer.Close())
	if err := errors.Join(err, dump.Wait(), restore.Wait()); err != nil {
		return fmt.Errorf("%w: %s", err, lastLines(append(dumpSaid.Bytes(), restoreSaid.Bytes()...)))
	}
	return nil
}

// query runs one statement, whose rows, if it has any, are a name and a number.
func query(ctx context.Context, url, sql string) (map[string]int64, error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	numbers := map[string]int64{}
	var name string
	var number int64
	rows, _ := conn.Query(ctx, sql)
	_, err = pgx.ForEachRow(rows, []any{&name, &number}, func() error {
		numbers[name] = number
		return nil
	})
	return numbers, err
}

// swap puts the draft in the place of the stopped cluster, and starts it. After a failure the place is empty or
// still the old cluster's.
func (c *Cluster) swap(ctx context.Context, draft string, newer launcher) (*Cluster, error) {
	drafted := filepath.Join(draft, dataFolder)
	if err := os.Rename(c.dataDir(), filepath.Join(c.dir, previousFolder)); err != nil {
		return nil, err
	}
	if err := os.Rename(drafted, c.dataDir()); err != nil {
		return nil, err
	}
	upgraded, err := startWith(ctx, c.dir, newer, c.options)
	if err != nil {
		return nil, errors.Join(err, os.Rename(c.dataDir(), drafted))
	}
	return upgraded, nil
}

// storedData is the folder of dir's cluster. It is the previous one if a swap stopped half way.
func storedData(dir string) string {
	data, previous := filepath.Join(dir, dataFolder), filepath.Join(dir, previousFolder)
	if _, err := os.Lstat(data); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(previous); err == nil {
			return previous
		}
	}
	return data
}

func undoInterruptedSwap(dir string) error {
	if stored, data := storedData(dir), filepath.Join(dir, dataFolder); stored != data {
		return os.Rename(stored, data)
	}
	return nil
}

// discardUpgradeLeftovers is for when the cluster in dir has started. What it cannot delete is left to the next start.
func discardUpgradeLeftovers(ctx context.Context, dir string) {
	_ = retirePredecessor(ctx, filepath.Join(dir, draftFolder))
	_ = os.RemoveAll(filepath.Join(dir, draftFolder))
	_ = os.RemoveAll(filepath.Join(dir, previousFolder))
}
