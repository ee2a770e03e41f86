package rig

import (
	"bytes"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

// Process is a command that runs beside the test, until the test ends at the latest.
type Process struct {
	Cmd    *exec.Cmd
	home   *Home
	log    lockedBuffer
	exited chan struct{}
}

// Start runs a command in the background.
func (h *Home) Start(args ...string) *Process {
	p := &Process{Cmd: h.Command(args...), home: h, exited: make(chan struct{})}
	p.Cmd.Stderr = &p.log
	p.Cmd.WaitDelay = time.Second // a child may still hold the pipe
	require.NoError(h.t, p.Cmd.Start())
	go func() {
		_ = p.Cmd.Wait()
		close(p.exited)
	}()
	h.t.Cleanup(func() {
		p.Stop()
		require.NotContains(h.t, p.Log(), "DATA RACE")
		if h.t.Failed() {
			h.t.Logf("swarmtab %s wrote:\n%s", args[0], p.Log())
		}
	})
	return p
}

// Log is what the process has written to standard error.
func (p *Process) Log() string { return p.log.String() }

// AwaitLog waits until the process has written text.
func (p *Process) AwaitLog(text string) {
	p.home.t.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(10 * time.Millisecond) {
		over := p.Exited() || time.Now().After(deadline)
		if strings.Contains(p.Log(), text) {
			return
		}
		require.False(p.home.t, over, "the process never wrote %q:\n%s", text, p.Log())
	}
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.Cmd.Process.Signal(signal) }

// Wait returns the exit status. It kills a process that outlasts Patience.
func (p *Process) Wait() int {
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.home.t.Errorf("%v did not end:\n%s", p.Cmd.Args, p.Log())
		p.Kill()
	}
	return p.Cmd.ProcessState.ExitCode()
}

// Stop asks the process to end, and returns its exit status.
func (p *Process) Stop() int {
	p.Signal(syscall.SIGCONT)
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Kill is kill -9.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
