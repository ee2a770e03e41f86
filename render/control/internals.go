package control

import _ "embed"

// InternalsScript must run in each new document, for a Controller to learn the roles that custom elements give themselves.
//
//go:embed internals.js
var InternalsScript string
