package search_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/search"
	"github.com/swarmtab/swarmtab/crawl/search/searchtest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestProviders(t *testing.T) {
	for name, overQuota := range map[string]string{"brave": "86400 seconds", "tavily": "quota"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(&searchtest.Service{})
			defer server.Close()
			provider := search.Provider{Name: name, Key: searchtest.Key, BaseURL: server.URL + "/"}
			ask := func(query string, count int) ([]search.Result, error) {
				found, err := search.Query(t.Context(), egress.NewGuard(), provider, query, count)
				return found.Results, err
			}

			results, err := ask("café & tea #1", 0)
			require.NoError(t, err)
			require.Len(t, results, search.DefaultCount)
			assert.Equal(t, search.Result{Address: "https://example.com/2", Rank: 2, Title: "Result 2", Snippet: "About café & tea #1"}, results[1])

			results, err = ask(searchtest.QueryNothing, 5)
			require.NoError(t, err)
			assert.Equal(t, []search.Result{}, results)

			results, err = ask(searchtest.QueryTooFast, search.MaxCount)
			require.NoError(t, err)
			assert.Len(t, results, search.MaxCount)

			_, err = ask(searchtest.QueryOverQuota, 1)
			assert.ErrorContains(t, err, overQuota)
			_, err = ask(searchtest.QueryBroken, 1)
			assert.ErrorContains(t, err, "502")

			provider.Key = "wrong-key"
			_, err = ask("lamps", 1)
			var refusal *errcode.Error
			require.ErrorAs(t, err, &refusal)
			assert.Equal(t, errcode.NotConfigured, refusal.Code)
			assert.NotContains(t, refusal.Message, provider.Key)
		})
	}
}

func TestAMonthlyLimitOfZeroIsNoLimit(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(&searchtest.Service{NoMonthlyLimit: true})
	defer server.Close()
	provider := search.Provider{Name: "brave", Key: searchtest.Key, BaseURL: server.URL}
	found, err := search.Query(t.Context(), egress.NewGuard(), provider, searchtest.QueryTooFast, 3)
	require.NoError(t, err)
	assert.Len(t, found.Results, 3)
}

func TestWithoutAKeyItSaysHowToSetOne(t *testing.T) {
	_, err := search.Query(t.Context(), egress.NewGuard(), search.Provider{Name: "brave"}, "lamps", 1)
	assert.ErrorContains(t, err, "swarmtab config search.key")
}

func TestCheckNamesTheArgument(t *testing.T) {
	assert.ErrorContains(t, search.Check("  ", 1), "query:")
	assert.ErrorContains(t, search.Check(strings.Repeat("é", 400), 1), "query:")
	assert.ErrorContains(t, search.Check(strings.Repeat("a ", 51), 1), "query:")
	assert.ErrorContains(t, search.Check("lamps", 21), "count:")
	assert.NoError(t, search.Check(strings.Repeat("é", 399), 20))
}
