package console

import (
	"errors"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/space"
)

type spaceEntry struct {
	space.Info
	Holder     string `json:"holder,omitempty"`
	PausedJobs int    `json:"paused_jobs"`
}

func (o *Console) listSpaces(c *gin.Context) (any, error) {
	stored, err := o.Spaces.List(c.Request.Context())
	if err != nil {
		return nil, err
	}
	paused, err := o.Jobs.PausedJobs(c.Request.Context())
	spaces := make([]spaceEntry, len(stored))
	for i, info := range stored {
		spaces[i] = spaceEntry{Info: info, PausedJobs: paused[info.Name]}
		if holder := o.Sessions.Holder(info.Name); holder != nil {
			spaces[i].Holder = holder.Name
		}
	}
	return gin.H{"spaces": spaces}, err
}

type nameBody struct {
	Name string `json:"name"`
}

func (o *Console) createSpace(c *gin.Context, body nameBody) (any, error) {
	return o.Spaces.Ensure(c.Request.Context(), body.Name)
}

func (o *Console) showSpace(c *gin.Context) (any, error) {
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return nil, err
	}
	config, err := o.Spaces.Config(c.Request.Context(), name)
	return config.Public(), err
}

func (o *Console) configureSpace(c *gin.Context, config space.Config) (any, error) {
	ctx := c.Request.Context()
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return nil, err
	}
	stored, _ := o.Spaces.Config(ctx, name) // one that is missing or damaged has no secrets to keep
	config = config.WithSecretsOf(stored)
	return config.Public(), o.Spaces.Configure(ctx, name, config)
}

func (o *Console) deleteSpace(c *gin.Context) (any, error) {
	return gin.H{"deleted": true}, o.changeFreeSpace(c, func(name string) error { return o.Jobs.DeleteSpace(c.Request.Context(), name) })
}

func (o *Console) forgetLogin(c *gin.Context) (any, error) {
	return gin.H{"deleted": true}, o.changeFreeSpace(c, func(name string) error {
		return o.Spaces.SaveLogin(c.Request.Context(), name, identity.Login{})
	})
}

// changeFreeSpace refuses a space that an agent holds, whose browser would save its login again.
// The space's past replays go too, since they show what the login could see.
func (o *Console) changeFreeSpace(c *gin.Context, change func(name string) error) error {
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return err
	}
	err = o.Sessions.WhileFree(name, func() error {
		o.Sessions.DropReplays(name)
		return change(name)
	})
	if busy, ok := errors.AsType[*session.BusyError](err); ok {
		return tool.Errorf(busy.ErrorCode(), "An agent holds the space %q. End its session first, or wait until it leaves.", name)
	}
	return err
}
