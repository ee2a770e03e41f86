package console

import (
	"os"
	"path/filepath"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/stale"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func (o *Console) mountSettings(owner gin.IRouter) {
	owner.GET("/connect", answer(o.showConnection))
	owner.POST("/tokens/:kind", answer(o.rotateToken))
	owner.GET("/settings", answer(o.showSettings))
	owner.PATCH("/settings", answer(o.patchSettings))
}

func (o *Console) showSettings(c *gin.Context) (any, error) {
	return o.shownSettings(c, o.Settings.Get()), nil
}

// shownSettings has no secrets, and has versions only if the request asks for them.
func (o *Console) shownSettings(c *gin.Context, current settings.Settings) any {
	shown := struct {
		settings.Settings
		Versions stale.Versions `json:"versions,omitempty"`
	}{Settings: current.Public()}
	if c.Query("versions") == "true" {
		shown.Versions = o.Settings.Versions(current)
	}
	return shown
}

func (o *Console) patchSettings(c *gin.Context) (any, error) {
	patch, err := wire.Object(c)
	if err != nil {
		return nil, err
	}
	patched, err := o.Settings.Patch(c.Request.Context(), patch)
	o.Sessions.EnforceLogins()
	o.Policy.Settle()
	return o.shownSettings(c, patched), err
}

func (o *Console) showConnection(*gin.Context) (any, error) {
	command, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dataDir, err := filepath.Abs(string(o.Dir))
	return gin.H{"url": o.URL, "agent_token": o.Tokens.Pair().Agent, "command": command, "data_dir": dataDir, "version": o.Version}, err
}

// rotateToken replaces a token. For the agent token it also ends the sessions that the old one opened, which can no
// longer be used and would keep their spaces busy.
func (o *Console) rotateToken(c *gin.Context) (any, error) {
	kind := token.Kind(c.Param("kind"))
	if kind != token.Agent && kind != token.Window {
		return nil, errcode.Errorf(errcode.NotFound, "The tokens are agent and window.")
	}
	pair, err := o.Tokens.Rotate(kind)
	if err != nil || kind == token.Window {
		return gin.H{"window_token": pair.Window}, err
	}
	for _, s := range o.Sessions.All() {
		if s.Transport != session.Local {
			s.Close()
		}
	}
	return gin.H{"agent_token": pair.Agent}, nil
}
