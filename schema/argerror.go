package schema

import "github.com/swarmtab/swarmtab/schema/errcode"

// ArgError reports an argument that cannot be used, and why.
type ArgError struct {
	Arg     string
	Problem string
}

func (e *ArgError) Error() string { return e.Arg + ": " + e.Problem }

// ErrorCode implements errcode.Coded.
func (e *ArgError) ErrorCode() errcode.Code { return errcode.InvalidArguments }
