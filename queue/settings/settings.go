// Package settings holds the owner's settings. They are sealed in Postgres, so
// that every process works by the same ones, and a change reaches all at once.
package settings

import (
	"maps"
	"slices"
	"time"
)

// Mode is what a gate does with a call.
type Mode string

// The modes of a gate.
const (
	Ask   Mode = "ask"
	Allow Mode = "allow"
	Deny  Mode = "deny"
)

// The gates that also apply to jobs and monitors.
const (
	// GateAllowLocal guards loopback and private addresses.
	GateAllowLocal = "allow_local"
	// GateSavedLogin guards the login of a space.
	GateSavedLogin = "saved_login"
)

// Settings is a snapshot. Its maps and slices are shared: do not change them.
type Settings struct {
	MaxAgents         int `json:"max_agents"`
	GraceSeconds      int `json:"grace_seconds"`
	MaxLifeSeconds    int `json:"max_life_seconds"`
	PageSeconds       int `json:"page_seconds"`
	ApprovalSeconds   int `json:"approval_seconds"`
	MaxCrawlPages     int `json:"max_crawl_pages"`
	MaxCrawlDepth     int `json:"max_crawl_depth"`
	JobRetentionMiB   int `json:"job_retention_mib"`
	AgentRetentionMiB int `json:"agent_retention_mib"`
	MaxBodyMiB        int `json:"max_body_mib"`
	ArchiveMiB        int `json:"archive_mib"`
	MaxBatchURLs      int `json:"max_batch_urls"`
	// FirecrawlRetentionMiB bounds the rows of all the Firecrawl front's jobs.
	FirecrawlRetentionMiB int `json:"firecrawl_retention_mib"`

	Gates map[string]Mode `json:"gates"`
	// LocalOrigins are standing allow_local grants, as the owner wrote them.
	LocalOrigins []string `json:"local_origins"`
	// StandingGrants holds, for each other gate, the targets granted to every agent.
	StandingGrants map[string][]string `json:"standing_grants"`
	Search         Search              `json:"search"`
	Replay         bool                `json:"replay"`
	Headed         bool                `json:"headed"`
	// UserAgent is empty for Swarmtab's own.
	UserAgent string `json:"user_agent"`

	// FirecrawlSpace is where the Firecrawl front keeps its jobs.
	FirecrawlSpace string `json:"firecrawl_space"`
	// FirecrawlWebhookSecret signs the front's events. FirecrawlWebhookSigned stands in for it in public settings.
	FirecrawlWebhookSecret string `json:"firecrawl_webhook_secret,omitempty"`
	FirecrawlWebhookSigned bool   `json:"firecrawl_webhook_signed"`
}

// Search names the owner's search service.
type Search struct {
	Provider string `json:"provider"`
	Key      string `json:"key,omitempty"`
	BaseURL  string `json:"base_url"`
	// Configured says in public settings that the provider has what it needs: its key, or for SearXNG its address.
	Configured bool `json:"configured"`
}

// searxng is the provider that has an address of the owner's own, and no key.
const searxng = "searxng"

const defaultFirecrawlSpace = "firecrawl"

// Defaults returns the settings of a new installation.
func Defaults() Settings {
	s := Settings{Gates: map[string]Mode{}, LocalOrigins: []string{}, StandingGrants: map[string][]string{}, FirecrawlSpace: defaultFirecrawlSpace}
	for _, n := range s.numbers() {
		*n.value = n.standard
	}
	for _, gate := range []string{GateAllowLocal, GateSavedLogin, "cookies", "har", "outbox", "upload", "script", "frames", "resubmit"} {
		s.Gates[gate] = Ask
	}
	return s
}

// number is a whole-number setting, from 1 to most.
type number struct {
	value          *int
	standard, most int
}

func (s *Settings) numbers() map[string]number {
	const hour, year = 3600, 365 * 24 * 3600
	return map[string]number{
		"max_agents":              {&s.MaxAgents, 10, 50},
		"grace_seconds":           {&s.GraceSeconds, 600, year},
		"max_life_seconds":        {&s.MaxLifeSeconds, 21_600, year},
		"page_seconds":            {&s.PageSeconds, 30, hour},
		"approval_seconds":        {&s.ApprovalSeconds, 45, hour},
		"max_crawl_pages":         {&s.MaxCrawlPages, 5_000, 10_000_000},
		"max_crawl_depth":         {&s.MaxCrawlDepth, 10, 100_000},
		"job_retention_mib":       {&s.JobRetentionMiB, 16, 1 << 20},
		"agent_retention_mib":     {&s.AgentRetentionMiB, 50, 1 << 20},
		"max_body_mib":            {&s.MaxBodyMiB, 32, 1 << 10},
		"max_batch_urls":          {&s.MaxBatchURLs, 100, 10_000_000},
		"firecrawl_retention_mib": {&s.FirecrawlRetentionMiB, 4096, 1 << 24},
		"archive_mib":             {&s.ArchiveMiB, 2048, 1 << 24},
	}
}

// clone returns a copy that shares no map or slice.
func (s Settings) clone() Settings {
	s.Gates, s.LocalOrigins, s.StandingGrants = maps.Clone(s.Gates), slices.Clone(s.LocalOrigins), maps.Clone(s.StandingGrants)
	for gate, targets := range s.StandingGrants {
		s.StandingGrants[gate] = slices.Clone(targets)
	}
	return s
}

// Public returns the settings without their secrets.
func (s Settings) Public() Settings {
	s.Search.Configured = s.Search.Provider != "" && s.Search.Key != ""
	if s.Search.Provider == searxng {
		s.Search.Configured = s.Search.BaseURL != ""
	}
	s.Search.Key = ""
	s.FirecrawlWebhookSigned, s.FirecrawlWebhookSecret = s.FirecrawlWebhookSecret != "", ""
	return s
}

// Gate returns a gate's mode. An unknown gate asks.
func (s Settings) Gate(name string) Mode {
	if mode, ok := s.Gates[name]; ok {
		return mode
	}
	return Ask
}

// Grace is how long a session lasts with no call or connection.
func (s Settings) Grace() time.Duration { return time.Duration(s.GraceSeconds) * time.Second }

// MaxLife is the longest that a session lasts.
func (s Settings) MaxLife() time.Duration { return time.Duration(s.MaxLifeSeconds) * time.Second }

// PageTimeout bounds one page operation.
func (s Settings) PageTimeout() time.Duration { return time.Duration(s.PageSeconds) * time.Second }

// ApprovalWait is how long a gated call waits for the owner.
func (s Settings) ApprovalWait() time.Duration {
	return time.Duration(s.ApprovalSeconds) * time.Second
}
