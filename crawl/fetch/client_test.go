package fetch

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

func TestAHeaderGoesToItsHostWhateverThePath(t *testing.T) {
	var sent string
	site := roundTripFunc(func(request *http.Request) (*http.Response, error) {
		sent = request.Header.Get("X-Key")
		return textOfSize(1).RoundTrip(request)
	})
	client := NewClient(site, identity.Identity{Headers: []identity.Header{{Name: "X-Key", Value: "k", Hosts: []string{"shop.test"}}}})
	for address, want := range map[string]string{"http://shop.test/": "k", "http://shop.test/50%-off": "k", "http://other.test/50%-off": ""} {
		_, err := client.Get(t.Context(), Request{URL: address, MaxBytes: 1, Wants: func(Kind) bool { return true }, Timeout: time.Minute})
		require.NoError(t, err)
		require.Equal(t, want, sent, address)
	}
}
