package main

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
)

// monit is a status page. Each check is a script that prints a line, and nothing is restarted or mailed.
func monit(l *lab) {
	settings := fmt.Sprintf("set daemon 1\nset idfile %s\nset httpd port %s address 127.0.0.1 allow 127.0.0.1\n", l.path("id"), l.port())
	pages := map[string]values{}
	names := each(l.several("service", pagesPerSite, pagesPerSite), slug)
	var healthy []string
	for _, name := range names {
		group, code, status := l.maybe(l.oneOf("office", "network", "storage")), 0, "OK"
		output := fmt.Sprintf("%d requests served, %d waiting", l.between(100, 9000), l.between(0, 40))
		if l.between(0, 2) == 0 {
			code, status, output = l.between(1, 9), "Status failed", fmt.Sprintf("The %s %s", l.phrase("component"), l.phrase("failure"))
		}
		script := l.write("checks/"+name+".sh", fmt.Sprintf("#!/bin/sh\necho %q\nexit %d\n", output, code))
		check(os.Chmod(script, 0o755))
		var needs []string
		for _, n := range l.random.Perm(len(healthy))[:min(len(healthy), l.between(0, 3))] {
			needs = append(needs, healthy[n])
		}
		settings += fmt.Sprintf("check program %s with path %s\nif status != 0 then alert\n", name, script) + when(group, "group "+group+"\n") + lines("depends on %s", needs)
		if code == 0 {
			healthy = append(healthy, name)
		}
		slices.Reverse(needs) // The page has the last first.
		pages["/"+name] = values{"service": name, "status": status, "group": group, "script": script, "exit_code": code, "last_output": output, "depends_on": needs}
	}
	check(os.Chmod(l.write("monitrc", settings), 0o600))
	l.start("monit", "-I", "-c", l.path("monitrc"), "-p", l.path("pid"), "-s", l.path("state"))
	// A check's result comes a cycle after its start.
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(time.Second) {
		if strings.Count(string(l.request(http.MethodGet, "/_status", nil, nil)), "last exit value") == len(names) {
			break
		}
	}
	l.site("monit-service", text("service"), text("status"), text("group"), text("script").described("Path of the program that is run"),
		integer("exit_code"), text("last_output"), texts("depends_on")).pages(pages)
}
