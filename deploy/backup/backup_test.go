package backup

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/migrations"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// releasedFormat is the stored format of the first release.
const releasedFormat = 5

func connect(t *testing.T, url string) *pgxpool.Pool {
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func run(t *testing.T, pool *pgxpool.Pool, sql string) {
	_, err := pool.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func value[T any](t *testing.T, pool *pgxpool.Pool, sql string) (value T) {
	require.NoError(t, pool.QueryRow(t.Context(), sql).Scan(&value))
	return value
}

// source is a database of the first release with one job, and a folder with the given files.
func source(t *testing.T, files ...string) (*pgxpool.Pool, datadir.Dir) {
	pool, dir := connect(t, pgtest.EmptyURL(t)), t.TempDir()
	require.NoError(t, migrations.ApplyUpTo(t.Context(), pool, releasedFormat))
	run(t, pool, `
		INSERT INTO settings (key_digest) VALUES ('digest');
		INSERT INTO spaces (name) VALUES (E'Zoë\t\\.');
		INSERT INTO jobs SELECT 'j_1', name, now(), 'running', 1, 0, 0, '\x00ff', '', '' FROM spaces;
		CREATE TABLE of_another_application (n int)`)
	for _, name := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644))
	}
	return pool, datadir.Dir(dir)
}

func save(t *testing.T, pool *pgxpool.Pool, dir datadir.Dir) string {
	path := filepath.Join(t.TempDir(), "backup")
	_, err := Write(t.Context(), path, pool, dir, "test")
	require.NoError(t, err)
	return path
}

func open(t *testing.T, path string) *Backup {
	saved, err := Open(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(saved.Close)
	return saved
}

func TestAnOlderFormatComesBackWholeAndThenMigrates(t *testing.T) {
	t.Parallel()
	kept := []string{"artifacts/j_1/crawl.jsonl", `inbox/sub/..a\b é.txt`, "outbox/.hidden", "seal.key", "tokens.json"}
	pool, dir := source(t, append(kept, "agents/ada/file", "inbox/.partial-1", "server.json")...)
	link := filepath.Join(string(dir), "inbox", "link")
	require.NoError(t, os.Symlink(dir.Key(), link))
	path := filepath.Join(t.TempDir(), "backup")
	summary, err := Write(t.Context(), path, pool, dir, "test")
	require.NoError(t, err)
	require.Len(t, summary.Skipped, 1)

	saved, restored, folder := open(t, path), connect(t, pgtest.EmptyURL(t)), t.TempDir()
	require.NoError(t, saved.RestoreFiles(t.Context(), datadir.Dir(folder)))
	var found []string
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		if info, _ := entry.Info(); !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(folder, name))
			require.Equal(t, fs.FileMode(0o600), info.Mode())
			found = append(found, string(content))
		}
		return nil
	}))
	require.Equal(t, kept, found)

	require.NoError(t, saved.RestoreDatabase(t.Context(), restored))
	for _, table := range migrations.LastingTables(releasedFormat) {
		rows := `SELECT coalesce(json_agg(t)::text, '') FROM ` + table + ` t`
		require.Equal(t, value[string](t, pool, rows), value[string](t, restored, rows))
	}
	require.True(t, value[bool](t, restored, `SELECT to_regclass('of_another_application') IS NULL`))
	require.NoError(t, migrations.Apply(t.Context(), restored))
	require.ErrorContains(t, saved.RestoreDatabase(t.Context(), restored), "already holds")
}

func TestTheTablesAreOfOneMoment(t *testing.T) {
	t.Parallel()
	pool, dir := source(t)
	// The backup reads the jobs and then waits for the segments, while a checkpoint changes both.
	checkpoint, err := pool.Begin(t.Context())
	require.NoError(t, err)
	defer checkpoint.Rollback(context.Background()) //nolint:errcheck // it is for a test that fails
	_, err = checkpoint.Exec(t.Context(), `LOCK segments; UPDATE jobs SET checkpoints = 1; INSERT INTO segments VALUES ('j_1', 'rows', 0, '')`)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "backup")
	var writing errgroup.Group
	writing.Go(func() error {
		_, err := Write(t.Context(), path, pool, dir, "test")
		return err
	})
	require.Eventually(t, func() bool {
		return value[bool](t, pool, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`)
	}, time.Minute, 10*time.Millisecond)
	require.NoFileExists(t, path, "an unfinished backup does not have its name yet")
	require.NoError(t, checkpoint.Commit(t.Context()))
	require.NoError(t, writing.Wait())

	restored := connect(t, pgtest.EmptyURL(t))
	require.NoError(t, open(t, path).RestoreDatabase(t.Context(), restored))
	require.Equal(t, []int{0, 0}, value[[]int](t, restored, `SELECT ARRAY[checkpoints, (SELECT count(*) FROM segments)] FROM jobs`))
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	t.Parallel()
	pool, dir := source(t, "seal.key")
	path := save(t, pool, dir)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	require.NoError(t, err)
	defer file.Close()
	whole, err := io.ReadAll(file)
	require.NoError(t, err)
	requireRefused := func(change error) {
		require.NoError(t, change)
		_, err := Open(t.Context(), path)
		require.ErrorContains(t, err, path)
		require.ErrorContains(t, err, "cut short or altered")
	}
	write := func(at int, char byte) error {
		_, err := file.WriteAt([]byte{char}, int64(at))
		return err
	}
	for at, char := range whole {
		requireRefused(write(at, char^1))
		require.NoError(t, write(at, char))
	}
	open(t, path)
	requireRefused(write(len(whole), '\n'))
	for size := len(whole) - 1; size >= 0; size-- {
		requireRefused(file.Truncate(int64(size)))
	}
}

// forge rewrites a backup with a right checksum. It leaves out the entry named without, and lets add append others.
func forge(t *testing.T, path, without string, add func(*zip.Writer)) string {
	original, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer original.Close()
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	if without == manifestName {
		add(archive)
	}
	for _, entry := range original.File {
		if entry.Name != without {
			require.NoError(t, archive.Copy(entry))
		}
	}
	if without != manifestName {
		add(archive)
	}
	require.NoError(t, archive.SetComment(strings.Repeat("0", checksumBytes)))
	require.NoError(t, archive.Close())
	body := content.Bytes()[:content.Len()-checksumBytes]
	sum := sha256.Sum256(body)
	forged := filepath.Join(t.TempDir(), "forged")
	require.NoError(t, os.WriteFile(forged, hex.AppendEncode(body, sum[:]), 0o600))
	return forged
}

func entry(t *testing.T, name string, mode fs.FileMode, content string) func(*zip.Writer) {
	return func(archive *zip.Writer) {
		header := &zip.FileHeader{Name: name}
		header.SetMode(mode)
		out, err := archive.CreateHeader(header)
		require.NoError(t, err)
		_, _ = io.WriteString(out, content)
	}
}

func TestAFileWithARightChecksumStillReachesNothingElse(t *testing.T) {
	t.Parallel()
	pool, dir := source(t, "seal.key")
	path := save(t, pool, dir)
	open(t, forge(t, path, "", entry(t, "files/inbox/fine", 0o600, "")))
	requireRefused := func(want, without string, add func(*zip.Writer)) {
		t.Helper()
		_, err := Open(t.Context(), forge(t, path, without, add))
		require.ErrorContains(t, err, want)
	}
	for _, name := range []string{
		"../out", "/out", "files/../out", "files//out", "files/inbox/../../out", "files/inbox/../postgres/data/postgresql.conf", "files/inbox/",
		"files/postgres/data/postgresql.conf", "files/server.json", "files/seal.key", "database/pg_authid", "database/jobs", "database/jobs; SELECT 1",
	} {
		requireRefused("no place in a backup", "", entry(t, name, 0o600, ""))
	}
	requireRefused("no place in a backup", "", entry(t, "files/inbox", fs.ModeSymlink|0o777, ".."))
	requireRefused("lacks the table jobs", "database/jobs", func(*zip.Writer) {})
	requireRefused("newer Swarmtab", manifestName, entry(t, manifestName, 0o600, fmt.Sprintf(`{"layout": 1, "format": %d}`, migrations.Latest()+1)))
	requireRefused("pebibyte", "", func(archive *zip.Writer) {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: "files/inbox/huge", UncompressedSize64: 1 << 63})
		require.NoError(t, err)
	})

	restored := connect(t, pgtest.EmptyURL(t))
	garbled := open(t, forge(t, path, "database/monitors", entry(t, "database/monitors", 0o600, "not rows")))
	require.ErrorContains(t, garbled.RestoreDatabase(t.Context(), restored), "the table monitors")
	run(t, pool, `INSERT INTO artifacts VALUES ('..', NULL, 'crawl.jsonl', 0, 0, now())`)
	require.ErrorContains(t, open(t, save(t, pool, dir)).RestoreDatabase(t.Context(), restored), "no place in a backup")
	require.NoError(t, open(t, path).RestoreDatabase(t.Context(), restored), "the failures left the database empty")
}
