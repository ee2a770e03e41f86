package api

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/console"
	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/firecrawl"
	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/api/mcp"
	"github.com/swarmtab/swarmtab/api/metrics"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/rest"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/datadir"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const healthTimeout = 3 * time.Second

// Config holds the running components that a Server exposes over HTTP.
type Config struct {
	Dir datadir.Dir
	// URL is the address that the owner gives to agents.
	URL string
	// PublicURL is the server's address behind a reverse proxy, if the owner named one.
	PublicURL string
	Hosts     Hosts
	Version   string
	// Retire is called when another `serve` asks for the data folder; see local.Routes.
	Retire func(context.Context) bool

	Pool     *pgxpool.Pool
	Settings *settings.Store
	Spaces   *space.Store
	Guard    *egress.Guard
	Browsers *render.Pool
	Queue    *queue.Engine
	Log      *slog.Logger
}

// Server handles every route.
type Server struct {
	http.Handler
	Sessions  *session.Manager
	console   *console.Console
	firecrawl *firecrawl.Front
}

// New puts the routes together.
func New(config Config) (*Server, error) {
	tokens, err := token.Open(config.Dir.Tokens())
	if err != nil {
		return nil, err
	}
	folders, err := files.Open(string(config.Dir))
	if err != nil {
		return nil, err
	}
	gates := policy.New(config.Settings, config.Log)
	if revoked, err := gates.RevokeMissingSpaces(context.Background(), config.Spaces); err != nil {
		return nil, err
	} else if len(revoked) > 0 {
		config.Log.Warn("revoked the standing grants of spaces that do not exist", "spaces", revoked)
	}
	sessions := session.NewManager(session.Config{
		Settings: config.Settings, Spaces: config.Spaces, Policy: gates, Files: folders,
		Guard: config.Guard, Browsers: config.Browsers, Queue: config.Queue, Log: config.Log,
	})
	handlers := &catalog.Catalog{
		Version:  config.Version,
		Settings: config.Settings, Spaces: config.Spaces, Sessions: sessions, Files: folders, Guard: config.Guard, Queue: config.Queue,
	}
	figures := metrics.New(metrics.Sources{Sessions: sessions, Policy: gates, Queue: config.Queue, Browsers: config.Browsers})
	tools := tool.NewDispatcher(handlers.Tools(), config.Log, figures.RecordCall)

	router, area := newRouter(config.Hosts, tokens, config.Log)
	area.public.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", health(config.Pool))
	rest.Front{Tools: tools, Sessions: sessions, Download: catalog.Download, Version: config.Version}.Mount(area.agent)
	(&mcp.Front{Tools: tools, Sessions: sessions, ReadArtifact: handlers.ReadArtifact, Version: config.Version}).Mount(area.agent)
	local.Routes{Tools: tools, Sessions: sessions, Queue: config.Queue, ReadArtifact: handlers.ReadArtifact, Retire: config.Retire}.Mount(area.owner)
	area.owner.GET("/metrics", gin.WrapH(figures))
	owner := console.New(console.Config{
		Dir: config.Dir, URL: config.URL, Version: config.Version, Tokens: tokens, Settings: config.Settings, Policy: gates,
		Sessions: sessions, Spaces: config.Spaces, Files: folders, Guard: config.Guard, Queue: config.Queue,
	})
	owner.Mount(area.public, area.owner)
	front := firecrawl.New(firecrawl.Config{
		PublicURL: config.PublicURL, Tokens: tokens, Settings: config.Settings, Sessions: sessions,
		Guard: config.Guard, Queue: config.Queue, Log: config.Log,
	})
	return &Server{front.Before(router, newEngine(config.Hosts, config.Log, firecrawl.Refuse)), sessions, owner, front}, nil
}

// Close ends every session, and with them their calls and streams.
func (s *Server) Close() {
	s.console.Close()
	s.firecrawl.Close()
	s.Sessions.Close()
}

func health(pool *pgxpool.Pool) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx, cancel := context.WithTimeout(c.Request.Context(), healthTimeout)
		defer cancel()
		if pool.Ping(ctx) != nil {
			wire.Refuse(c, http.StatusServiceUnavailable, errcode.Unavailable, "The database does not answer.")
			return
		}
		wire.Reply(c, http.StatusOK, gin.H{"status": "ok"})
	}
}
