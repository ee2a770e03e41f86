package owner

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestAJobsPageWarnsAndAMonitorsTellsOfARedesign(t *testing.T) {
	var redesigned atomic.Bool
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fmt.Fprintf(w, "<!doctype html><h1>Lamp %s</h1>", r.URL.Path[1:]); !redesigned.Load() {
			fmt.Fprint(w, "<dl><dt>Maker<dd>Ask our staff</dl>")
		}
	}))
	server, text := serve(t), args{"type": "string"}
	agent := server.Agent().UseSpace("lamps")
	job := agent.Site("batch", args{
		"urls": []string{site + "/1", site + "/2", site + "/3"}, "render": "never",
		"schema": args{"type": "object", "properties": args{"name": text, "maker": text, "finish": text}},
	}).Data("job").Str
	agent.Wait(job)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "Some values may be wrong", "maker (constant): 3 of 3 values are the same.", "finish (sparse)", "Pages to check")

	monitor := agent.Site("monitor", args{"job": job, "every": 3600}).Data("monitor").Str
	redesigned.Store(true)
	agent.Site("check", args{"monitor": monitor, "wait": 50})
	console.visit("monitors/"+monitor, "Some values may be wrong", "seems to have been redesigned")

	// Once a later check has cleared the monitor's own note, the change still has it.
	agent.Site("check", args{"monitor": monitor, "wait": 50})
	console.visit("monitors", "Monitors")
	console.visit("monitors/"+monitor, "Checks\n2", "seems to have been redesigned", "maker (drift)")
}
