package firecrawl

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// statusOf is the HTTP status of a code. Any other is 500, and none is 502, on which the SDKs send a POST again.
var statusOf = map[errcode.Code]int{
	errcode.InvalidArguments: http.StatusBadRequest,
	errcode.NotConfigured:    http.StatusBadRequest,
	errcode.Denied:           http.StatusForbidden,
	errcode.ApprovalPending:  http.StatusForbidden,
	errcode.Timeout:          http.StatusRequestTimeout,
	errcode.SpaceBusy:        http.StatusConflict,
	errcode.TooMany:          http.StatusTooManyRequests,
	errcode.Retention:        http.StatusTooManyRequests,
}

// statusError has a status that its code does not tell.
type statusError struct {
	status int
	cause  error
}

func (e statusError) Error() string { return e.cause.Error() }
func (e statusError) Unwrap() error { return e.cause }

// Refuse ends a request with an error in Firecrawl's shape.
func Refuse(c *gin.Context, status int, code errcode.Code, message string) {
	wire.RefuseWith(c, status, gin.H{"success": false, "error": message, "code": code})
}

func fail(c *gin.Context, err error) {
	described := tool.Describe(err)
	status, known := statusOf[described.Code]
	if own, ok := errors.AsType[statusError](err); ok {
		status = own.status
	} else if !known {
		status = http.StatusInternalServerError
	}
	if full, ok := errors.AsType[*session.CapError](err); ok {
		c.Header("Retry-After", strconv.Itoa(max(1, int(math.Ceil(full.RetryAfter.Seconds())))))
	}
	Refuse(c, status, described.Code, described.Message)
}

func invalid(option, format string, args ...any) error {
	return errcode.Errorf(errcode.InvalidArguments, "%s: %s", option, fmt.Sprintf(format, args...))
}

// optionOf has Firecrawl's names for the engine's arguments.
var optionOf = map[string]string{
	"selector": "includeTags", "exclude_selector": "excludeTags", "max_age": "maxAge", "attributes": "formats.attributes.selectors",
	"include": "includePaths", "exclude": "excludePaths", "delay_ms": "delay, in milliseconds",
}

// inTheirWords renames the argument that the engine refused.
func inTheirWords(err error) error {
	refused, ok := errors.AsType[*schema.ArgError](err)
	if !ok {
		return err
	}
	end := strings.IndexAny(refused.Arg+".", "[.")
	if option, known := optionOf[refused.Arg[:end]]; known {
		return invalid(option+refused.Arg[end:], "%s", refused.Problem)
	}
	return err
}
