package tool

import (
	"context"
	"errors"
	"fmt"
)

// Codes that this layer raises itself. Lower layers bring theirs through an
// ErrorCode method on their errors.
const (
	InvalidArguments    = "invalid_arguments"
	NotFound            = "not_found"
	Denied              = "denied"
	Timeout             = "timeout"
	TooLarge            = "too_large"
	CursorExpired       = "cursor_expired"
	SamplingUnavailable = "sampling_unavailable"
	Internal            = "internal"
)

// Error is a failure as an agent sees it: a code, and a message that says what
// to do next.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// ErrorCode is the machine-readable kind of the failure.
func (e *Error) ErrorCode() string { return e.Code }

// Errorf makes an Error.
func Errorf(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// Invalid refuses the named argument.
func Invalid(arg, format string, args ...any) error {
	return Errorf(InvalidArguments, "%s: %s", arg, fmt.Sprintf(format, args...))
}

type coded interface {
	error
	ErrorCode() string
}

// Describe turns any error into a code and a message.
func Describe(err error) *Error {
	if known, ok := errors.AsType[coded](err); ok {
		return &Error{known.ErrorCode(), err.Error()}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Timeout, "The call ran out of time, and its outcome is unknown. Check before you repeat it."}
	case errors.Is(err, context.Canceled):
		return &Error{Timeout, "The call was cancelled or its session ended, and its outcome is unknown."}
	}
	return &Error{Internal, fmt.Sprintf("Swarmtab could not finish the call: %v. Try again; if it persists, tell the owner.", err)}
}
