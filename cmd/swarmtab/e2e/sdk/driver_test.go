package sdk

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// order asks a driver to call a method. Names and units are the Node SDK's.
// Besides its methods there are "new", "session" and "failThenClose".
type order struct {
	ID      int64  `json:"id"`
	Client  int64  `json:"client"`
	Method  string `json:"method"`
	Args    []any  `json:"args"`
	Options args   `json:"options"`
}

// driver is a process that runs its orders side by side, and answers each with {id, value, error}.
type driver struct {
	orders  io.Writer
	lastID  atomic.Int64
	waiting sync.Map // of chan gjson.Result, by ID
}

func startDriver(t *testing.T, cmd *exec.Cmd) *driver {
	orders, err := cmd.StdinPipe()
	require.NoError(t, err)
	answers, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	d := &driver{orders: orders}
	go func() {
		lines := bufio.NewScanner(answers)
		for lines.Buffer(nil, 64<<20); lines.Scan(); {
			answer := gjson.Parse(lines.Text())
			if waiter, found := d.waiting.Load(answer.Get("id").Int()); found {
				waiter.(chan gjson.Result) <- answer
			}
		}
	}()
	t.Cleanup(func() {
		orders.Close()
		// No timer, socket or thread of the SDK may keep its program alive.
		defer time.AfterFunc(rig.Patience, func() { _ = cmd.Process.Kill() }).Stop()
		require.NoError(t, cmd.Wait(), "%s", cmd.Stderr)
	})
	return d
}

// client is one SDK client inside a driver.
type client struct {
	t      *testing.T
	driver *driver
	id     int64
}

// options, as a call's last argument, are Python's keywords and the other SDKs' option values.
type options args

// start sends an order, and returns the function that waits for its outcome.
func (c *client) start(method string, arguments ...any) func() outcome {
	o := order{ID: c.driver.lastID.Add(1), Client: c.id, Method: method, Args: []any{}, Options: args{}}
	for _, argument := range arguments {
		if given, ok := argument.(options); ok {
			o.Options = given
		} else {
			o.Args = append(o.Args, argument)
		}
	}
	answer := make(chan gjson.Result, 1)
	c.driver.waiting.Store(o.ID, answer)
	require.NoError(c.t, json.NewEncoder(c.driver.orders).Encode(o))
	return func() outcome {
		select {
		case got := <-answer:
			return outcome{got, c.t}
		case <-time.After(rig.Patience):
			require.FailNow(c.t, "no answer to "+method)
			return outcome{}
		}
	}
}

func (c *client) try(method string, arguments ...any) outcome { return c.start(method, arguments...)() }

// do calls a method that has to succeed.
func (c *client) do(method string, arguments ...any) gjson.Result {
	c.t.Helper()
	return c.try(method, arguments...).value()
}

// data is do for a method that returns a whole result.
func (c *client) data(method string, arguments ...any) gjson.Result {
	c.t.Helper()
	return c.do(method, arguments...).Get("structuredContent.data")
}

type outcome struct {
	gjson.Result
	t *testing.T
}

func (o outcome) value() gjson.Result {
	o.t.Helper()
	require.Empty(o.t, o.Get("error").Raw)
	return o.Get("value")
}

// fails requires an error with that code and HTTP status, whose message holds naming.
func (o outcome) fails(code string, status int, naming string) gjson.Result {
	o.t.Helper()
	failure := o.Get("error")
	require.Contains(o.t, failure.Get("message").Str, naming, "%.2000s", o.Raw)
	require.Equal(o.t, code, failure.Get("code").Str, failure.Raw)
	require.EqualValues(o.t, status, failure.Get("status").Int(), failure.Raw)
	return failure
}
