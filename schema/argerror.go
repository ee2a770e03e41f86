package schema

// ArgError reports an argument that cannot be used, and why.
type ArgError struct {
	Arg     string
	Problem string
}

func (e *ArgError) Error() string { return e.Arg + ": " + e.Problem }

// ErrorCode is the code that an agent sees.
func (e *ArgError) ErrorCode() string { return "invalid_arguments" }
