package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// onTerminal runs a command with its standard output on a terminal, and returns what that received.
func onTerminal(t *testing.T, home *rig.Home, args ...string) string {
	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	cmd := home.Command(args...)
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = terminal, &stderr
	require.NoError(t, cmd.Start())
	terminal.Close()
	shown, _ := io.ReadAll(screen) // on Linux the end of the output is an error
	require.NoError(t, cmd.Wait(), stderr.String())
	assert.False(t, hasControls(stderr.String()), "%v: %q", args, stderr.String())
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func hasControls(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

func TestNoCommandSendsAPagesControlCharactersToATerminal(t *testing.T) {
	t.Parallel()
	const words = "Lamp\x1b[2J\u009b2J\u009d0;x\a\x7fend"
	const page = "<title>" + words + "</title><h1>" + words + "</h1>"
	site := rig.Site(t, pages{"/": page})
	provider := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(args{"results": []args{{"title": words, "url": site, "content": words}}})
	}))
	server := rig.Serve(t)
	server.Configure(args{"search": args{"provider": "tavily", "key": "k", "base_url": provider}})
	home, saved, fields := server.Home, writeFile(t, "page.html", page), writeFile(t, "fields.json", `{"name":"h1"}`)

	for _, command := range [][]string{
		{"crawl", site}, {"batch", site, "--fields", fields}, {"crawl", site, "-o", "/dev/stdout"},
		{"scrape", site}, {"scrape", site, "--fields", fields}, {"scrape", site, "--format", "html", "-o", "/dev/stdout"},
		{"map", site, "--json"}, {"search", "lamp"}, {"search", "lamp", "--json"},
		{"extract", saved}, {"extract", saved, "--format", "seo"}, {"extract", saved, "--fields", fields},
	} {
		shown := onTerminal(t, home, command...)
		assert.Contains(t, shown, "Lamp", command)
		assert.False(t, hasControls(shown), "%v: %q", command, shown)
	}

	piped := home.MustRun("batch", site, "--format", "html")
	assert.Contains(t, gjson.Get(piped, "text").Str, words, "a pipe gets the data as it is")
	assert.Contains(t, piped, "\u009b")
	assert.Equal(t, gjson.Get(piped, "text").Str, gjson.Get(onTerminal(t, home, "batch", site, "--format", "html"), "text").Str)

	table := filepath.Join(t.TempDir(), "rows.csv")
	home.MustRun("crawl", site, "-o", table)
	assert.Contains(t, readFile(t, table), "Lamp")
	assert.False(t, hasControls(readFile(t, table)))
}

func TestAWindows1252FileIsRefusedByName(t *testing.T) {
	t.Parallel()
	home, page := rig.NewHome(t), writeFile(t, "page.html", "<p>Größe: 5")
	file := writeFile(t, "saved.json", "{\r\n\"properties\": {\"Gr\xf6\xdfe\": {}}}")
	for _, command := range [][]string{
		{"extract", page, "--schema"}, {"extract", page, "--fields"}, {"extract", page, "--examples"}, {"crawl", rig.Site(t, pages{}), "--schema"},
	} {
		out := home.Run(append(command, file)...)
		assert.NotZero(t, out.Status)
		assert.Contains(t, out.Stderr, file+" is not UTF-8: line 2 looks like Windows-1252")
	}
}
