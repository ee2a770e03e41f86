package policy

import (
	"context"
	"strings"
)

// Browser names an agent's identity for the owner: its space, or its private browser if space is empty.
func Browser(space string) string {
	if space == "" {
		return "private browser"
	}
	return "space " + space
}

// CookieExport is the target of the Cookies gate for an export.
func CookieExport(space string) string { return "export from " + Browser(space) }

// CookieImport is the target of the Cookies gate for the import of a file.
func CookieImport(file, space string) string { return "import " + file + " into " + Browser(space) }

// RevokeSpace ends the grants that name a space, so that none applies to a later login of that name.
func (p *Policy) RevokeSpace(ctx context.Context, space string) error {
	cookies := []string{CookieExport(space)}
	for _, target := range p.settings.Get().StandingGrants[string(Cookies)] {
		if strings.HasSuffix(target, " into "+Browser(space)) {
			cookies = append(cookies, target)
		}
	}
	return p.settings.Revoke(ctx, map[string][]string{string(SavedLogin): {space}, string(Cookies): cookies})
}
