package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// exitGrace is how long Chromium may take to exit by itself before it is killed.
	exitGrace = 3 * time.Second
	// keptOutputBytes holds the last lines that Chromium printed, which explain a failed start.
	keptOutputBytes = 2048
)

// process is a Chromium and its pipe. Chromium exits when the pipe closes, so
// it cannot outlive this process, even after kill -9.
type process struct {
	cmd    *exec.Cmd
	pipe   *chromedp.PipeConn
	output tail
	exited chan struct{}
}

func startProcess(path string, flags []string) (*process, error) {
	childIn, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	replies, childOut, err := os.Pipe()
	if err != nil {
		commands.Close()
		return nil, err
	}
	defer childOut.Close()

	p := &process{cmd: exec.Command(path, flags...), pipe: chromedp.NewPipeConn(replies, commands), exited: make(chan struct{})}
	p.cmd.ExtraFiles = []*os.File{childIn, childOut}
	p.cmd.Stderr = &p.output
	p.cmd.WaitDelay = 100 * time.Millisecond // helpers inherit stderr and may linger
	// A separate process group shields Chromium from Ctrl-C, and lets one signal reach it even behind a wrapper script.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.cmd.Start(); err != nil {
		p.pipe.Close()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // the output says more than the status
		p.killGroup()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) killGroup() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) }

func (p *process) stop() {
	p.pipe.Close()
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		p.killGroup()
		<-p.exited
	}
}

// wasKilled reports whether a stopped process was ended by SIGKILL or SIGTERM, in which case another start may succeed.
func (p *process) wasKilled() bool {
	status, _ := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGKILL || status.Signal() == syscall.SIGTERM
}

// startFailure explains why a process, now stopped, never answered.
func (p *process) startFailure() error {
	output := strings.TrimSpace(string(p.output))
	if strings.Contains(output, "Missing X server") {
		return fmt.Errorf("%s has no display to open a window on; start Swarmtab from a desktop, or turn the headed setting off", p.cmd.Path)
	}
	if IsSnap(p.cmd.Path) {
		return fmt.Errorf("%s is a snap, and did not start (%s); %s. It printed: %s", p.cmd.Path, p.cmd.ProcessState, SnapRemedy, output)
	}
	if strings.Contains(strings.ToLower(output), "sandbox") {
		return fmt.Errorf("%s could not start its sandbox; allow unprivileged user namespaces, install the chromium-sandbox package, "+
			"or accept the risk with --no-sandbox. It printed: %s", p.cmd.Path, output)
	}
	if output == "" {
		return fmt.Errorf("%s did not start (%s) and printed nothing; check that it is Chromium or Chrome", p.cmd.Path, p.cmd.ProcessState)
	}
	return fmt.Errorf("%s did not start (%s). It printed: %s", p.cmd.Path, p.cmd.ProcessState, output)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-keptOutputBytes):]
	return len(p), nil
}
