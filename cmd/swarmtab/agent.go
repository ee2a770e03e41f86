package main

import (
	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/space"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// agent is the server session that a command runs in, on the owner's behalf.
type agent struct {
	*swarmtab.Client
	hold *local.Hold
}

// startAgent starts a session that may reach the URLs and use the space: the
// owner typed them, and need not approve them again.
func startAgent(cmd *cobra.Command, urls []string, spaceName string) (*agent, error) {
	given, err := typedGrants(urls, spaceName)
	if err != nil {
		return nil, err
	}
	ctx := cmd.Context()
	server, err := anyServer(ctx, cmd)
	if err != nil {
		return nil, err
	}
	tokens, err := server.Tokens()
	if err != nil {
		return nil, err
	}
	a := new(agent)
	if a.hold, err = server.Hold(ctx, given); err != nil {
		return nil, err
	}
	a.Client, err = swarmtab.New(swarmtab.Options{BaseURL: server.Server.URL, Token: tokens.Agent, Session: a.hold.ID})
	if err == nil && spaceName != "" {
		_, err = a.Space(ctx, swarmtab.Args{"action": "use", "name": spaceName})
	}
	if err != nil {
		a.hold.Release()
		return nil, err
	}
	return a, nil
}

func typedGrants(urls []string, spaceName string) (given policy.Given, err error) {
	granted := map[string]bool{}
	for _, typed := range urls {
		url, err := crawl.NormalizeURL("url", typed)
		if err != nil {
			return given, err
		}
		origin, err := egress.Origin(url)
		if err != nil {
			return given, err
		}
		if !granted[origin] {
			granted[origin], given.Grants = true, append(given.Grants, policy.Grant{Gate: policy.AllowLocal, Target: origin})
		}
	}
	if spaceName != "" {
		spaceName, err = space.Normalize(spaceName)
		given.Grants = append(given.Grants, policy.Grant{Gate: policy.SavedLogin, Target: spaceName})
	}
	return given, err
}

// close frees the space before the command ends, so that the next command can use it.
func (a *agent) close() {
	_ = a.Close() // if the server has gone, there is nothing to free
	a.hold.Release()
}

// site runs an action and decodes its data into result.
func (a *agent) site(cmd *cobra.Command, action string, args swarmtab.Args, result any) (*swarmtab.Result, error) {
	reply, err := a.Site(cmd.Context(), action, args)
	if err != nil {
		return nil, err
	}
	return reply, reply.Decode(result)
}
