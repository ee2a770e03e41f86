package session

import (
	"context"
	"io"
	"time"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// stagingFolder holds unfinished downloads. Agents never see it: listings show no folders, and no saved
// file's name begins with a dot.
const stagingFolder = ".arriving"

func (s *Session) newBrowser() *browse.Driver {
	config := s.manager.config
	return browse.New(browse.Config{
		Pool:        config.Browsers,
		Context:     s.steadyContextOptions,
		PageTimeout: func() time.Duration { return config.Settings.Get().PageTimeout() },
		StagingDir:  s.Files.Path(stagingFolder),
		Keep: func(suggested string, content io.Reader) (string, error) {
			saved, err := s.Files.Save(suggested, content)
			return saved.Name, err
		},
	})
}

// steadyContextOptions fails while the identity is changing. Waiting instead would deadlock, because a change of space
// waits for the browser to finish opening.
func (s *Session) steadyContextOptions(ctx context.Context) (render.ContextOptions, error) {
	if err := s.ctx.Err(); err != nil {
		return render.ContextOptions{}, err
	}
	if !s.switching.TryRLock() {
		return render.ContextOptions{}, errcode.New(errcode.SpaceBusy, "This session is changing its space. Call again when that is done.")
	}
	defer s.switching.RUnlock()
	return s.contextOptions(ctx)
}

// HoldsOwnersSecrets reports whether the agent's pages may show the owner's secrets: its space has a saved login, or
// the owner has typed into its browser.
func (s *Session) HoldsOwnersSecrets(ctx context.Context) (bool, error) {
	space := s.Space()
	if typed := s.Browser.OwnerTyped(); typed || space == "" {
		return typed, nil
	}
	return s.spaceHoldsLogin(ctx, space)
}

func (s *Session) spaceHoldsLogin(ctx context.Context, space string) (bool, error) {
	info, err := s.manager.config.Spaces.Ensure(ctx, space)
	if err == nil && !info.Login {
		s.SaveLogin(ctx) // the browser may have logged in since the last save
		info, err = s.manager.config.Spaces.Ensure(ctx, space)
	}
	return info.Login, err
}
