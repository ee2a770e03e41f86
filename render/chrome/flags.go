package chrome

import (
	"cmp"
	"os"
	"strings"
)

// deadEnd is a name that never resolves, with a port that Chromium refuses to request.
const deadEnd = "no-network.invalid:1"

// ProxyLoopback is the bypass list that sends loopback through a proxy too.
const ProxyLoopback = "<-loopback>"

// ProxyDomain has the only names that the browser resolves, all to 127.0.0.1.
const ProxyDomain = "proxy.invalid"

func (o Options) flags(profile string) []string {
	flags := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profile,
		"--no-startup-window",
		"--no-first-run",
		"--no-default-browser-check",
		"--password-store=basic",
		"--use-mock-keychain",

		// Chromium looks up no name and sends no UDP, so proxies are its only way out.
		"--proxy-server=" + cmp.Or(o.Proxy, deadEnd),
		"--proxy-bypass-list=" + ProxyLoopback,
		"--host-resolver-rules=MAP *." + ProxyDomain + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--disable-quic",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",

		"--disable-background-networking",
		"--disable-breakpad",
		"--disable-client-side-phishing-detection",
		"--disable-component-extensions-with-background-pages",
		"--disable-component-update",
		"--disable-default-apps",
		"--disable-domain-reliability",
		"--disable-field-trial-config",
		"--disable-sync",
		"--metrics-recording-only",
		// These services of the full browser have no switch to turn them off.
		"--component-updater=url-source=https://" + deadEnd,
		"--gaia-url=https://" + deadEnd,
		"--gcm-checkin-url=https://" + deadEnd,

		// Every tab runs at full speed, whether or not anybody sees it.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-hang-monitor",
		"--disable-popup-blocking",
		"--disable-prompt-on-repost",

		"--site-per-process", // the headless shell's default is no site isolation
		"--disable-dev-shm-usage",
		"--force-color-profile=srgb",
		"--enable-features=NetworkServiceInProcess2",
		"--disable-features=" + strings.Join(disabledFeatures(), ","),
	}
	if o.ProxyPin != "" {
		flags = append(flags, "--ignore-certificate-errors-spki-list="+o.ProxyPin)
	}
	if !o.Headed {
		flags = append(flags, "--headless", "--hide-scrollbars", "--mute-audio")
	}
	if len(o.Extensions) == 0 {
		flags = append(flags, "--disable-extensions")
	} else {
		flags = append(flags, "--enable-unsafe-extension-debugging")
	}
	// Chromium refuses to start as root with its sandbox on.
	if o.NoSandbox || os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

func disabledFeatures() []string {
	return []string{
		// These cost a new frame, a process or a hidden page for each navigation or window.
		"RenderDocument", "BackForwardCache", "SpareRendererForSitePerProcess", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
		// These make requests that no page asked for.
		"AutofillServerCommunication", "HttpsUpgrades", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate",
		// A prerendered page replaces its tab's target, and input is dropped while paint is held.
		"Prerender2", "PaintHolding",
		// A srcdoc frame in a process of its own loads before anything can watch it.
		"IsolateSandboxedIframes",
	}
}
