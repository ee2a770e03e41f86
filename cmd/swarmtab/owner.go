package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/queue"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// askOwner calls one of the owner's routes, which see every space, also one that an agent holds.
func askOwner(cmd *cobra.Command, method, route string, result any) error {
	server, err := anyServer(cmd.Context(), cmd)
	if err != nil {
		return err
	}
	return server.Do(cmd.Context(), method, route, nil, result)
}

func jobRoute(id string) string { return "/owner/jobs/" + url.PathEscape(id) }

func monitorRoute(id string) string { return "/owner/monitors/" + url.PathEscape(id) }

func isNotFound(err error) bool {
	refusal, ok := errors.AsType[*local.Refusal](err)
	return ok && refusal.Status == http.StatusNotFound
}

// savedJob finds a job in whichever space it is.
func savedJob(cmd *cobra.Command, id string) (*swarmtab.Status, error) {
	var job swarmtab.Status
	switch err := askOwner(cmd, http.MethodGet, jobRoute(id), &job); {
	case id == "" || isNotFound(err):
		return nil, fmt.Errorf("there is no job %q; `swarmtab jobs` lists them, and only a job with --space outlives its command", id)
	case err != nil:
		return nil, err
	case job.Space == "":
		return nil, fmt.Errorf("job %s is private to the agent that started it; --space keeps a job for other commands", id)
	}
	return &job, nil
}

// findMonitor finds a monitor in whichever space it is.
func findMonitor(cmd *cobra.Command, id string) (monitor queue.MonitorStatus, err error) {
	if err = askOwner(cmd, http.MethodGet, monitorRoute(id)+"?limit=1", &monitor); id == "" || isNotFound(err) {
		err = noSuchMonitor(id)
	}
	return monitor, err
}

func noSuchMonitor(id string) error {
	return fmt.Errorf("there is no monitor %q; `swarmtab monitors` lists them", id)
}
