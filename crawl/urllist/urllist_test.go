package urllist

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/swarmtab/swarmtab/crawl/scope"
)

// expand lets a case write @ for the start of a URL.
func expand(text string) string { return strings.ReplaceAll(text, "@/", "https://shop.example/") }

func TestListsAsTheyAreSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand("Name\tLink\r\nLämp\t@/a\r\nB\t@/b\r\n"))
	for name, c := range map[string]struct {
		file, want, note string
		Options
	}{
		"lines":                    {file: "\ufeff@/a\r\n\r\n  @/b \r\n@/a", want: "@/a @/b @/a"},
		"old Mac":                  {file: "@/a\r@/b\r", want: "@/a @/b"},
		"Unicode text":             {file: utf16, want: "@/a @/b", note: `column 2 ("Link")`},
		"Windows-1252":             {file: "n;url\nL\xe4mp;@/caf\xe9\n", want: "@/café", note: "Windows-1252"},
		"header alone":             {file: "URL\n\"@/a,b\"\n@/c,d\n", want: "@/a,b @/c,d", note: `line 1 ("URL")`},
		"commas in some":           {file: "@/a,b\n@/c\n@/d;e\n", want: "@/a,b @/c @/d;e", note: "as one URL"},
		"commas in queries":        {file: "@/?a=1,2\n@/?u=a,@/b\n", want: "@/?a=1,2 @/?u=a,@/b"},
		"commas in all, as text":   {file: "@/a,b\n@/c,d\n", want: "@/a,b @/c,d", Options: Options{Name: "l.txt"}},
		"commas in all, as table":  {file: "@/a,b\n@/c,d\n", want: "@/a @/c", Options: Options{Name: "l.CSV"}},
		"no header":                {file: "@/a,Desk lamp\n@/b,Rug\n@/c\n", want: "@/a @/b @/c"},
		"a remark on one line":     {file: "@/a,b\n@/c, see this\n@/d\n@/e\n", want: "@/a,b @/c @/d @/e"},
		"quoted":                   {file: "name,url,price\n\"A, \"\"big\"\"\nlamp\",\"@/a,b\",1.50\nB,@/c\n", want: "@/a,b @/c"},
		"semicolons":               {file: "url;price\n@/a,b;1,5\n@/c;2,5\n", want: "@/a,b @/c"},
		"semicolons in URLs":       {file: "url,name\n@/a;s=1,A\n@/b;s=2,B\n", want: "@/a;s=1 @/b;s=2"},
		"named separator":          {file: "sep=|\nA|@/a\n", want: "@/a"},
		"empty cells and rows":     {file: "@/a,,\n,,\n@/b,,\n,,\n", want: "@/a @/b"},
		"empty first column":       {file: ";url\n;@/a\n", want: "@/a"},
		"title":                    {file: "Our list, 2026\n\nid,url,note\n1,@/a,x\n2,,y\n", want: "@/a", note: "nothing in that column: line 5"},
		"first row lacks its URL":  {file: "id,url,note\n1,,y\n2,@/a,x\n", want: "@/a", note: "nothing in that column: line 2"},
		"comments":                 {file: "# mine, old\n@/a\n#@/b\n", want: "@/a", note: "comment: line 1, 3"},
		"numbered rows":            {file: "#,url\n#1,@/a\n", want: "@/a"},
		"joined files":             {file: "url,n\n@/a,1\n\ufeffurl,n\n@/b,2\n", want: "@/a @/b"},
		"bare hosts":               {file: "wiki.corp\nexample.com/a\n127.0.0.1:81\n", want: "wiki.corp example.com/a 127.0.0.1:81"},
		"bare among lookalikes":    {file: "a.jpg,12.50,jo@a.com,a.com\nb.png,1.2,al@b.org,www.b.org\n", want: "a.com www.b.org"},
		"a name like a host":       {file: "shop,page\nLamps.com,@/a\n", want: "@/a"},
		"ragged":                   {file: "url,name\n@/a\n@/b,B,more\n", want: "@/a @/b", note: "more cells than the header: line 3"},
		"headed url, among others": {file: "image,URL\n@/a.jpg,@/a\n", want: "@/a", note: `column 2 ("URL")`},
		"chosen by header":         {file: "page,image\n@/a,@/a.jpg\n", want: "@/a.jpg", Options: Options{Column: "Image"}},
		"chosen by number":         {file: "@/a,x\n@/b,y\n", want: "@/a @/b", Options: Options{Column: "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			list, err := Read([]byte(expand(c.file)), c.Options)
			require.NoError(t, err)
			require.Equal(t, strings.Fields(expand(c.want)), list.URLs)
			require.Contains(t, strings.Join(list.Notes, "\n"), c.note)
		})
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for file, want := range map[string]string{
		"\n \n":                          "holds no URL",
		"url\n":                          "holds no URL",
		"name,price\nLamp,1.50\n":        `1 ("name"), 2 ("price")`,
		"page,image\n@/a,@/a.jpg\n":      `several columns hold URLs: 1 ("page"), 2 ("image")`,
		"url,URL\n@/a,@/b\n":             "several columns",
		"@/a,@/b\n":                      "several columns",
		"@/a,b\n@/c,d\n":                 "every line has a ','",
		"@/a\n\nnot one\n":               `line 3: "not one"`,
		"url\nnot one\n@/a\n":            `line 2: "not one"`,
		"htp://shop.example/\n@/a\n":     "line 1",
		"@/a\n12.50\n":                   `line 2: "12.50" is not a URL`,
		"@/a @/b\n":                      "line 1: holds several URLs",
		"n,url\nA,@/a,b\n":               "line 2: has more cells",
		"n,url\nA,\"@/a\nB,@/b\n":        "line 2 is not closed",
		"https://jo:secret@a.example\n":  "line 1: must not hold a user name",
		"PK\x03\x04":                     ".xlsx",
		"h\x00t\x00":                     "UTF-16",
		strings.Repeat(",", 1<<20) + "x": "line 1 is longer",
	} {
		_, err := Read([]byte(expand(file)), Options{})
		require.ErrorContains(t, err, want, "%.60q", file)
		require.NotContains(t, err.Error(), "secret")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(expand("sep=;\nn;url\n\"a\nb\";@/a,b\n#c\n"), "")
	f.Add(expand("@/a,b\nexample.com|x\n"), "1")
	f.Fuzz(func(t *testing.T, file, column string) {
		list, err := Read([]byte(file), Options{Column: column})
		require.Equal(t, err == nil, len(list.URLs) > 0)
		for _, url := range list.URLs {
			_, err := scope.Parse(url)
			require.NoError(t, err)
		}
	})
}
