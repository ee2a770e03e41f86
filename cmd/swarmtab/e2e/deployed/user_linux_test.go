package deployed

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/deploy/datadir"
)

const nobody = 65534

// ordinaryUser returns a home folder that only its owner may enter, and a way to
// run swarmtab there as that owner, who is nobody if the tests run as root.
func ordinaryUser(t *testing.T) (home string, run func(args ...string) string) {
	home, err := os.MkdirTemp("", "home-") // t.TempDir is closed to other users
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	binary := filepath.Join(home, "swarmtab")
	require.NoError(t, exec.Command("install", rig.Binary(t), binary).Run())
	var account *syscall.Credential
	if os.Geteuid() == 0 {
		account = &syscall.Credential{Uid: nobody, Gid: nobody}
		require.NoError(t, os.Chown(home, nobody, nobody))
	}
	return home, func(args ...string) string {
		t.Helper()
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.SysProcAttr = home, &syscall.SysProcAttr{Credential: account}
		cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "SWARMTAB_LISTEN=127.0.0.1:0", "SWARMTAB_ALLOW_LOCAL=true"}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
}

func TestAnOrdinaryUserGetsPostgresAndASandboxedChromiumInAnAwkwardFolder(t *testing.T) {
	t.Parallel()
	home, run := ordinaryUser(t)
	dir := datadir.Dir(filepath.Join(home, `Zoë's "data", $1 #2`, strings.Repeat("longer than a socket path ", 6)+"is"))
	folder := "--data-dir=" + string(dir)
	require.Contains(t, run("doctor", folder), string(dir))

	run("jobs", folder) // starts the server
	t.Cleanup(func() { run("stop", folder) })
	running, _ := dir.Running()
	tokens, err := token.Read(dir.Tokens())
	require.NoError(t, err)
	agent := (&rig.Server{Home: rig.NewHome(t), URL: running.URL, Tokens: tokens}).Agent().UseSpace("shop")

	shop := &sitetest.Shop{Pages: 6, Style: sitetest.Script}
	site := rig.Site(t, shop)
	require.FileExists(t, requireShopCrawled(t, agent, shop, site).Data("artifact.path").Str)
	agent.Call("open", args{"url": site + "/product/1"})
	require.Contains(t, agent.Call("read", args{"format": "text"}).Text(), shop.Product(1).Title)
	require.True(t, hasSandboxedDescendant(strconv.Itoa(running.PID)))
}

// hasSandboxedDescendant looks for a process in a PID namespace below the tests' own, under a system call filter.
func hasSandboxedDescendant(pid string) bool {
	if len(statusOf(pid, "NSpid")) > len(statusOf("self", "NSpid")) && slices.Equal(statusOf(pid, "Seccomp"), []string{"2"}) {
		return true
	}
	processes, _ := os.ReadDir("/proc")
	return slices.ContainsFunc(processes, func(p os.DirEntry) bool {
		return slices.Equal(statusOf(p.Name(), "PPid"), []string{pid}) && hasSandboxedDescendant(p.Name())
	})
}

func statusOf(pid, field string) []string {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status")) // the process may have ended
	line := regexp.MustCompile(`(?m)^` + field + `:.*`).Find(status)
	_, value, _ := strings.Cut(string(line), ":")
	return strings.Fields(value)
}
