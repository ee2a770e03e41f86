package deployed

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
)

type service struct {
	Command, Ports []string
	Environment    map[string]string
	Healthcheck    struct{ Test []string }
	Deploy         struct{ Replicas int }
}

// No container runs here: the file's commands do, with a folder for each volume and the tests' Postgres.
func TestTheComposeFilesArrangementAsPlainProcesses(t *testing.T) {
	t.Parallel()
	var compose struct {
		Services struct{ Postgres, Server, Worker service }
	}
	require.NoError(t, yaml.Unmarshal([]byte(shipped(t, "docker-compose.yml")), &compose))
	services := compose.Services
	require.Empty(t, services.Postgres.Ports)
	require.Equal(t, []string{"127.0.0.1:7464:7464"}, services.Server.Ports)
	require.Contains(t, services.Postgres.Environment["POSTGRES_PASSWORD"], ":?", "no default secret")
	require.Equal(t, services.Server.Environment["SWARMTAB_DATABASE_URL"], services.Worker.Environment["SWARMTAB_DATABASE_URL"])

	home, database := rig.NewHome(t), pgtest.EmptyURL(t)
	home.Env = append(home.Env, "SWARMTAB_DATABASE_URL="+database)
	server := home.Serve(services.Server.Command[1:]...)
	require.Equal(t, []string{"CMD-SHELL", "swarmtab connect >/dev/null"}, services.Server.Healthcheck.Test)
	home.MustRun("connect")

	command := slices.Clone(services.Worker.Command)
	for i, word := range command {
		command[i] = strings.Replace(word, "/server", home.Dir, 1)
	}
	var workers []*rig.Process
	for range services.Worker.Deploy.Replicas {
		container := rig.NewHome(t)
		container.Env = append(container.Env, "SWARMTAB_DATABASE_URL="+database)
		worker := container.Start(command...)
		worker.AwaitLog("worker ready")
		container.MustRun(services.Worker.Healthcheck.Test[2:]...)
		workers = append(workers, worker)
	}

	shop := &sitetest.Shop{Pages: 30}
	site := rig.Site(t, shop)
	server.Configure(args{"local_origins": []string{site}})
	agent := server.Agent().UseSpace("shop")
	require.FileExists(t, requireShopCrawled(t, agent, shop, site).Data("artifact.path").Str)
	require.Zero(t, workers[0].Stop())
	requireShopCrawled(t, agent, shop, site)

	require.Zero(t, server.Stop())
	require.Equal(t, 1, home.Run("connect").Status)
}
