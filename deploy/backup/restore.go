package backup

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/migrations"
)

// RestoreFiles writes the files into dir, for its owner alone. It replaces none.
func (b *Backup) RestoreFiles(ctx context.Context, dir datadir.Dir) error {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return err
	}
	defer root.Close()
	for path, entry := range b.files {
		if err := restoreFile(ctx, root, path, entry); err != nil {
			return fmt.Errorf("restore %.200q: %w", path, err)
		}
	}
	return nil
}

func restoreFile(ctx context.Context, root *os.Root, path string, entry *zip.File) error {
	in, err := entry.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if err := root.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	out, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, cancellable{ctx, in})
	return errors.Join(err, out.Sync(), out.Close(), root.Chtimes(path, entry.Modified, entry.Modified))
}

// RestoreDatabase loads the rows, all or none, into a database that no server has used. It leaves the database in the
// backup's format, for the server to migrate.
func (b *Backup) RestoreDatabase(ctx context.Context, pool *pgxpool.Pool) error {
	if used, err := migrations.HoldsData(ctx, pool); err != nil {
		return err
	} else if used {
		return errors.New("the database already holds Swarmtab's data: restore into an empty one")
	}
	if format, err := migrations.Format(ctx, pool); err != nil {
		return err
	} else if format > b.Format {
		return errors.New("the database has the tables of a later Swarmtab than the backup's: restore into an empty one")
	}
	if err := migrations.ApplyUpTo(ctx, pool, b.Format); err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, noTimeouts); err != nil {
			return err
		}
		for _, table := range migrations.LastingTables(b.Format) {
			if err := b.restoreTable(ctx, tx, table); err != nil {
				return fmt.Errorf("restore the table %s: %w", table, err)
			}
		}
		return b.checkArtifactPaths(ctx, tx)
	})
}

func (b *Backup) restoreTable(ctx context.Context, tx pgx.Tx, table string) error {
	in, err := b.tables[table].Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if _, err := tx.Conn().PgConn().CopyFrom(ctx, in, "COPY "+table+" FROM STDIN (FORMAT binary)"); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "ANALYZE "+table)
	return err
}

// checkArtifactPaths refuses rows that would lead the server out of the folder later, since it makes an artifact's path
// from these columns.
func (b *Backup) checkArtifactPaths(ctx context.Context, tx pgx.Tx) error {
	if b.tables["artifacts"] == nil {
		return nil
	}
	var name string
	err := tx.QueryRow(ctx, `
		SELECT name FROM (SELECT id FROM jobs UNION ALL SELECT job FROM artifacts UNION ALL SELECT name FROM artifacts) AS names (name)
		WHERE name !~ '^\w[\w.-]*$' LIMIT 1`).Scan(&name)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("the backup names a job or an artifact %.200q, which has no place in a backup", name)
}
