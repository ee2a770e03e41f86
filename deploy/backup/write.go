package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/klauspost/compress/flate"

	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/migrations"
)

// partialPrefix starts the name of a file that is still arriving in the Inbox or Outbox.
const partialPrefix = ".partial-"

// Summary is what a backup holds.
type Summary struct {
	// Rows counts each table's.
	Rows  map[string]int64
	Files int
	Bytes int64
	// Skipped are the paths that are neither files nor folders, such as links.
	Skipped []string
}

// CheckDestination refuses an absolute path that a backup of dir must not replace.
func CheckDestination(path string, dir datadir.Dir) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder, a link or a device: name a file for the backup", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("the backup's folder cannot be used: %w", err)
	}
	if dir.Manages(path) {
		return fmt.Errorf("%s is among the data folder's own files: put the backup somewhere else", path)
	}
	return nil
}

// Write saves the database, as of one moment, and dir's files. The backup appears at path only once it is whole and on
// the disk, and only its owner may read it.
func Write(ctx context.Context, path string, pool *pgxpool.Pool, dir datadir.Dir, release string) (Summary, error) {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return Summary{}, err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes the draft
	w := writer{archive: zip.NewWriter(file), Summary: Summary{Rows: map[string]int64{}}}
	w.archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })

	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	if err := pgx.BeginTxFunc(ctx, pool, snapshot, func(tx pgx.Tx) error { return w.addDatabase(ctx, tx, release) }); err != nil {
		return Summary{}, err
	}
	// Files come second: an artifact is recorded only after its file is whole, so the snapshot names none that is missed.
	for _, name := range datadir.SavedNames() {
		if err := w.addTree(ctx, string(dir), name); err != nil {
			return Summary{}, err
		}
	}
	if err := w.finish(ctx, file.File); err != nil {
		return Summary{}, err
	}
	return w.Summary, file.CloseAtomicallyReplace()
}

type writer struct {
	archive *zip.Writer
	Summary
}

func (w *writer) create(name string, method uint16, modified time.Time) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: method, Modified: modified}
	header.SetMode(0o600)
	return w.archive.CreateHeader(header)
}

// noTimeouts lifts a shared database's limits for one transaction, which may take long.
const noTimeouts = `SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`

func (w *writer) addDatabase(ctx context.Context, tx pgx.Tx, release string) error {
	if _, err := tx.Exec(ctx, noTimeouts); err != nil {
		return err
	}
	format, err := migrations.Format(ctx, tx)
	if err != nil {
		return err
	}
	if format > migrations.Latest() {
		return &migrations.NewerFormatError{Stored: format, Supported: migrations.Latest()}
	}
	now := time.Now().UTC()
	out, err := w.create(manifestName, zip.Store, now)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(out).Encode(Manifest{Layout: layout, Format: format, Release: release, CreatedAt: now}); err != nil {
		return err
	}
	for _, table := range migrations.LastingTables(format) {
		out, err := w.create(tablePrefix+table, zip.Store, now) // sealed values do not compress
		if err != nil {
			return err
		}
		copied, err := tx.Conn().PgConn().CopyTo(ctx, out, "COPY "+table+" TO STDOUT (FORMAT binary)")
		if err != nil {
			return fmt.Errorf("save the table %s: %w", table, err)
		}
		w.Rows[table] = copied.RowsAffected()
	}
	return nil
}

// addTree adds a file, or the files under a folder. The name itself may be a link, such as to another disk. What the
// server deletes meanwhile is left out.
func (w *writer) addTree(ctx context.Context, dir, name string) error {
	top, err := filepath.EvalSymlinks(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), partialPrefix):
		case entry.Type().IsRegular():
			err = w.addFile(ctx, path, filePrefix+name+strings.TrimPrefix(path, top))
		default:
			w.Skipped = append(w.Skipped, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func (w *writer) addFile(ctx context.Context, path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	out, err := w.create(name, zip.Deflate, info.ModTime())
	if err != nil {
		return err
	}
	w.Files++
	_, err = io.Copy(out, cancellable{ctx, io.LimitReader(file, info.Size())})
	return err
}

// finish ends the archive, and writes its checksum over the comment.
func (w *writer) finish(ctx context.Context, file *os.File) (err error) {
	if err := errors.Join(w.archive.SetComment(strings.Repeat("0", checksumBytes)), w.archive.Close()); err != nil {
		return err
	}
	if w.Bytes, err = file.Seek(0, io.SeekCurrent); err != nil {
		return err
	}
	sum, err := checksum(ctx, file, w.Bytes)
	if err == nil {
		_, err = file.WriteAt(sum, w.Bytes-checksumBytes)
	}
	return err
}
