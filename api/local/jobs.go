package local

import (
	"context"
	"net/http"
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
)

func (r Routes) mountJobs(owner gin.IRouter) {
	owner.POST("/owner/local/pages", r.asSession(func(c *gin.Context, s *session.Session) {
		r.Queue.Pages.KeepAll(s.Context(), s.Holder())
		wire.Answer(c, true, nil)
	}))
	owner.GET("/owner/local/pages/:job", func(c *gin.Context) {
		overflowing, err := r.Queue.Pages.Overflowing(c.Param("job"))
		state := Overflow{Active: overflowing}
		if err != nil {
			state.Failure = err.Error()
		}
		wire.Answer(c, state, nil)
	})
	owner.GET("/owner/local/spec/:job", func(c *gin.Context) {
		spec, err := r.Queue.Jobs.Spec(c.Request.Context(), queue.Owner(), c.Param("job"))
		spec.Past = nil
		wire.Answer(c, spec, err)
	})
}

// KeepAllPages has the session's jobs keep their pages beyond the archive's bounds, for as long as it lasts.
func (h *Hold) KeepAllPages(ctx context.Context) error {
	return h.Client.doAs(ctx, h.ID, http.MethodPost, "/owner/local/pages", nil, nil)
}

// Overflow tells whether a job still keeps all its pages after KeepAllPages, and what ended that.
type Overflow struct {
	Active  bool   `json:"active"`
	Failure string `json:"failure,omitempty"`
}

// Overflow asks about one job.
func (c *Client) Overflow(ctx context.Context, job string) (state Overflow, err error) {
	err = c.Do(ctx, http.MethodGet, "/owner/local/pages/"+url.PathEscape(job), nil, &state)
	return state, err
}

// Spec returns what a job was asked to do, without what it knows of an earlier job.
func (c *Client) Spec(ctx context.Context, job string) (spec crawl.Spec, err error) {
	err = c.Do(ctx, http.MethodGet, "/owner/local/spec/"+url.PathEscape(job), nil, &spec)
	return spec, err
}
