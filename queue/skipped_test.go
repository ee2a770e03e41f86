package queue

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestARunningJobListsAllThatRobotsForbade(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		site := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/robots.txt":
				fmt.Fprint(w, "User-agent: *\nDisallow: /private")
			case "/":
				w.Header().Set("Content-Type", "text/html")
				for i := range 50 {
					fmt.Fprintf(w, `<a href="/private/%d">in</a> <a href="/slow">on</a>`, i)
				}
			case "/slow":
				<-r.Context().Done()
			default:
				http.NotFound(w, r)
			}
		}))
		job := p.submit(a, crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{site}, Page: crawl.PageOptions{SiteEvidence: new(false)}})
		p.awaitRows(a, job, 1)
		urls, err := p.Jobs.SkippedURLs(t.Context(), a, job, "robots")
		require.NoError(t, err)
		require.Len(t, urls, 50)
		assert.Equal(t, site+"/private/49", urls[49])

		_, err = p.Jobs.SkippedURLs(t.Context(), a, job, "scope")
		assert.ErrorContains(t, err, "only the URLs that robots.txt forbids")
	})
}
