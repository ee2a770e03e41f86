// Package pgtest gives tests real Postgres databases, all in one disposable
// cluster for each test binary.
package pgtest

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/migrations"
)

// migrated is the database that URL copies. initdb makes it, empty.
const migrated = "template1"

// shared starts with the first test that asks for a database.
var shared struct {
	once    sync.Once
	dir     string
	cluster *postgres.Cluster
	admin   *pgxpool.Pool
	err     error
}

// Main runs the tests and then removes the cluster. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if shared.admin != nil {
		shared.admin.Close()
	}
	if shared.cluster != nil {
		shared.cluster.Stop()
	}
	_ = os.RemoveAll(shared.dir)
}

// URL creates a database in this release's format and returns its connection string.
// It is a copy of one that was migrated, which takes a quarter of the time.
func URL(t testing.TB) string {
	t.Helper()
	return create(t, migrated)
}

// EmptyURL creates a database that has no tables, and returns its connection string.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return create(t, "template0")
}

func create(t testing.TB, template string) string {
	t.Helper()
	shared.once.Do(func() { shared.err = start(context.Background()) })
	require.NoError(t, shared.err)
	name := "test_" + strings.ToLower(rand.Text())
	_, err := shared.admin.Exec(context.Background(), "CREATE DATABASE "+name+" TEMPLATE "+template)
	require.NoError(t, err)
	return shared.cluster.DatabaseURL(name)
}

func start(ctx context.Context) (err error) {
	if shared.dir, err = os.MkdirTemp("", "pgtest-"); err != nil {
		return err
	}
	if shared.cluster, err = postgres.Start(ctx, shared.dir, postgres.Options{Disposable: true}); err != nil {
		return err
	}
	if shared.admin, err = pgxpool.New(ctx, shared.cluster.URL()); err != nil {
		return err
	}
	template, err := pgxpool.New(ctx, shared.cluster.DatabaseURL(migrated))
	if err != nil {
		return err
	}
	defer template.Close() // Postgres copies a database only while nobody is connected to it
	return migrations.Apply(ctx, template)
}
