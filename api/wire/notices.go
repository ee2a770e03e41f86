package wire

import (
	"context"
	"net/http"
	"sync"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
)

// A request with NoticesHeader set to ApprovalNotices hears of its call's waits for the owner. If there is one, the reply
// is JSON lines: each a NoticeLine, and last the result. An interim status would be simpler, but many clients and
// proxies take one for the reply.
const (
	NoticesHeader   = "Swarmtab-Notices"
	ApprovalNotices = "approval"
	LinesType       = "application/x-ndjson"
)

// NoticeLine says that the call waits for an approval or, with none, that the wait is over.
type NoticeLine struct {
	Approval *policy.Notice `json:"approval"`
}

// RunCall answers with the result of call, after any notices that the request asks for. It reports whether it sent one,
// and so the reply's headers, before the call ended.
func RunCall(c *gin.Context, call func(context.Context) tool.Reply) (noticed bool) {
	ctx := c.Request.Context()
	lines := &lineWriter{c: c}
	if c.GetHeader(NoticesHeader) == ApprovalNotices {
		ctx = policy.WithListener(ctx, lines.notice)
	}
	reply := call(ctx)
	if !lines.endNotices() {
		Reply(c, http.StatusOK, reply)
		return false
	}
	lines.write(reply)
	return true
}

type lineWriter struct {
	c            *gin.Context
	mu           sync.Mutex
	begun, ended bool
}

func (w *lineWriter) notice(notice *policy.Notice) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return
	}
	if !w.begun {
		w.begun = true
		w.c.Header("Content-Type", LinesType)
		w.c.Header("X-Accel-Buffering", "no") // nginx would hold back the line
	}
	w.write(NoticeLine{notice})
	w.c.Writer.Flush()
}

func (w *lineWriter) endNotices() (begun bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ended = true
	return w.begun
}

func (w *lineWriter) write(value any) {
	line, _ := tool.JSON(value) // a reply's data is encoded already
	_, _ = w.c.Writer.Write(append(line, '\n'))
}
