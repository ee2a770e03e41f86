package console

import (
	"embed"
	"net/http"
	"path"

	"github.com/gin-gonic/gin"
)

// contentPolicy lets the pages load only their own files, and lets no script turn text into markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed web
var web embed.FS

// mountPages serves files that hold no secret. The token reaches them in the link's fragment.
func mountPages(public gin.IRouter) {
	read := []string{http.MethodGet, http.MethodHead}
	public.Match(read, "/console", func(c *gin.Context) {
		c.Header("Location", "console/") // relative, for a proxy that serves Swarmtab under a path
		c.Status(http.StatusFound)
	})
	public.Match(read, "/console/*file", func(c *gin.Context) {
		c.Header("Content-Security-Policy", contentPolicy)
		c.Header("Referrer-Policy", "no-referrer")
		c.Header("Cross-Origin-Opener-Policy", "same-origin")
		http.ServeFileFS(c.Writer, c.Request, web, path.Join("web", c.Param("file")))
	})
}
