package settings

import (
	"encoding/json"

	"github.com/swarmtab/swarmtab/queue/stale"
)

// ifVersions is the member of a patch that lists the versions which its author saw.
const ifVersions = "if_versions"

// Versions returns the version of each setting. The members of search share one, since a key belongs to its provider.
func (s *Store) Versions(of Settings) stale.Versions {
	parts := map[string]any{
		"local_origins": of.LocalOrigins, "search": of.Search, "replay": of.Replay, "headed": of.Headed, "user_agent": of.UserAgent,
		"firecrawl_space": of.FirecrawlSpace, "firecrawl_webhook_secret": of.FirecrawlWebhookSecret,
	}
	for name, n := range of.numbers() {
		parts[name] = *n.value
	}
	for gate, mode := range of.Gates {
		parts["gates."+gate] = mode
		if gate != GateAllowLocal {
			parts["standing_grants."+gate] = of.StandingGrants[gate]
		}
	}
	return stale.VersionsOf(s.key, label, parts)
}

// checkVersions refuses a patch whose author saw other versions than those of now.
func (s *Store) checkVersions(now Settings, patch json.RawMessage) error {
	return eachMember("settings", patch, func(name string, value json.RawMessage) error {
		if name != ifVersions {
			return nil
		}
		var seen stale.Versions
		if err := decode(name, value, &seen, "an object with the version of each setting"); err != nil {
			return err
		}
		return s.Versions(now).Check(seen)
	})
}
