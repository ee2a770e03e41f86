package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHostsAdmitOnlyOurNamesAndOurOwnPages(t *testing.T) {
	hosts := Hosts{Listen: "127.0.0.1", Proxied: []string{"swarm.example:8443", "Swarmtab"}}
	for _, c := range []struct {
		host, origin string
		admitted     bool
	}{
		{"127.0.0.1:7464", "", true},
		{"LOCALHOST:7464", "http://127.0.0.1:7464", true},
		{"[::1]:7464", "http://[::1]:7464", true},
		{"swarm.example", "https://swarm.example:8443", true},
		{"swarmtab:7464", "", true},
		{"127.0.0.1:7464", "https://swarm.example", true}, // a proxy that rewrites Host
		{"", "", false},
		{"rebound.example:7464", "", false},
		{"localhost.rebound.example", "", false},
		{"swarm.example.rebound.example", "", false},
		{"127.0.0.1:7464", "http://127.0.0.1:3000", false},
		{"127.0.0.1:7464", "http://page.example:7464", false},
		{"127.0.0.1:7464", "null", false},
	} {
		assert.Equal(t, c.admitted, hosts.check(c.host, c.origin) == nil, "Host %q, Origin %q", c.host, c.origin)
	}
}
