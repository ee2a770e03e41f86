// Package metrics reports the server's figures to Prometheus. No label holds a
// URL, a space or anything else that an agent or a site chose.
package metrics

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/render"
)

const databaseTimeout = 3 * time.Second

// Sources are asked for their figures at each scrape.
type Sources struct {
	Sessions *session.Manager
	Policy   *policy.Policy
	Queue    *queue.Engine
	Browsers *render.Pool
}

// Metrics is the handler of /metrics.
type Metrics struct {
	http.Handler
	calls     *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// New returns Metrics over sources, and over this process.
func New(sources Sources) *Metrics {
	m := &Metrics{
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "swarmtab_tool_calls_total", Help: "Tool calls, by outcome: ok or an error code.",
		}, []string{"tool", "outcome"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "swarmtab_tool_call_seconds", Help: "How long tool calls took.", Buckets: prometheus.ExponentialBuckets(0.004, 4, 8),
		}, []string{"tool"}),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.calls, m.durations, sources,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.Handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

// RecordCall is a tool.Recorder.
func (m *Metrics) RecordCall(tool, outcome string, took time.Duration) {
	m.calls.WithLabelValues(tool, outcome).Inc()
	m.durations.WithLabelValues(tool).Observe(took.Seconds())
}

// Describe sends nothing, which lets Collect omit figures that are unavailable.
func (Sources) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s Sources) Collect(out chan<- prometheus.Metric) {
	send := func(kind prometheus.ValueType, name, help string, value int64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("swarmtab_"+name, help, nil, labels), kind, float64(value))
	}
	gauge := func(name, help string, value int) { send(prometheus.GaugeValue, name, help, int64(value), nil) }
	counter := func(name, help string, value int64) { send(prometheus.CounterValue, name, help, value, nil) }

	gauge("sessions", "Agents that are connected.", len(s.Sessions.All()))
	gauge("approvals", "Approvals that wait for the owner.", len(s.Policy.Open()))
	browsers := s.Browsers.Stats()
	gauge("browsers", "Chromium instances that are running.", browsers.Browsers)
	gauge("browser_contexts", "Browser contexts that are open.", browsers.Contexts)
	gauge("browser_tabs", "Tabs that are open.", browsers.Tabs)
	counter("browser_launches_total", "Starts of Chromium.", int64(browsers.Launches))

	ctx, cancel := context.WithTimeout(context.Background(), databaseTimeout)
	defer cancel()
	jobs, err := s.Queue.Stats(ctx)
	counter("pages_total", "Pages that this process has checkpointed.", jobs.Pages)
	counter("rows_total", "Rows that this process has checkpointed.", jobs.Rows)
	counter("failed_rows_total", "Rows among those that hold an error.", jobs.FailedRows)
	counter("row_bytes_total", "Bytes of those rows.", jobs.RowBytes)
	counter("checkpoints_total", "Checkpoints that this process has written.", jobs.Checkpoints)
	counter("monitor_checks_total", "Monitor checks that this process has run.", jobs.Checks)
	const databaseHelp = "Whether the database answers."
	if err != nil {
		gauge("database_up", databaseHelp, 0)
		return
	}
	gauge("database_up", databaseHelp, 1)
	gauge("monitors", "Monitors that are set.", jobs.Monitors)
	gauge("processes", "Servers and workers that hold a lease.", jobs.Processes)
	gauge("saved_bytes", "Bytes of rows that all spaces retain.", int(jobs.SavedBytes))
	for state, count := range jobs.Jobs {
		send(prometheus.GaugeValue, "jobs", "Jobs, by state.", int64(count), prometheus.Labels{"state": string(state)})
	}
}
