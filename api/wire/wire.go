// Package wire reads request bodies and writes replies in the one way that
// every HTTP route shares.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// bodyTimeout frees a connection whose client never finishes its body.
	bodyTimeout = time.Minute
	// At most drainBytes of a refused request's body are read and discarded, for at most drainTimeout.
	drainBytes, drainTimeout = 64 << 20, 10 * time.Second
)

// Reply answers with value as JSON.
func Reply(c *gin.Context, status int, value any) {
	body, err := tool.JSON(value)
	if err != nil {
		Fail(c, err)
		return
	}
	c.Header("Content-Length", strconv.Itoa(len(body)+1)) // lets a client finish reading a refusal while Refuse drains
	c.Data(status, "application/json; charset=utf-8", append(body, '\n'))
}

// Answer replies with value, or with err if there is one.
func Answer(c *gin.Context, value any, err error) {
	if err != nil {
		Fail(c, err)
		return
	}
	Reply(c, http.StatusOK, value)
}

// Refuse ends the request with an HTTP error.
func Refuse(c *gin.Context, status int, code errcode.Code, message string) {
	RefuseWith(c, status, map[string]errcode.Error{"error": {Code: code, Message: message}})
}

// RefuseWith ends the request with an error's body, and then drains the request's. Many clients read nothing until they
// have sent it all, and would otherwise see only a broken pipe.
func RefuseWith(c *gin.Context, status int, body any) {
	connection := http.NewResponseController(c.Writer)
	_ = connection.EnableFullDuplex()
	Reply(c, status, body)
	c.Abort()
	_ = connection.Flush()
	_ = connection.SetReadDeadline(time.Now().Add(drainTimeout))
	_, _ = io.CopyN(io.Discard, c.Request.Body, drainBytes)
}

// Fail ends the request with the HTTP error that fits err.
func Fail(c *gin.Context, err error) {
	described := tool.Describe(err)
	status := http.StatusConflict
	switch described.Code {
	case errcode.InvalidArguments:
		status = http.StatusBadRequest
	case errcode.Denied:
		status = http.StatusForbidden
	case errcode.NotFound:
		status = http.StatusNotFound
	case errcode.TooLarge:
		status = http.StatusRequestEntityTooLarge
	case errcode.Internal:
		status = http.StatusInternalServerError
	}
	if full, ok := errors.AsType[*session.CapError](err); ok {
		status = http.StatusTooManyRequests
		c.Header("Retry-After", strconv.Itoa(max(1, int(math.Ceil(full.RetryAfter.Seconds())))))
	}
	Refuse(c, status, described.Code, described.Message)
}

// Body reads a request's body within the limit, less any byte-order mark.
func Body(c *gin.Context) ([]byte, error) {
	tooLarge := errcode.Errorf(errcode.TooLarge, "The request is larger than the limit of 4 MiB.")
	if c.Request.ContentLength > tool.MaxMessageBytes {
		return nil, tooLarge
	}
	connection := http.NewResponseController(c.Writer)
	_ = connection.SetReadDeadline(time.Now().Add(bodyTimeout))
	body, err := io.ReadAll(io.LimitReader(c.Request.Body, tool.MaxMessageBytes+1))
	if err != nil {
		return nil, errcode.Errorf(errcode.InvalidArguments, "The request's body could not be read: %v.", err)
	}
	_ = connection.SetReadDeadline(time.Time{})
	if len(body) > tool.MaxMessageBytes {
		return nil, tooLarge
	}
	return bytes.TrimPrefix(body, []byte("\ufeff")), nil
}

// Object reads a body that is a JSON object, whatever its Content-Type says.
// No body at all is an empty object.
func Object(c *gin.Context) (json.RawMessage, error) {
	body, err := Body(c)
	if err != nil {
		return nil, err
	}
	if body = bytes.TrimSpace(body); len(body) == 0 {
		return json.RawMessage("{}"), nil
	}
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return nil, badJSON(err)
	}
	if body[0] != '{' {
		return nil, badJSON(errors.New("it is another kind of value"))
	}
	return body, nil
}

// Decode reads a JSON body into target, refusing fields that target lacks. On
// failure it answers the request and returns false.
func Decode(c *gin.Context, target any) bool {
	body, err := Object(c)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields()
		if err = decoder.Decode(target); err != nil {
			err = errcode.Errorf(errcode.InvalidArguments, "The body does not fit this route: %v.", err)
		}
	}
	if err != nil {
		Fail(c, err)
	}
	return err == nil
}

func badJSON(cause error) error {
	return &errcode.Error{Code: errcode.InvalidArguments, Message: fmt.Sprintf("The body must be a JSON object: %v.", cause)}
}
