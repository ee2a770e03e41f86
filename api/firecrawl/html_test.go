package firecrawl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCleanHTML(t *testing.T) {
	for markup, want := range map[string]string{
		`<!DOCTYPE html><html><head><title>A</title><script>"</head>"</script></head><body><a href="b?x=1&amp;y=2">B</a><img src="/c.png"/></body></html>`: `<!DOCTYPE html><html><body><a href="https://host.test/dir/b?x=1&amp;y=2">B</a><img src="https://host.test/c.png"/></body></html>`,

		`<html><head><base target="_top"/><base href="/first/"/><base href="/second/"/></head><a href="b">B</a>`: `<html><a href="https://host.test/first/b">B</a>`,

		`<html><a href="mailto:a@host.test">A</a><a href="%zz">B</a><use href="#icon"></use>`:        `<html><a href="mailto:a@host.test">A</a><a href="%zz">B</a><use href="#icon"></use>`,
		`<td>1 &lt;script&gt;<script>a<b</script><style>p{}</style><!-- c --><a href="b">B</a></td>`: `<td>1 &lt;script&gt;<a href="b">B</a></td>`,
		`<p>Kept</p><noscript><img src="pixel"/></noscript><my-tag>Too</my-tag><script>cut sho`:      `<p>Kept</p><my-tag>Too</my-tag>`,
	} {
		assert.Equal(t, want, cleanHTML(markup, "https://host.test/dir/page"))
	}
}

func FuzzCleanHTML(f *testing.F) {
	f.Add(`<html><head><base href="/a/"></head><script>x</script><a href="b">`, "https://host.test/")
	f.Fuzz(func(_ *testing.T, markup, pageURL string) { cleanHTML(markup, pageURL) })
}
