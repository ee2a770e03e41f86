// Package pgtest gives tests real, empty Postgres databases, all in one
// disposable cluster for each test binary.
package pgtest

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres"
)

// shared starts with the first test that asks for a database.
var shared struct {
	once    sync.Once
	dir     string
	cluster *postgres.Cluster
	err     error
}

// Main runs the tests and then removes the cluster. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if shared.cluster != nil {
		shared.cluster.Stop()
	}
	_ = os.RemoveAll(shared.dir)
}

// URL creates an empty database and returns its connection string.
func URL(t testing.TB) string {
	t.Helper()
	ctx := context.Background()
	shared.once.Do(func() {
		if shared.dir, shared.err = os.MkdirTemp("", "pgtest-"); shared.err == nil {
			shared.cluster, shared.err = postgres.Start(ctx, shared.dir, postgres.Options{Disposable: true})
		}
	})
	require.NoError(t, shared.err)

	conn, err := pgx.Connect(ctx, shared.cluster.URL())
	require.NoError(t, err)
	defer conn.Close(ctx)
	name := "test_" + strings.ToLower(rand.Text())
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	require.NoError(t, err)
	return shared.cluster.DatabaseURL(name)
}
