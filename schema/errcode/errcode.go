// Package errcode declares every error code that an agent can see, and the
// error that carries one. It lies under schema so that every layer can import it.
package errcode

import (
	"context"
	"errors"
	"fmt"
)

// Code is the kind of a failure, for programs to act on. A released code keeps
// its spelling and its meaning.
type Code string

// Codes of any call.
const (
	InvalidArguments    Code = "invalid_arguments"
	NotFound            Code = "not_found"
	Denied              Code = "denied"
	ApprovalPending     Code = "approval_pending"
	Timeout             Code = "timeout"
	Network             Code = "network"
	TooLarge            Code = "too_large"
	Retention           Code = "retention"
	CursorExpired       Code = "cursor_expired"
	SpaceBusy           Code = "space_busy"
	CheckpointInvalid   Code = "checkpoint_invalid"
	NotConfigured       Code = "not_configured"
	SamplingUnavailable Code = "sampling_unavailable"
	NoMatch             Code = "no_match"
	Internal            Code = "internal"
)

// Codes of a page that gave no content.
const (
	HTTPStatus Code = "http_status"
	Blocked    Code = "blocked"
	Unreadable Code = "unreadable"
)

// Codes of the browser tools.
const (
	Ambiguous     Code = "ambiguous"
	StaleRef      Code = "stale_ref"
	NotActionable Code = "not_actionable"
	DialogOpen    Code = "dialog_open"
	HumanControl  Code = "human_control"
)

// Codes of a request that reached no tool.
const (
	Unauthorized Code = "unauthorized"
	TooMany      Code = "too_many"
	Unavailable  Code = "unavailable"
)

// Coded is an error that was worded for an agent. A package declares a type of
// its own only when its callers need more from the error than its code.
type Coded interface {
	error
	ErrorCode() Code
}

// Error is a code, and a message that names the cause and says what to do next.
// Replies and stored rows hold it as JSON.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// ErrorCode implements Coded.
func (e *Error) ErrorCode() Code { return e.Code }

// New returns an *Error.
func New(code Code, message string) error { return &Error{Code: code, Message: message} }

// Errorf returns an *Error with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return New(code, fmt.Sprintf(format, args...))
}

// Of returns the code of the first Coded error in err's chain, or "" if there is none.
func Of(err error) Code {
	if coded, ok := errors.AsType[Coded](err); ok {
		return coded.ErrorCode()
	}
	return ""
}

// Describe returns any error as an *Error. One with no code is a timeout or a fault of ours.
func Describe(err error) *Error {
	code := Of(err)
	switch {
	case code != "":
	case errors.Is(err, context.DeadlineExceeded):
		code = Timeout
	default:
		code = Internal
	}
	return &Error{Code: code, Message: err.Error()}
}
