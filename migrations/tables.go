package migrations

import (
	"context"
	"io/fs"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Querier is a connection, a pool or a transaction.
type Querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Latest is this release's format.
func Latest() int64 {
	entries, _ := fs.ReadDir(files, ".") // they are embedded
	number, _, _ := strings.Cut(entries[len(entries)-1].Name(), "_")
	latest, _ := strconv.ParseInt(number, 10, 64)
	return latest
}

// Format is the database's format, or 0 if it has never been migrated.
func Format(ctx context.Context, db Querier) (format int64, err error) {
	var migrated bool
	if err := db.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, formatTable).Scan(&migrated); err != nil || !migrated {
		return 0, err
	}
	err = db.QueryRow(ctx, `SELECT coalesce(max(version_id), 0) FROM `+formatTable).Scan(&format)
	return format, err
}

// LastingTables are the tables of a format whose rows a backup holds, in an order that foreign keys allow. The other
// tables describe running processes and their tickets, which a server makes again.
func LastingTables(format int64) (names []string) {
	for _, table := range []struct {
		name  string
		since int64
	}{
		{"settings", 1}, {"spaces", 1}, {"jobs", 2}, {"segments", 2}, {"artifacts", 2}, {"monitors", 4}, {"monitor_changes", 4},
		{"shelves", 7}, {"kept_segments", 7}, {"kept_pieces", 7}, {"kept_totals", 7}, {"webhooks", 8}, {"webhook_events", 8},
	} {
		if table.since <= format {
			names = append(names, table.name)
		}
	}
	return names
}

// HoldsData reports whether a server has ever run on the database, and so has bound it to a key.
func HoldsData(ctx context.Context, db Querier) (holds bool, err error) {
	if format, err := Format(ctx, db); err != nil || format == 0 {
		return false, err
	}
	err = db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM settings)`).Scan(&holds)
	return holds, err
}
