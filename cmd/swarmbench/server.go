package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// server is a running Swarmtab with its private Postgres, and one agent of it.
type server struct {
	*bench
	dir     string
	process *exec.Cmd
	agent   *swarmtab.Client
	// startedIn is how long it took to become ready.
	startedIn time.Duration
}

// withServer calls use with a new server, so that the peak memory reflects that work alone.
func (b *bench) withServer(use func(*server) error) error {
	dir, err := os.MkdirTemp("", "swarmbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := &server{bench: b, dir: dir}
	defer s.stop()
	if err := s.launch(); err != nil {
		return err
	}
	return use(s)
}

func (s *server) launch() error {
	began := time.Now()
	s.process = exec.Command(s.binary, "serve", "--data-dir", s.dir, "--listen", "127.0.0.1:0", "--allow-local")
	log, err := s.process.StderrPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return err
	}
	var last string
	for lines := bufio.NewScanner(log); !strings.Contains(last, "server ready"); last = lines.Text() {
		if !lines.Scan() {
			return fmt.Errorf("the server did not start: %s", last)
		}
	}
	s.startedIn = time.Since(began)
	go func() { _, _ = io.Copy(io.Discard, log) }()

	if s.agent, err = s.newClient(); err != nil {
		return err
	}
	_, err = s.agent.Space(s.ctx, swarmtab.Args{"action": "use", "name": "bench"})
	return err
}

func (s *server) newClient() (*swarmtab.Client, error) {
	running, _ := datadir.Dir(s.dir).Running()
	tokens, err := token.Read(datadir.Dir(s.dir).Tokens())
	if err != nil {
		return nil, err
	}
	return swarmtab.New(swarmtab.Options{BaseURL: running.URL, Token: tokens.Agent})
}

func (s *server) stop() {
	if s.process.Process != nil {
		_ = s.process.Process.Signal(syscall.SIGTERM)
		_ = s.process.Wait()
	}
}

func (s *server) configure(settings map[string]any) error {
	for key, value := range settings {
		if out, err := exec.Command(s.binary, "config", "--data-dir", s.dir, key, fmt.Sprint(value)).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	return nil
}

// The figures of a process's memory that Linux keeps.
const (
	peakMemory    = "VmHWM"
	presentMemory = "VmRSS"
	// programMemory is the resident part of the mapped binary. Its size depends on the kernel's page cache.
	programMemory = "RssFile"
)

// megabytes is the server's own resident memory, without Postgres and Chromium.
func (s *server) megabytes(figure string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	match := regexp.MustCompile(figure + `:\s*(\d+) kB`).FindSubmatch(status)
	if err != nil || match == nil {
		return 0, errors.New("memory can be measured only on Linux")
	}
	kibibytes, err := strconv.Atoi(string(match[1]))
	return kibibytes * 1024 / 1e6, err
}

func (s *server) reportMemory(work, figure string, aim int) error {
	megabytes, err := s.megabytes(figure)
	if err != nil {
		return err
	}
	program, err := s.megabytes(programMemory)
	if err == nil {
		printRow(work, fmt.Sprintf("%d MB", megabytes), fmt.Sprintf("%d MB of it maps the binary", program), "", fmt.Sprintf("≤ %d MB", aim), megabytes <= aim)
	}
	return err
}

func (s *server) crawl(args swarmtab.Args, check func(job string, rows []swarmtab.Row) error) timed {
	return s.job("crawl", args, check)
}

// job times a saved job from its submission to the reading of its last row.
// check then sees the rows, while the job still exists.
func (s *server) job(action string, args swarmtab.Args, check func(job string, rows []swarmtab.Row) error) timed {
	return func() (time.Duration, error) {
		began := time.Now()
		job, err := s.agent.StartJob(s.ctx, action, args)
		if err != nil {
			return 0, err
		}
		var rows []swarmtab.Row
		for row, err := range s.agent.IterResults(s.ctx, job, swarmtab.IterOptions{Release: true}) {
			if err != nil {
				return 0, err
			}
			rows = append(rows, row)
		}
		took := time.Since(began)
		if err := check(job, rows); err != nil {
			return 0, err
		}
		_, err = s.agent.Site(s.ctx, "release", swarmtab.Args{"job": job})
		return took, err
	}
}

// call times one tool call, whose text must hold want.
func (s *server) call(tool string, args swarmtab.Args, want string) timed {
	return func() (time.Duration, error) {
		began := time.Now()
		result, err := s.agent.Call(s.ctx, tool, args)
		took := time.Since(began)
		if err == nil && !strings.Contains(result.Text(), want) {
			err = fmt.Errorf("%s did not answer %q: %.300s", tool, want, result.Text())
		}
		return took, err
	}
}

func (b *bench) start() error {
	return b.withServer(func(s *server) error {
		times, err := medians(5, func() (time.Duration, error) {
			s.stop()
			err := s.launch()
			return s.startedIn, err
		})
		if err != nil {
			return err
		}
		printRow("A later start, with its Postgres", showTime(times[0]), "", "", "≤ 500 ms", times[0] <= 500*time.Millisecond)
		return s.reportMemory("Memory, idle after a start", presentMemory, 50)
	})
}
