package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/url"
	"syscall"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Error is a failed request. Its message is the same each time that the same
// thing goes wrong, with no port numbers or timings, since it ends up in rows.
type Error struct {
	// Cause carries the code.
	Cause error
	// Connection is true when the fault may lie with the network or the whole site.
	Connection bool
	// ClosedUntil is set when the site has asked for a pause that is too long to wait for.
	ClosedUntil time.Time
}

func (e *Error) Error() string { return e.Cause.Error() }

func (e *Error) Unwrap() error { return e.Cause }

// Unreachable reports whether err may be a fault of the network or the whole site.
func Unreachable(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Connection
}

// ClosedUntil returns the end of the long pause that err tells of, or zero.
func ClosedUntil(err error) time.Time {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.ClosedUntil
	}
	return time.Time{}
}

func tooLarge(maxBytes int64) *Error {
	return &Error{Cause: errcode.Errorf(errcode.TooLarge,
		"the body is larger than %.4g MiB; the owner can raise max_body_mib", float64(maxBytes)/(1<<20))}
}

// explain turns a transport's error into one for people. answered says that headers had arrived.
func (c *Client) explain(err error, answered bool) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if denied, ok := errors.AsType[*egress.DeniedError](err); ok {
		return denied
	}
	if failed, ok := errors.AsType[*egress.ProxyError](err); ok {
		return &Error{Cause: failed, Connection: true}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		message := "the site did not answer in time"
		if answered {
			message = "the body did not end in time"
		} else if c.identity.Proxy != "" {
			message = "the site or the space's proxy did not answer in time"
		}
		return &Error{Cause: errcode.New(errcode.Timeout, message+"; the owner can raise page_seconds"), Connection: true}
	}
	if cause := connectionFault(err); cause != "" {
		return &Error{Cause: errcode.New(errcode.Network, cause), Connection: true}
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Error{Cause: errcode.New(errcode.Network, "the site's certificate is not trusted: "+invalid.Err.Error())}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if answered {
		return &Error{Cause: errcode.Errorf(errcode.Network, "the body could not be read: %.200s", err)}
	}
	return &Error{Cause: errcode.Errorf(errcode.Network, "the request failed: %.200s", err), Connection: true}
}

func connectionFault(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "the name " + lookup.Name + " could not be resolved"
	}
	op, isOp := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused"
	case isOp && op.Op == "dial":
		return "the site could not be reached"
	case isOp && op.Op != "remote error", errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection was closed before the reply was complete"
	}
	return ""
}
