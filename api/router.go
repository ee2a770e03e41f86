// Package api is Swarmtab's HTTP server. It decides who may reach which routes; its sub-packages serve them.
package api

import (
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// areas are the router's groups of routes, by the token that they require.
type areas struct{ public, agent, owner gin.IRouter }

// refuser ends a request with an error, in the shape that the route's clients read.
type refuser func(c *gin.Context, status int, code errcode.Code, message string)

// newEngine returns a router with the checks that every request passes.
func newEngine(hosts Hosts, log *slog.Logger, refuse refuser) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.HandleMethodNotAllowed = true
	router.RedirectTrailingSlash = false
	router.Use(gin.CustomRecoveryWithWriter(io.Discard, func(c *gin.Context, _ any) {
		log.Error("route panicked", "route", c.FullPath(), "stack", string(debug.Stack()))
		refuse(c, http.StatusInternalServerError, errcode.Internal, "Swarmtab failed on this request. The server's log has the details.")
	}))
	router.Use(func(c *gin.Context) {
		c.Header("X-Content-Type-Options", "nosniff")
		c.Header("Cache-Control", "no-store")
		// Health checks come from load balancers and containers, with any Host header.
		if c.Request.URL.Path == "/healthz" {
			return
		}
		if err := hosts.check(c.Request.Host, c.GetHeader("Origin")); err != nil {
			refuse(c, http.StatusForbidden, errcode.Denied, err.Error())
		}
	})
	router.NoMethod(func(c *gin.Context) {
		refuse(c, http.StatusMethodNotAllowed, errcode.InvalidArguments, "This route takes "+c.Writer.Header().Get("Allow")+".")
	})
	return router
}

func newRouter(hosts Hosts, tokens *token.Store, log *slog.Logger) (*gin.Engine, areas) {
	router := newEngine(hosts, log, wire.Refuse)
	router.NoRoute(func(c *gin.Context) {
		wire.Refuse(c, http.StatusNotFound, errcode.NotFound, "There is no such route. Tools are at POST /v1/<tool>, and GET /v1/tools lists them.")
	})
	return router, areas{
		public: router,
		agent:  router.Group("", requireToken(tokens, token.Agent, "swarmtab connect")),
		owner:  router.Group("", requireToken(tokens, token.Window, "swarmtab console --json")),
	}
}

func requireToken(tokens *token.Store, kind token.Kind, command string) gin.HandlerFunc {
	return func(c *gin.Context) {
		if !tokens.Matches(kind, token.Bearer(c.Request.Header)) {
			c.Header("WWW-Authenticate", "Bearer")
			wire.Refuse(c, http.StatusUnauthorized, errcode.Unauthorized, "Send the "+string(kind)+" token as `Authorization: Bearer <token>`. The owner gets it from `"+command+"`.")
		}
	}
}
