package tool

import (
	"context"
	"errors"
	"fmt"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Invalid refuses the named argument.
func Invalid(arg, format string, args ...any) error {
	return errcode.Errorf(errcode.InvalidArguments, "%s: %s", arg, fmt.Sprintf(format, args...))
}

// Describe turns any error into a code and a message.
func Describe(err error) *errcode.Error {
	code, message := errcode.Of(err), err.Error()
	switch {
	case code != "":
	case errors.Is(err, context.DeadlineExceeded):
		code, message = errcode.Timeout, "The call ran out of time, and its outcome is unknown. Check before you repeat it."
	case errors.Is(err, context.Canceled):
		code, message = errcode.Timeout, "The call was cancelled or its session ended, and its outcome is unknown."
	default:
		code, message = errcode.Internal, fmt.Sprintf("Swarmtab could not finish the call: %v. Try again; if it persists, tell the owner.", err)
	}
	return &errcode.Error{Code: code, Message: message}
}
