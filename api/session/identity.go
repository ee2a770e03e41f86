package session

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render"
)

// saveTimeout bounds a write that must happen although its caller has gone.
const saveTimeout = 10 * time.Second

// contextOptions describes the browser context of the agent's present identity.
// The caller holds s.switching, and must close the Route.
func (s *Session) contextOptions(ctx context.Context) (options render.ContextOptions, err error) {
	config := s.manager.config
	if space := s.Space(); space != "" {
		if options.Identity, err = config.Spaces.Get(ctx, space); err != nil {
			return options, err
		}
		options.OnLogin = func(login identity.Login) {
			ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
			defer cancel()
			if err := config.Spaces.SaveLogin(ctx, space, login); err != nil {
				config.Log.Error("could not save a login", "agent", s.Name, "error", err)
			}
		}
	}
	options.Identity.UserAgent = config.Settings.Get().UserAgent
	options.Route, err = config.Guard.Route(s.Permits.Network, options.Identity.Proxy)
	return options, err
}
