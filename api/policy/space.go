package policy

import (
	"context"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/queue/space"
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

// RevokeMissingSpaces ends the standing saved_login grants of spaces that do not exist, and returns their names.
// Earlier releases kept a space's grant when they deleted it.
func (p *Policy) RevokeMissingSpaces(ctx context.Context, spaces *space.Store) (revoked []string, err error) {
	existing, err := spaces.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range p.settings.Get().StandingGrants[string(SavedLogin)] {
		if slices.ContainsFunc(existing, func(info space.Info) bool { return info.Name == name }) {
			continue
		}
		if err := p.RevokeSpace(ctx, name); err != nil {
			return revoked, err
		}
		revoked = append(revoked, name)
	}
	return revoked, nil
}
