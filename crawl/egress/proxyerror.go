package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	checkAddress = "the owner should check that it runs, and its type, host and port in the console under Spaces"
	checkLogin   = "the owner should enter its user name and password in the console under Spaces"
	checkRules   = "the owner should check that it allows this host and port"
	checkSite    = "check the site's address, and then the owner should check the proxy"
)

// ProxyError is a failure of the space's proxy. Its message holds no text of the proxy's URL or replies, and so no password.
type ProxyError struct {
	fault, remedy string
	// unusable is false when the proxy may still serve other sites.
	unusable bool
}

func (e *ProxyError) Error() string { return "the space's proxy " + e.fault + "; " + e.remedy }

// ErrorCode implements errcode.Coded.
func (*ProxyError) ErrorCode() errcode.Code { return errcode.Network }

// ProxyUnusable reports whether err says that the space's proxy will serve no site until it is put right.
func ProxyUnusable(err error) bool {
	failure, ok := errors.AsType[*ProxyError](err)
	return ok && failure.unusable
}

// unreachedProxy explains a failure to connect to the proxy.
func unreachedProxy(err error) *ProxyError {
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &ProxyError{"has a certificate that is not trusted (" + invalid.Err.Error() + ")",
			"the owner should check its host name, or add its authority to those that the server trusts", true}
	}
	why := "no connection could be made"
	switch {
	case errors.As(err, new(*net.DNSError)):
		why = "its name could not be resolved"
	case errors.Is(err, syscall.ECONNREFUSED):
		why = "the connection was refused"
	case errors.As(err, new(tls.RecordHeaderError)):
		why = "it does not answer in TLS, as an https proxy must"
	case isTimeout(err):
		why = "it did not answer in time"
	}
	return &ProxyError{"could not be reached (" + why + ")", checkAddress, true}
}

// refusal explains the status that an HTTP proxy gave in place of serving a request.
func (u upstream) refusal(status int) *ProxyError {
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
	switch {
	case status == http.StatusProxyAuthRequired, status == http.StatusUnauthorized:
		return u.refusedLogin(answer)
	case status >= http.StatusInternalServerError:
		return &ProxyError{"could not connect to the site (" + answer + ")", checkSite, false}
	}
	return &ProxyError{"refused to connect to the site (" + answer + ")", checkRules, false}
}

func (u upstream) refusedLogin(answer string) *ProxyError {
	if u.User == nil {
		return &ProxyError{"asks for a user name and password (" + answer + ")", checkLogin, true}
	}
	return &ProxyError{"refused its user name and password (" + answer + ")", checkLogin, true}
}

// unforwarded explains why a plain http request got no reply from the proxy, which owes one even if the site gives none.
func (u upstream) unforwarded(err error) error {
	if known, ok := errors.AsType[*ProxyError](err); ok {
		return known
	}
	if isTimeout(err) {
		return err // the caller gave up
	}
	return &ProxyError{"gave no valid reply", checkAddress, false}
}

// brokenHandshake explains why a proxy that took the connection opened no tunnel. The SOCKS client's errors have no
// types, so they are told by their text.
func (u upstream) brokenHandshake(err error) *ProxyError {
	_, reply, replied := strings.Cut(err.Error(), "unknown error ")
	switch {
	case isTimeout(err):
		return &ProxyError{"did not connect to the site in time", checkSite, false}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return &ProxyError{"closed the connection without an answer", checkAddress, false}
	case !u.isSOCKS():
	case strings.Contains(err.Error(), "authentication"), strings.Contains(err.Error(), "username/password"):
		return u.refusedLogin("SOCKS5")
	case strings.Contains(reply, "not allowed"):
		return &ProxyError{"refused to connect to the site (" + reply + ")", checkRules, false}
	case replied:
		return &ProxyError{"could not connect to the site (" + reply + ")", checkSite, false}
	}
	return &ProxyError{"does not answer as a proxy of type " + u.Scheme, checkAddress, true}
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout() || errors.Is(err, context.Canceled)
}
