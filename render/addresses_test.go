package render_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema/content"
)

func TestLinksLeadWhereTheyDoInChromium(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	for i, ref := range []string{
		"caf&#233;?q=caf&#233;", "?q=&#8364;+&#1078;&amp;r=%E9", "?q=&#34920;&#65411;a&#26085;&#26412;", "?q=&#54620;&#128512;'",
		"?q=&#233;\n&#233; ", "?q=&#233;#&#233;?&#233;", "#?&#233;", "?q=&#8252;&#12387;&#65313;",
	} {
		fmt.Fprintf(&page, `<p><a href="/%d/%s">Link %d</a>`, i, ref, i)
	}
	site, browser := rendertest.Serve(t, nil), rendertest.Context(t, shared, render.ContextOptions{})
	site.HandleFunc("/page/{charset}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset="+r.PathValue("charset"))
		_, _ = io.WriteString(w, page.String())
	})
	charsets := []string{"utf-8", "iso-8859-1", "windows-1251", "shift_jis", "euc-jp", "iso-2022-jp", "gbk", "gb18030", "big5", "euc-kr"}
	var urls []string
	var want [][]string
	tab := rendertest.Tab(t, browser, site.URL+"/page/utf-8")
	for _, charset := range charsets {
		urls = append(urls, site.URL+"/page/"+charset)
		require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.URL+"/page/"+charset))
		want = append(want, rendertest.Eval[[]string](t, tab, "[...document.links].map(a => a.href)"))
	}
	require.Equal(t, site.URL+"/0/caf%C3%A9?q=caf%E9", want[1][0])

	for _, mode := range []string{"never", "always"} {
		spec := asText(crawl.KindBatch, mode, urls...)
		spec.Page.Format = "links"
		for i, row := range runJob(t, shared, spec, crawl.Limits{}) {
			var links []content.Link
			require.NoError(t, json.Unmarshal([]byte(row.Text), &links), row)
			var got []string
			for _, link := range links {
				got = append(got, link.URL)
			}
			assert.Equal(t, want[i], got, "%s, render %s", charsets[i], mode)
		}
	}
}

func TestTheBrowserOpensAnAddressWithABarePercentSign(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0") // a net/http server would refuse the address
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			in := textproto.NewReader(bufio.NewReader(conn))
			line, _ := in.ReadLine()
			_, _ = in.ReadMIMEHeader()
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<p>%s", line)
			conn.Close()
		}
	}()
	tab := rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{}), "http://"+listener.Addr().String()+"/50%-off?q=5%")
	assert.Equal(t, "GET /50%-off?q=5% HTTP/1.1", rendertest.Eval[string](t, tab, "document.body.innerText"))
}
