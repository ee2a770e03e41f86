package console

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

type spaceEntry struct {
	space.Info
	Holder     string `json:"holder,omitempty"`
	PausedJobs int    `json:"paused_jobs"`
}

func (o *Console) mountSpaces(owner gin.IRouter) {
	// A space's name can be any text, so it cannot be part of the path.
	owner.GET("/spaces", answer(o.listSpaces))
	owner.POST("/spaces", answer(withBody(o.createSpace)))
	owner.GET("/space", answer(o.showSpace))
	owner.PUT("/space", answer(withBody(o.configureSpace)))
	owner.DELETE("/space", answer(o.deleteSpace))
	owner.GET("/space/config", answer(o.showSpaceForm))
	owner.PATCH("/space/config", answer(withBody(o.editSpace)))
	owner.GET("/space/login", answer(o.showLogin))
	owner.DELETE("/space/login", answer(o.forgetLogin))
}

func (o *Console) listSpaces(c *gin.Context) (any, error) {
	stored, err := o.Spaces.List(c.Request.Context())
	if err != nil {
		return nil, err
	}
	paused, err := o.Queue.Jobs.PausedBySpace(c.Request.Context())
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
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return nil, err
	}
	if err := o.Spaces.Configure(c.Request.Context(), name, config); err != nil {
		return nil, err
	}
	return o.showSpace(c)
}

func (o *Console) showSpaceForm(c *gin.Context) (any, error) {
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return nil, err
	}
	return o.Spaces.Form(c.Request.Context(), name)
}

func (o *Console) editSpace(c *gin.Context, edit space.Edit) (any, error) {
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return nil, err
	}
	return o.Spaces.Edit(c.Request.Context(), name, edit)
}

func (o *Console) deleteSpace(c *gin.Context) (any, error) {
	return gin.H{"deleted": true}, o.changeFreeSpace(c, func(name string) error { return o.Queue.DeleteSpace(c.Request.Context(), name) })
}

// showLogin names the hosts that a login has cookies or storage of, and none of their values.
func (o *Console) showLogin(c *gin.Context) (any, error) {
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return nil, err
	}
	saved, err := o.Spaces.Get(c.Request.Context(), name)
	sites := []string{}
	for _, cookie := range saved.Login.Cookies {
		sites = append(sites, strings.TrimPrefix(cookie.Domain, "."))
	}
	for origin := range saved.Login.Storage {
		if parsed, err := url.Parse(origin); err == nil {
			sites = append(sites, parsed.Hostname())
		}
	}
	slices.Sort(sites)
	return gin.H{"sites": slices.Compact(sites)}, err
}

func (o *Console) forgetLogin(c *gin.Context) (any, error) {
	return gin.H{"deleted": true}, o.changeFreeSpace(c, func(name string) error {
		if err := o.Spaces.SaveLogin(c.Request.Context(), name, identity.Login{}); err != nil {
			return err
		}
		return o.Queue.Pages.DropLogin(context.WithoutCancel(c.Request.Context()), name)
	})
}

// changeFreeSpace refuses a space that an agent holds, whose browser would save its login again.
// The space's past replays go too, since they show what the login could see, and so do the grants that name it.
func (o *Console) changeFreeSpace(c *gin.Context, change func(name string) error) error {
	name, err := space.Normalize(c.Query("name"))
	if err != nil {
		return err
	}
	err = o.Sessions.WhileFree(name, func() error {
		o.Sessions.DropReplays(name)
		// Running jobs look at their login again when the settings change, so the grants go last.
		return errors.Join(change(name), o.Policy.RevokeSpace(context.WithoutCancel(c.Request.Context()), name))
	})
	if busy, ok := errors.AsType[*session.BusyError](err); ok {
		return errcode.Errorf(busy.ErrorCode(), "An agent holds the space %q. End its session first, or wait until it leaves.", name)
	}
	return err
}
