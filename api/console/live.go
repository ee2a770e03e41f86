package console

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/render/live"
)

const (
	// stateInterval is how often a watched agent's tabs and dialog are looked at.
	stateInterval = 250 * time.Millisecond
	// heartbeat repeats the state well within a reverse proxy's usual read timeout.
	heartbeat = 10 * time.Second
	// writePatience bounds a write, so that the stream ends if its watcher stops reading.
	writePatience = 30 * time.Second
)

// liveState is what the page of one agent shows.
type liveState struct {
	agentState
	// Refused are the local origins that the active tab asked for, and that the agent still has no grant for.
	Refused []string `json:"refused,omitempty"`
	// LocalDenied says that the owner's setting rules out such a grant.
	LocalDenied bool `json:"local_denied,omitempty"`
}

func (o *Console) liveStateOf(ctx context.Context, s *session.Session) liveState {
	refused := slices.DeleteFunc(s.Browser.Refused(), s.Permits.Network().Allows)
	return liveState{stateOf(ctx, s), refused, o.Settings.Get().Gate(settings.GateAllowLocal) == settings.Deny}
}

// streamLive sends server-sent events, state and frame, until the session ends or the window token changes.
func (o *Console) streamLive(c *gin.Context) (any, error) {
	s, err := o.agent(c)
	if err != nil {
		return nil, err
	}
	_, presented, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	ctx, done := context.WithCancel(c.Request.Context())
	defer done()
	defer context.AfterFunc(s.Context(), done)()
	frames := make(chan live.Frame)
	go func() {
		for frame := range s.Browser.Frames(ctx) {
			select {
			case frames <- frame:
			case <-ctx.Done():
			}
		}
	}()

	c.Header("Content-Type", "text/event-stream")
	c.Header("X-Accel-Buffering", "no")
	ticker := time.NewTicker(stateInterval)
	defer ticker.Stop()
	sent, sentAt := o.liveStateOf(ctx, s), time.Now()
	err = sendEvent(c, "state", sent)
	for err == nil && o.Tokens.Matches(token.Window, strings.TrimSpace(presented)) {
		select {
		case frame := <-frames:
			err = sendEvent(c, "frame", gin.H{"jpeg": frame.JPEG, "width": frame.Width, "height": frame.Height})
		case now := <-ticker.C:
			if state := o.liveStateOf(ctx, s); !reflect.DeepEqual(state, sent) || now.Sub(sentAt) > heartbeat {
				sent, sentAt, err = state, now, sendEvent(c, "state", state)
			}
		case <-ctx.Done():
			return nil, nil
		}
	}
	return nil, err
}

func sendEvent(c *gin.Context, name string, value any) error {
	data, err := tool.JSON(value)
	if err != nil {
		return err
	}
	connection := http.NewResponseController(c.Writer)
	_ = connection.SetWriteDeadline(time.Now().Add(writePatience))
	if _, err := fmt.Fprintf(c.Writer, "event: %s\ndata: %s\n\n", name, data); err != nil {
		return err
	}
	c.Writer.Flush()
	return connection.SetWriteDeadline(time.Time{})
}
