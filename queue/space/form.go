package space

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/stale"
)

// Form is a space's config as it is shown for editing, with no secret in it.
type Form struct {
	Proxy      *Proxy            `json:"proxy"`
	Headers    []identity.Header `json:"headers"`
	Extensions []string          `json:"extensions"`
	Versions   stale.Versions    `json:"versions"`
}

// Edit changes the parts of a config that it has, and leaves the others.
type Edit struct {
	// Proxy is null for none, or those members of a Proxy that change.
	Proxy      json.RawMessage   `json:"proxy"`
	Headers    []identity.Header `json:"headers"`
	Extensions []string          `json:"extensions"`
	IfVersions stale.Versions    `json:"if_versions"`
}

// Form returns a space's config for editing.
func (s *Store) Form(ctx context.Context, name string) (Form, error) {
	config, err := s.Config(ctx, name)
	return s.form(name, config), err
}

func (s *Store) form(name string, config Config) Form {
	form := Form{
		Headers:    append([]identity.Header{}, config.Public().Headers...),
		Extensions: append([]string{}, config.Extensions...),
		Versions:   stale.VersionsOf(s.key, label(name, "config"), map[string]any{"proxy": config.Proxy, "headers": config.Headers, "extensions": config.Extensions}),
	}
	if config.Proxy != "" {
		proxy := proxyOf(config.Proxy)
		proxy.HasPassword, proxy.Password = proxy.Password != "", ""
		form.Proxy = &proxy
	}
	return form
}

// Edit applies an edit, unless a part that it lists in IfVersions has changed.
func (s *Store) Edit(ctx context.Context, name string, edit Edit) (Form, error) {
	config, err := s.reconfigure(ctx, name, func(stored Config, damage error) (Config, error) {
		if damage != nil {
			return stored, damage
		}
		if err := s.form(name, stored).Versions.Check(edit.IfVersions); err != nil {
			return stored, err
		}
		return edit.applyTo(stored)
	})
	return s.form(name, config), err
}

func (e Edit) applyTo(config Config) (_ Config, err error) {
	// An empty list becomes nil, as it is when it is read back, so that both have one version.
	if e.Headers != nil {
		config.Headers = append([]identity.Header(nil), withValuesOf(config.Headers, e.Headers)...)
	}
	if e.Extensions != nil {
		config.Extensions = append([]string(nil), e.Extensions...)
	}
	if e.Proxy != nil {
		config.Proxy, err = editProxy(config.Proxy, e.Proxy)
	}
	return config, err
}

func editProxy(stored string, edit json.RawMessage) (string, error) {
	proxy := new(proxyOf(stored))
	decoder := json.NewDecoder(bytes.NewReader(edit))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&proxy) != nil {
		return "", invalid("proxy: must be null, or an object with kind, host, user and password as text and port as a whole number")
	}
	if proxy == nil {
		return "", nil
	}
	proxy.Host = strings.TrimSpace(proxy.Host)
	if strings.HasPrefix(proxy.Host, "[") && strings.HasSuffix(proxy.Host, "]") {
		proxy.Host = proxy.Host[1 : len(proxy.Host)-1]
	}
	return proxy.address(), proxy.check()
}
