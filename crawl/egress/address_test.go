package egress

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Ranges are judged as a pure function; nothing here opens a connection.
func TestClassify(t *testing.T) {
	for want, addrs := range map[reach][]string{
		public: {"8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"},
		local: {"127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1", "100.64.0.1", "198.18.0.1",
			"::1", "::", "fd12::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"},
		never: {"169.254.169.254", "::ffff:169.254.0.1", "64:ff9b::a9fe:a9fe", "fe80::1%eth0", "fd00:ec2::254", "100.100.100.200", "224.0.0.1"},
	} {
		for _, addr := range addrs {
			assert.Equal(t, want, classify(netip.MustParseAddr(addr)), addr)
		}
	}
}

func TestOrigin(t *testing.T) {
	for want, urls := range map[string][]string{
		"http://127.0.0.1:81":  {"http://localhost:81/a", "http://[::1]:81", "HTTP://LOCALHOST.:81", "http://0x7f.1:81", "http://2130706433:81"},
		"https://example.com":  {"https://u:p@Example.com:443/a?b"},
		"http://[fd12::1]:443": {"http://[FD12:0::1]:443/"},
	} {
		for _, url := range urls {
			got, err := Origin(url)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
	for _, url := range []string{"file:///tmp/x", "ws://localhost/", "example.com", ""} {
		_, err := Origin(url)
		assert.Error(t, err, url)
	}
}

func TestGrants(t *testing.T) {
	one := Grants{Origins: []string{"http://localhost:81"}}
	assert.True(t, one.Allows("http://127.0.0.1:81/a"))
	for _, url := range []string{"http://127.0.0.1:82", "https://127.0.0.1:81", "http://127.0.0.2:81"} {
		assert.False(t, one.Allows(url), url)
	}
	assert.True(t, Grants{Loopback: true}.Allows("http://app.localhost:9"))
	assert.False(t, Grants{Loopback: true}.Allows("http://10.0.0.1"))
	assert.False(t, Grants{}.Allows("http://localhost"))
}
