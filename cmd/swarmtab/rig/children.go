package rig

import (
	"os/exec"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// Child is a living process that descends from a Process.
type Child struct {
	PID, Parent int
	Command     string
}

// Children lists the descendants whose command lines hold text, parents first.
func (p *Process) Children(text string) (found []Child) {
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,ppid=,args=").Output()
	require.NoError(p.home.t, err)
	byParent := map[int][]Child{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pid, _ := strconv.Atoi(fields[0])
		parent, _ := strconv.Atoi(fields[1])
		byParent[parent] = append(byParent[parent], Child{pid, parent, strings.Join(fields[2:], " ")})
	}
	for next := byParent[p.Cmd.Process.Pid]; len(next) > 0; next = append(next[1:], byParent[next[0].PID]...) {
		if strings.Contains(next[0].Command, text) {
			found = append(found, next[0])
		}
	}
	return found
}
