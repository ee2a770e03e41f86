package owner

import (
	"bufio"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// display starts an X server that draws in memory, and returns its DISPLAY.
func display(t *testing.T) string {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24")
	numbers, err := xvfb.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, xvfb.Start())
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
	})
	number, err := bufio.NewReader(numbers).ReadString('\n')
	require.NoError(t, err)
	return ":" + strings.TrimSpace(number)
}

func TestAHeadedBrowserIsWatchedAndCountsAsTypedInto(t *testing.T) {
	t.Parallel()
	screen := display(t)
	home, _ := rig.NewSharedHome(t)
	home.Env = append(home.Env, "DISPLAY="+screen)
	server := home.Serve("--allow-local")
	server.Configure(args{"headed": true, "approval_seconds": longWait, "gates": args{"script": "deny"}})
	site := rendertest.Serve(t, map[string]string{"/": `<button onclick="document.title = 'Pressed'" ` + wholeTop + `>Press</button>`})

	agent := server.Agent()
	agent.Call("open", args{"url": site.URL})
	script := args{"format": "script", "expression": "navigator.userAgent"}
	assert.NotContains(t, agent.Call("read", script).Data("value").Str, "Headless")

	helped := inBackground(func() rig.Reply { return agent.Try("ask_human", args{"message": "Press it."}) })
	console := openConsole(t, server)
	console.click("Open its browser")
	console.clickInAgentsTab(600, 100)
	console.awaitText("Pressed")
	ownerCalls(t, server, http.MethodDelete, newestAgent(t, server)+"/takeover", nil)
	requireCode(t, "", helped())
	// The owner could have typed in the window itself.
	requireCode(t, "denied", agent.Try("read", script))
}

func TestHeadedWithNoDisplaySaysSo(t *testing.T) {
	t.Parallel()
	home, _ := rig.NewSharedHome(t)
	home.Env = append(home.Env, "DISPLAY=", "WAYLAND_DISPLAY=")
	server := home.Serve("--allow-local")
	site, agent := rendertest.Serve(t, map[string]string{"/": "<p>A page"}), server.Agent()
	server.Configure(args{"headed": true})
	assert.Contains(t, agent.Try("open", args{"url": site.URL}).Text(), "turn the headed setting off")
	server.Configure(args{"headed": false})
	agent.Call("open", args{"url": site.URL})
}
