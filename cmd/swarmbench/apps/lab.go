package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	startTimeout   = 2 * time.Minute
	stopTimeout    = 20 * time.Second
	requestTimeout = 2 * time.Minute
)

// lab is where one recipe works: a scratch folder, the servers that it started and the sites that it labelled.
// Its methods end the recipe on an error, through check.
type lab struct {
	inventor
	ctx context.Context
	dir string
	// tools is the folder of programs from conda-forge and npm, which outlasts the run.
	tools string
	env   []string
	// address is the loopback host and port of the application.
	address string
	// header is sent when a page is fetched.
	header http.Header
	// user runs the programs, if it is set.
	user  *syscall.Credential
	stops []func()
	sites []*site
}

// failure carries a recipe's error up to try.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// try returns the error with which steps called check.
func try(steps func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	steps()
	return nil
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) url(path string) string { return "http://" + l.address + path }

func (l *lab) port() string { return strings.TrimPrefix(l.address, "127.0.0.1:") }

func (l *lab) setenv(pairs ...string) { l.env = append(l.env, pairs...) }

// write stores a file in the scratch folder and returns its full path.
func (l *lab) write(name, content string) string {
	check(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	check(os.WriteFile(l.path(name), []byte(content), 0o644))
	return l.path(name)
}

func (l *lab) command(ctx context.Context, program string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = l.dir, append(os.Environ(), l.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: l.user}
	cmd.WaitDelay = stopTimeout
	return cmd
}

// dropRoot hands the scratch folder and all later programs to the user nobody, for applications that do not run as root.
func (l *lab) dropRoot() {
	if os.Geteuid() == 0 {
		const nobody = 65534
		l.run("chown", "-R", fmt.Sprint(nobody), l.dir)
		l.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		l.setenv("USER=nobody")
	}
}

// run runs a program in the scratch folder and returns its trimmed output.
func (l *lab) run(program string, args ...string) string { return l.feed("", program, args...) }

// feed is run with text on standard input.
func (l *lab) feed(input, program string, args ...string) string {
	var complaints bytes.Buffer
	cmd := l.command(l.ctx, program, args)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		check(fmt.Errorf("%s: %w\n%s%s", cmd, err, output, &complaints))
	}
	return strings.TrimSpace(string(output))
}

// conda returns the path of a program from conda-forge, and installs it on first use.
func (l *lab) conda(program, version string) string {
	return filepath.Join(l.condaBin(program, version), program)
}

// condaBin is conda for a package that is not named after its programs. It returns their folder.
func (l *lab) condaBin(name, version string) string {
	prefix := filepath.Join(l.tools, name)
	if _, err := os.Stat(filepath.Join(prefix, "bin")); err != nil {
		l.install("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", name+"="+version)
	}
	return filepath.Join(prefix, "bin")
}

// npm returns the node_modules that holds an application, and installs its packages on first use. No install script is run.
func (l *lab) npm(name string, packages ...string) string {
	prefix := filepath.Join(l.tools, name)
	if _, err := os.Stat(filepath.Join(prefix, "package-lock.json")); err != nil {
		l.install("npm", append([]string{"install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"}, packages...)...)
	}
	return filepath.Join(prefix, "node_modules")
}

// nodeOnLoopback keeps a Node server that has no setting for its host from listening on every interface.
// It also has the server run its exit handlers, which end its children.
const nodeOnLoopback = `
const {Server} = require('net'), {listen} = Server.prototype;
Server.prototype.listen = function (port, ...rest) { return listen.call(this, port, '127.0.0.1', ...rest); };
process.on('SIGTERM', () => process.exit());
`

// startNode is start for a Node program that reads its port from PORT.
func (l *lab) startNode(args ...string) {
	l.setenv("PORT=" + l.port())
	l.start("node", append([]string{"--require", l.write("loopback.cjs", nodeOnLoopback)}, args...)...)
}

// install runs a package manager with the user's own settings, not those of the recipe.
func (l *lab) install(program string, args ...string) {
	(&lab{ctx: l.ctx, dir: l.dir}).run(program, args...)
}

// start runs the application's server until the recipe ends, and waits until it listens on l.address.
func (l *lab) start(program string, args ...string) { l.startAt(l.address, program, args...) }

func (l *lab) startAt(address, program string, args ...string) {
	var output bytes.Buffer
	ctx, cancel := context.WithCancel(l.ctx)
	cmd := l.command(ctx, program, args)
	cmd.Stdout, cmd.Stderr = &output, &output
	ended := make(chan struct{})
	var cause error
	go func() { cause = cmd.Run(); close(ended) }()
	l.stops = append(l.stops, func() { cancel(); <-ended })
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); {
		select {
		case <-ended:
			check(fmt.Errorf("%s ended before it listened: %w", program, errors.Join(cause, errors.New(output.String()))))
		case <-time.After(100 * time.Millisecond):
		}
		if conn, err := net.Dial("tcp", address); err == nil {
			check(conn.Close())
			return
		}
	}
	check(fmt.Errorf("%s did not listen on %s within %v", program, address, startTimeout))
}

// stop ends the servers, the last first, and waits for them.
func (l *lab) stop() {
	for _, stop := range slices.Backward(l.stops) {
		stop()
	}
}

func (l *lab) serve(handler http.Handler) {
	server := httptest.NewServer(handler)
	l.address = server.Listener.Addr().String()
	l.stops = append(l.stops, server.Close)
}

func (l *lab) serveFiles(folder string) { l.serve(http.FileServer(http.Dir(l.path(folder)))) }

func (l *lab) serveCGI(script string) {
	l.serve(&cgi.Handler{Path: script, Root: "/", Dir: l.dir, Env: l.env})
}

func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	defer listener.Close()
	return listener.Addr().String()
}

// request sends a request to the application, with a JSON body if there is one. It follows no redirect to another host.
func (l *lab) request(method, path string, body any, header http.Header) []byte {
	var content io.Reader
	if body != nil {
		content = strings.NewReader(toJSON(body))
	}
	request, err := http.NewRequestWithContext(l.ctx, method, l.url(path), content)
	check(err)
	if header != nil {
		request.Header = header.Clone()
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	client := http.Client{Timeout: requestTimeout, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Host != l.address || len(earlier) > 5 {
			return fmt.Errorf("refused a redirect to %s", next.URL)
		}
		return nil
	}}
	response, err := client.Do(request)
	check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(err)
	if response.StatusCode >= http.StatusMultipleChoices {
		check(fmt.Errorf("%s %s: %s: %.600s", method, path, response.Status, answer))
	}
	return answer
}
