package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/api"
	"github.com/swarmtab/swarmtab/deploy/datadir"
)

const defaultListen = "127.0.0.1:7464"

// addressFlags say where the server listens, and under which names.
type addressFlags struct {
	listen     string
	publicURL  string
	allowHosts []string
}

func (f *addressFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.listen, "listen", defaultListen, "`address` to listen on; port 0, or the default being taken, chooses a free port")
	flags.StringVar(&f.publicURL, "public-url", "", "the server's `URL` behind a reverse proxy")
	flags.StringSliceVar(&f.allowHosts, "allow-host", nil, "another host `name` by which clients reach the server (repeatable)")
}

// address is a server's listener, with the host names and ports that reach it.
type address struct {
	datadir.Server
	listener net.Listener
	hosts    api.Hosts
	// ownPorts lead to this server, so no agent may reach them.
	ownPorts []int
}

func (f *addressFlags) bind() (a address, err error) {
	for _, name := range f.allowHosts {
		if name = strings.TrimSpace(name); name == "" || strings.ContainsAny(name, "/* ") {
			return a, fmt.Errorf("--allow-host: %q is not a host name, such as swarmtab.example.com", name)
		}
		a.hosts.Proxied = append(a.hosts.Proxied, name)
	}
	if f.publicURL != "" {
		public, err := url.Parse(strings.TrimRight(f.publicURL, "/"))
		if err != nil || public.Hostname() == "" || public.Scheme != "http" && public.Scheme != "https" {
			return a, fmt.Errorf("--public-url: %q is not an http or https URL, such as https://swarmtab.example.com", f.publicURL)
		}
		if public.String() != public.Scheme+"://"+public.Host {
			return a, fmt.Errorf("--public-url: %q has more than a scheme, host and port; Swarmtab needs a name of its own, such as https://swarmtab.example.com", public.Redacted())
		}
		a.PublicURL, a.hosts.Proxied = public.String(), append(a.hosts.Proxied, public.Host)
		port, _ := net.LookupPort("tcp", cmp.Or(public.Port(), public.Scheme))
		a.ownPorts = append(a.ownPorts, port)
	}

	a.listener, err = net.Listen("tcp", f.listen)
	if errors.Is(err, syscall.EADDRINUSE) && f.listen == defaultListen {
		a.listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return a, fmt.Errorf("--listen: %w", err)
	}
	bound := a.listener.Addr().(*net.TCPAddr)
	a.ownPorts = append(a.ownPorts, bound.Port)
	a.hosts.Listen, _, _ = net.SplitHostPort(f.listen)
	if bound.IP.IsUnspecified() {
		a.hosts.Listen = "127.0.0.1"
	}
	a.URL = "http://" + net.JoinHostPort(a.hosts.Listen, strconv.Itoa(bound.Port))
	return a, nil
}
