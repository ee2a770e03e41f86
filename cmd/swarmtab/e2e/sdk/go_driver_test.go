package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// goDriverFlag turns the test binary into the Go SDK's driver.
const goDriverFlag = "drive-go-sdk"

type goOrder struct {
	ID, Client int64
	Method     string
	Args       []any
	Options    struct {
		BaseURL, Token, Session string
		OnApproval              string
		Timeout, Linger, Limit  int
		Offset                  *int
		Release, Unsafe         bool
		Answer                  any
	}
}

func driveGo() {
	var clients sync.Map
	var writing sync.Mutex
	for orders := json.NewDecoder(os.Stdin); ; {
		var o goOrder
		if orders.Decode(&o) != nil {
			return
		}
		go func() {
			value, err := o.run(&clients)
			answer := args{"id": o.ID, "value": value}
			if err != nil {
				answer["error"] = describe(err)
			}
			writing.Lock()
			defer writing.Unlock()
			_ = json.NewEncoder(os.Stdout).Encode(answer)
		}()
	}
}

func describe(err error) args {
	described := args{"message": err.Error()}
	if failure, ok := errors.AsType[*swarmtab.Error](err); ok {
		described["code"], described["status"], described["retryAfter"] = failure.Code, failure.Status, failure.RetryAfter.Milliseconds()
	} else if stopped, ok := errors.AsType[*swarmtab.StoppedError](err); ok {
		described["code"], described["reason"] = "job_stopped", stopped.Status.Reason
	} else if errors.Is(err, context.DeadlineExceeded) {
		described["code"] = "timeout"
	}
	return described
}

func (o goOrder) run(clients *sync.Map) (any, error) {
	timeout := time.Duration(o.Options.Timeout) * time.Millisecond
	if o.Method == "new" {
		onApproval := map[string]func(swarmtab.Approval){
			"silence": func(swarmtab.Approval) {},
			"handle":  func(a swarmtab.Approval) { fmt.Fprintln(os.Stderr, "handled", a.ID, a.Gate) },
		}[o.Options.OnApproval]
		c, err := swarmtab.New(swarmtab.Options{BaseURL: o.Options.BaseURL, Token: o.Options.Token, Session: o.Options.Session, Timeout: timeout, OnApproval: onApproval})
		clients.Store(o.Client, c)
		return nil, err
	}
	found, _ := clients.Load(o.Client)
	c, ctx := found.(*swarmtab.Client), context.Background()
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	asResult := func(data any, err error) (any, error) {
		return args{"structuredContent": args{"data": data}}, err
	}
	switch o.Method {
	case "session":
		return c.Session(), nil
	case "close":
		return nil, c.Close()
	case "failThenClose":
		defer c.Close()
		return nil, errors.New("the first failure")
	case "waitJob":
		return asResult(c.WaitJob(ctx, o.Args[0].(string)))
	case "jobResults":
		return asResult(c.JobResults(ctx, o.Args[0].(string), *o.Options.Offset, o.Options.Limit))
	case "download":
		var file bytes.Buffer
		if err := c.Download(ctx, o.Args[0].(string), &file); err != nil {
			return nil, err
		}
		return nil, os.WriteFile(o.Args[1].(string), file.Bytes(), 0o600)
	case "iterResults":
		return o.iterate(ctx, c)
	case "extractSchema":
		return o.extract(ctx, c)
	}
	arguments := []reflect.Value{reflect.ValueOf(ctx)}
	for _, argument := range o.Args {
		arguments = append(arguments, reflect.ValueOf(argument))
	}
	results := reflect.ValueOf(c).MethodByName(strings.ToUpper(o.Method[:1]) + o.Method[1:]).Call(arguments)
	err, _ := results[1].Interface().(error)
	if result, whole := results[0].Interface().(*swarmtab.Result); whole {
		return result, err
	}
	return asResult(results[0].Interface(), err)
}

func (o goOrder) iterate(ctx context.Context, c *swarmtab.Client) (any, error) {
	var seen struct {
		Rows     []swarmtab.Row `json:"rows"`
		Releases []int          `json:"releases"`
	}
	beforeRelease := func() error {
		seen.Releases = append(seen.Releases, len(seen.Rows))
		if o.Options.Unsafe {
			return errors.New("the disk is full")
		}
		return nil
	}
	for row, err := range c.IterResults(ctx, o.Args[0].(string), swarmtab.IterOptions{Offset: o.Options.Offset, Release: o.Options.Release, BeforeRelease: beforeRelease}) {
		if err != nil {
			return seen, err
		}
		seen.Rows = append(seen.Rows, row)
		time.Sleep(time.Duration(o.Options.Linger) * time.Millisecond)
	}
	return seen, nil
}

func (o goOrder) extract(ctx context.Context, c *swarmtab.Client) (any, error) {
	seen := args{}
	var fallback func(swarmtab.Envelope) (any, error)
	if o.Options.Answer != nil {
		fallback = func(evidence swarmtab.Envelope) (any, error) {
			seen["evidence"] = evidence
			return o.Options.Answer, nil
		}
	}
	envelope, err := c.ExtractSchema(ctx, o.Args[0], fallback)
	seen["envelope"] = envelope
	return seen, err
}
