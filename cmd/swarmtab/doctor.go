package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/deploy/disk"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
)

func newDoctorCommand() *cobra.Command {
	var flags nodeFlags
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check what Swarmtab needs, and say how to install what is missing",
		Args:    cobra.NoArgs,
		PreRunE: flagsFromEnvironment,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			var verdict error
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, check := range []struct {
				name string
				run  func(context.Context, nodeFlags, datadir.Dir) (string, error)
			}{
				{"Data folder", checkFolder}, {"Disk", checkDisk}, {"Postgres", checkPostgres}, {"Key", checkKey},
				{"Chromium", checkChromium}, {"Server", checkServer}, {"Search", checkSearch},
			} {
				found, err := check.run(cmd.Context(), flags, dir)
				mark := "ok"
				if err != nil {
					mark, found, verdict = "PROBLEM", printable(dir.Explain(err).Error()), errors.New("something needs attention")
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", mark, check.name, found)
			}
			return errors.Join(table.Flush(), verdict)
		},
	}
	flags.registerNeeds(cmd.Flags())
	flags.registerBinDir(cmd.Flags())
	return cmd
}

func checkFolder(_ context.Context, _ nodeFlags, dir datadir.Dir) (string, error) {
	if err := dir.Create(); err != nil {
		return "", err
	}
	probe, err := os.MkdirTemp(string(dir), "doctor-")
	if err != nil {
		return "", fmt.Errorf("cannot write there: %w", err)
	}
	return string(dir), errors.Join(os.Remove(probe), dir.CheckRestored())
}

func checkDisk(_ context.Context, flags nodeFlags, dir datadir.Dir) (string, error) {
	free, known := disk.Free(string(dir))
	if !known {
		return "it does not say how much room it has", nil
	}
	var need int64
	if flags.databaseURL == "" && !postgres.Exists(dir.Postgres()) {
		need = postgres.NewClusterBytes
	}
	return fmt.Sprintf("%d MiB free", free>>20), disk.Require(string(dir), need)
}

func checkPostgres(ctx context.Context, flags nodeFlags, dir datadir.Dir) (string, error) {
	if flags.databaseURL == "" {
		plan, err := postgres.Find(dir.Postgres(), postgres.Options{BinDir: flags.postgresBin})
		found := fmt.Sprintf("version %d, in %s", plan.Current.Major, plan.Current.Dir)
		if plan.Upgrades() {
			found += fmt.Sprintf("; the next start moves the data to version %d", plan.Target.Major)
		}
		return found, err
	}
	pool, err := connectDatabase(ctx, flags.databaseURL)
	if err != nil {
		return "", err
	}
	pool.Close()
	return "the database at --database-url answers", nil
}

// checkKey compares the key with the database, if that is running. A worker's folder has neither key nor tokens.
func checkKey(ctx context.Context, flags nodeFlags, dir datadir.Dir) (string, error) {
	_, tokensErr := os.Stat(dir.Tokens())
	key, err := seal.LoadKey(dir.Key())
	if errors.Is(err, os.ErrNotExist) {
		if tokensErr != nil && !postgres.Exists(dir.Postgres()) {
			return "none yet; a server makes it at its first start", nil
		}
		return "", missingKey(dir)
	} else if err != nil {
		return "", err
	}
	if url := cmp.Or(flags.databaseURL, runningDatabase(dir)); url != "" {
		pool, err := connectDatabase(ctx, url)
		if err != nil {
			return dir.Key(), nil // another check reports it
		}
		defer pool.Close()
		return dir.Key(), settings.CheckKey(ctx, pool, key)
	}
	return dir.Key(), nil
}

// checkChromium starts the browser, since an installed one may still lack its sandbox.
func checkChromium(ctx context.Context, flags nodeFlags, dir datadir.Dir) (string, error) {
	path, err := chrome.Find(flags.chromium)
	if err != nil {
		return "", err
	}
	nowhere, err := egress.NewGuard().Route(nil, "")
	if err != nil {
		return "", err
	}
	defer nowhere.Close()
	browsers := render.NewPool(render.Config{ExecPath: path, ProfileDir: dir.Profiles(), NoSandbox: flags.noSandbox})
	defer browsers.Close()
	_, err = browsers.Open(ctx, render.ContextOptions{Route: nowhere})
	if chrome.IsSnap(path) {
		path += ", a snap, which cannot reach a hidden data folder for downloads and uploads: " + chrome.SnapRemedy
	}
	return path, err
}

func checkServer(ctx context.Context, _ nodeFlags, dir datadir.Dir) (string, error) {
	server, held := dir.Running()
	if !held {
		return "not running; `swarmtab serve` starts it", nil
	}
	_, err := local.Connect(ctx, dir)
	return fmt.Sprintf("process %d, at %s", server.PID, server.URL), err
}

// checkSearch reads the settings only, since a search may cost money.
func checkSearch(ctx context.Context, _ nodeFlags, dir datadir.Dir) (string, error) {
	var current json.RawMessage
	if client, err := local.Connect(ctx, dir); err != nil || client.Do(ctx, http.MethodGet, "/owner/settings", nil, &current) != nil {
		return "not checked without a running server", nil //nolint:nilerr // checkServer reports it
	}
	search := gjson.GetBytes(current, "search")
	provider, address := search.Get("provider").Str, search.Get("base_url").Str
	switch lack := searchLack(search); {
	case provider == "":
		return "off; `swarmtab config search.provider searxng` (or brave, or tavily) sets it up", nil
	case lack != "":
		return "", errors.New(lack)
	case address != "":
		return provider + ", at " + printable(address), nil
	}
	return provider, nil
}
