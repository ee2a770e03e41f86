package console

import (
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
)

// route returns the value to answer with, unless it has written a reply of its own.
type route func(*gin.Context) (any, error)

func answer(handle route) gin.HandlerFunc {
	return func(c *gin.Context) {
		value, err := handle(c)
		switch {
		case !c.Writer.Written():
			wire.Answer(c, value, err)
		case err != nil:
			dropConnection(c)
		}
	}
}

// dropConnection drops the connection of a reply that failed half-way, so that the client sees it is incomplete.
func dropConnection(c *gin.Context) {
	_ = http.NewResponseController(c.Writer).SetWriteDeadline(time.Now())
}

func withBody[Body any](handle func(*gin.Context, Body) (any, error)) route {
	return func(c *gin.Context) (any, error) {
		var body Body
		if !wire.Decode(c, &body) {
			return nil, nil
		}
		return handle(c, body)
	}
}

// paging reads a request's offset and limit. A limit that is not given is zero.
func paging(c *gin.Context, defaultOffset, maxLimit int) (offset, limit int, err error) {
	offset, err = strconv.Atoi(c.DefaultQuery("offset", strconv.Itoa(defaultOffset)))
	if err != nil {
		return 0, 0, tool.Invalid("offset", "must be a whole number")
	}
	if limit, err = strconv.Atoi(c.DefaultQuery("limit", "0")); err != nil || limit > maxLimit {
		return 0, 0, tool.Invalid("limit", "must be a whole number up to %d", maxLimit)
	}
	return offset, limit, nil
}

// attach begins a reply that a browser saves as a file and never runs.
func attach(c *gin.Context, name, contentType string) {
	c.Header("Content-Type", contentType)
	c.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	c.Header("Content-Security-Policy", "sandbox; default-src 'none'")
	c.Writer.WriteHeaderNow()
}
