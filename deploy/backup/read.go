package backup

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/migrations"
)

const (
	maxManifestBytes = 64 << 10
	// maxUnpackedBytes, a pebibyte, keeps the sum of the entries' stated sizes from overflowing.
	maxUnpackedBytes = 1 << 50
	// nameOffset is where a ZIP archive has the name of its first entry.
	nameOffset = 30
)

// Backup is an open file that has passed every check that needs no database.
type Backup struct {
	Manifest
	// TableBytes and FileBytes are the sizes when unpacked.
	TableBytes, FileBytes int64

	file   *os.File
	tables map[string]*zip.File
	// files are by their paths in the data folder.
	files map[string]*zip.File
}

// Open reads the whole file, and refuses one that is cut, altered or not as Write makes them.
func Open(ctx context.Context, path string) (*Backup, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("read the backup: %w", err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file: name one that `swarmtab backup` made", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the backup: %w", err)
	}
	b := &Backup{file: file, tables: map[string]*zip.File{}, files: map[string]*zip.File{}}
	if err := b.check(ctx, info.Size()); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s cannot be restored: %w", path, err)
	}
	return b, nil
}

// Close closes the file.
func (b *Backup) Close() { b.file.Close() }

func (b *Backup) check(ctx context.Context, size int64) error {
	if err := b.checkWhole(ctx, size); err != nil {
		return err
	}
	archive, err := zip.NewReader(b.file, size)
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	if len(archive.File) == 0 || archive.File[0].Name != manifestName {
		return errors.New("it is not a Swarmtab backup")
	}
	if err := b.readManifest(archive.File[0]); err != nil {
		return err
	}
	for _, entry := range archive.File[1:] {
		if err := b.admit(entry); err != nil {
			return err
		}
	}
	for _, table := range migrations.LastingTables(b.Format) {
		if b.tables[table] == nil {
			return fmt.Errorf("it lacks the table %s", table)
		}
	}
	return nil
}

func (b *Backup) checkWhole(ctx context.Context, size int64) error {
	if size > checksumBytes {
		want, err := checksum(ctx, b.file, size)
		if err != nil {
			return err
		}
		if b.hasAt(size-checksumBytes, want) {
			return nil
		}
	}
	if b.hasAt(nameOffset, []byte(manifestName)) {
		return errors.New("it is damaged: it was cut short or altered, and does not match its checksum")
	}
	return errors.New("it is not a Swarmtab backup, or it was cut short or altered")
}

func (b *Backup) hasAt(offset int64, want []byte) bool {
	got := make([]byte, len(want))
	n, _ := b.file.ReadAt(got, offset)
	return bytes.Equal(got[:n], want)
}

func (b *Backup) readManifest(entry *zip.File) error {
	in, err := entry.Open()
	if err == nil {
		defer in.Close()
		err = json.NewDecoder(io.LimitReader(in, maxManifestBytes)).Decode(&b.Manifest)
	}
	switch {
	case err != nil:
		return fmt.Errorf("its manifest is damaged: %w", err)
	case b.Layout > layout || b.Format > migrations.Latest():
		return fmt.Errorf("it was made by a newer Swarmtab (release %.40q, stored format %d; this one reads up to %d): upgrade Swarmtab", b.Release, b.Format, migrations.Latest())
	case b.Layout < 1 || b.Format < 1:
		return errors.New("its manifest is damaged: it names no format")
	}
	return nil
}

// admit takes only a regular entry that is a table of the format, or has a plain path under one of the saved names.
func (b *Backup) admit(entry *zip.File) error {
	table, isTable := strings.CutPrefix(entry.Name, tablePrefix)
	path, isFile := strings.CutPrefix(entry.Name, filePrefix)
	top, _, _ := strings.Cut(path, "/")
	switch {
	case entry.UncompressedSize64 > uint64(maxUnpackedBytes-b.TableBytes-b.FileBytes):
		return errors.New("it claims to unpack to more than a pebibyte")
	case !entry.Mode().IsRegular():
	case isTable && b.tables[table] == nil && slices.Contains(migrations.LastingTables(b.Format), table):
		b.tables[table] = entry
		b.TableBytes += int64(entry.UncompressedSize64)
		return nil
	case isFile && b.files[path] == nil && filepath.Clean(path) == path && slices.Contains(datadir.SavedNames(), top):
		b.files[path] = entry
		b.FileBytes += int64(entry.UncompressedSize64)
		return nil
	}
	return fmt.Errorf("it holds %.200q, which has no place in a backup", entry.Name)
}
