package console

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxCredentialBytes keeps the header that carries a user name and password within what servers accept.
	maxCredentialBytes = 4096
	// The files for one chooser may be this many, and this large together.
	maxChosenFiles = 100
	maxChosenBytes = 200 << 20
)

// mountPrompts adds the routes that answer what a page asks during a takeover.
func (o *Console) mountPrompts(owner gin.IRouter) {
	owner.POST("/agents/:agent/dialog", answer(inTakeover(o, answerDialog)))
	owner.POST("/agents/:agent/credentials", answer(inTakeover(o, answerChallenge)))
	owner.POST("/agents/:agent/chooser", answer(o.chooseFiles))
	owner.DELETE("/agents/:agent/chooser", answer(o.cancelChooser))
	owner.POST("/agents/:agent/allow", answer(withBody(o.allowLocal)))
}

type dialogBody struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text"`
}

func answerDialog(ctx context.Context, takeover *browse.Takeover, body dialogBody) error {
	return takeover.AnswerDialog(ctx, body.Accept, body.Text)
}

type credentialsBody struct {
	Origin   string `json:"origin"`
	Username string `json:"username"`
	Password string `json:"password"`
	Cancel   bool   `json:"cancel"`
}

func answerChallenge(_ context.Context, takeover *browse.Takeover, body credentialsBody) error {
	switch {
	case body.Cancel:
		return takeover.AnswerChallenge(body.Origin, nil)
	case len(body.Username)+len(body.Password) > maxCredentialBytes:
		return tool.Invalid("password", "may hold at most %d bytes together with the user name", maxCredentialBytes)
	case strings.ContainsFunc(body.Username+body.Password, unicode.IsControl):
		return tool.Invalid("password", "and the user name may hold no control characters")
	}
	return takeover.AnswerChallenge(body.Origin, &browse.Credentials{Username: body.Username, Password: body.Password})
}

// chooseFiles takes a name and a count of bytes for each file in the query, and the files one after another as the body.
func (o *Console) chooseFiles(c *gin.Context) (any, error) {
	names, sizes := c.QueryArray("name"), c.QueryArray("bytes")
	if len(names) == 0 || len(names) > maxChosenFiles || len(sizes) != len(names) {
		return nil, tool.Invalid("name", "must be given with bytes for each of 1 to %d files", maxChosenFiles)
	}
	files := make([]browse.File, len(names))
	var total int64
	for i, name := range names {
		size, err := strconv.ParseInt(sizes[i], 10, 64)
		if err != nil || size < 0 {
			return nil, tool.Invalid("bytes", "must be a whole number")
		}
		if size > maxChosenBytes-total {
			return nil, errcode.Errorf(errcode.TooLarge, "The files may hold at most %d MiB together.", maxChosenBytes>>20)
		}
		files[i], total = browse.File{Name: name, Bytes: size}, total+size
	}
	if c.Request.ContentLength != total {
		return nil, tool.Invalid("bytes", "must add up to the body's Content-Length")
	}
	return o.asOwner(c, func(ctx context.Context, takeover *browse.Takeover) error {
		// A stalled upload must not hold up the end of the session.
		defer context.AfterFunc(ctx, func() { _ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now()) })()
		return takeover.ChooseFiles(ctx, files, c.Request.Body)
	})
}

func (o *Console) cancelChooser(c *gin.Context) (any, error) {
	return o.asOwner(c, func(_ context.Context, takeover *browse.Takeover) error {
		takeover.CancelChooser()
		return nil
	})
}

type allowBody struct {
	Origin string `json:"origin"`
}

// allowLocal grants a local origin to one agent, as Allow does for its request.
func (o *Console) allowLocal(c *gin.Context, body allowBody) (any, error) {
	s, err := o.agent(c)
	if err != nil {
		return nil, err
	}
	origin, local, err := o.Guard.Judge(c.Request.Context(), body.Origin)
	if err != nil {
		return nil, err
	}
	if !local {
		return nil, tool.Invalid("origin", "is not a loopback or private address, so it needs no grant")
	}
	return gin.H{"origin": origin}, s.Permits.Approve(policy.Grant{Gate: policy.AllowLocal, Target: origin})
}
