package state

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func read(t testing.TB, page string) *State {
	doc, err := dom.ParseString(page, "")
	require.NoError(t, err)
	return Read(doc.Root)
}

// spelt returns the documents of a page as "name JSON", one a line.
func spelt(t testing.TB, page string) string {
	var lines []string
	for _, d := range read(t, page).Documents(24) {
		assert.True(t, json.Valid([]byte(d.JSON)), d.JSON)
		lines = append(lines, d.Name+" "+d.JSON)
	}
	return strings.Join(lines, "\n")
}

func script(source string) string { return "<script>" + source + "</script>" }

func pushes(chunks ...string) (page string) {
	for _, chunk := range chunks {
		text, _ := json.Marshal(chunk)
		page += script("self.__next_f.push([1," + string(text) + "])")
	}
	return page
}

func TestProgramsAreReadAsData(t *testing.T) {
	for source, want := range map[string]string{
		`window.s = {"a":[1,null]}; go({"b":2})`:                                          "window.s {\"a\":[1,null]}\n {\"b\":2}",
		`s={a:'x',b:!0,c:void 0,d:undefined,e:-.5,f:0x10,"g h":1e3,i:f(),j:12n}`:          `s {"a":"x","b":true,"c":null,"d":null,"e":-0.5,"f":16,"g h":1e3,"i":null,"j":12}`,
		`s={a:'\x41\u00e9\ud83d\ude00\u{1F600}\'\101'}`:                                   `s {"a":"Aé😀😀'A"}`,
		`s=JSON.parse("{\"a\":\"b\\\"\"}")`:                                               `s {"a":"b\""}`,
		`s=JSON.parse('{"a":"it\'s"}')`:                                                   `s {"a":"it's"}`,
		"const s=JSON.parse(`{\"a\":1}`)":                                                 `s {"a":1}`,
		"s=JSON.parse(`{\"a\":${n}}`)":                                                    ``,
		`var raw='{"a":'+'1}';s=JSON.parse(raw)`:                                          `s {"a":1}`,
		`s=JSON.parse(decodeURIComponent("%7B%22a%22%3A%22%C3%A9+%22%7D"))`:               `s {"a":"é+"}`,
		`s=JSON.parse(decodeURIComponent(escape(window.atob("eyJhIjoiw6kifQ=="))))`:       `s {"a":"é"}`,
		`var p=0;if(sale)p=5;s={a:'x',p:p}`:                                               `s {"a":"x","p":null}`,
		`var p=1;p*=2;var q=1;q++;s={a:'x',p,q}`:                                          `s {"a":"x","p":null,"q":null}`,
		`s={a:'x',p:c?1:2,q:3*2};onclick=function(){s.a='y'}`:                             `s {"a":"x","p":null,"q":null}`,
		`$(function(){track('view',{a:'x'})})`:                                            `track view {"a":"x"}`,
		`s={a:'x'; t={"b":1}`:                                                             `t {"b":1}`,
		`window.__NUXT__=(function(a,b,c){b.x=a;c[0]=b;return {l:c,b}}("n",{},Array(1)))`: `window.__NUXT__ {"l":[{"x":"n"}],"b":{"x":"n"}}`,
		`__NUXT__=(function(){let a={},m=new Map;a.self=a;m.set("k",1).set("l",2);return {a,m,s:new Set([1]),d:new Date(86400000)}}())`:                   `__NUXT__ {"a":{"self":null},"m":{"k":1,"l":2},"s":[1],"d":"1970-01-02T00:00:00Z"}`,
		`{Promise.all([import("a")]).then(([kit,app])=>{kit.start(app,el,{data:[null,{r:__sveltekit_x.defer(1)}]})})};__sveltekit_x.resolve(1,()=>[[7]])`: "Promise.all [null]\nkit.start {\"data\":[null,{\"r\":[7]}]}",
	} {
		assert.Equal(t, want, spelt(t, script(source)), source)
	}
}

func TestEncodingsOfFrameworks(t *testing.T) {
	enqueue := func(text string) string {
		return script(fmt.Sprintf("window.__reactRouterContext.streamController.enqueue(%q);", text))
	}
	for name, c := range map[string][2]string{
		"a row in two pushes": {pushes(`1:I[7,[],"X"]`+"\n"+`:HL["/a.css","style"]`+"\n"+`0:["$","$L1",null,{"a":`, `"b"}]`+"\n"), `__next_f {"a":"b"}`},
		"text counts bytes":   {pushes("a:T6,$é\n", `é0:["$","$L1",null,{"t":"$a"}]`+"\n"), `__next_f {"t":"$é\né"}`},
		"dollar codes": {pushes(`0:["$","$L1",null,{"a":"$$5","b":"$undefined","c":"$D2026-01-02T00:00:00.000Z","d":"$Q2","e":"$@3"}]` + "\n" + `2:[["k",1]]` + "\n3:4\n"),
			`__next_f {"a":"$5","b":null,"c":"2026-01-02T00:00:00.000Z","d":{"k":1},"e":4}`},
		"a path through elements": {pushes(`0:["$","p",null,{"title":"t","children":[["$","$L1",null,{"l":[{"a":1}]}],["$","$L1",null,{"p":"$0:props:children:0:props:l:0"}]]}]` + "\n"),
			"__next_f {\"l\":[{\"a\":1}]}\n__next_f {\"p\":{\"a\":1}}"},
		"references in a ring": {pushes(`0:["$","$L9",null,{"a":"$1"}]` + "\n" + `1:"$2"` + "\n" + `2:"$1"` + "\n"), `__next_f {"a":null}`},
		"a binary push":        {script(`self.__next_f.push([3,"` + base64.StdEncoding.EncodeToString([]byte("2:o2,\xff\n0:[\"$\",\"$L1\",null,{\"a\":1}]\n")) + `"])`), `__next_f {"a":1}`},
		"devalue": {`<script type=application/json id=__NUXT_DATA__>[["Reactive",1],{"a":2,"b":-1,"c":4,"d":5,"e":6,"f":1,"g":7,"h":9},["Ref",3],"x",["Date","2026-01-02"],["Map",3,3],[3,-2],["EmptyRef",8],"0",["null","k",3]]</script>`,
			`#__NUXT_DATA__ {"a":"x","b":null,"c":"2026-01-02","d":{"x":"x"},"e":["x",null],"f":null,"g":0,"h":{"k":"x"}}`},
		"turbo-stream": {enqueue(`[{"_1":2,"_3":4,"_5":-5},"a",["D",0],"b",["P",4],"c"]`+"\n") + enqueue(`P4:[{"_1":7},9]`+"\n"),
			`streamController {"a":"1970-01-01T00:00:00Z","b":{"a":9},"c":null}`},
		"a fetched reply": {`<script type=application/json data-sveltekit-fetched data-url="/api/p?x=1">{"status":200,"body":"{\"a\":1}"}</script>`, `/api/p {"a":1}`},
		"Apollo":          {script(`c={"P:1":{"b":{"__ref":"B:1"}},"B:1":{"n":"x"}}`), `c {"P:1":{"b":{"n":"x"}},"B:1":{"n":"x"}}`},
		"Angular":         {`<script id=app-state type=application/json>{&q;a&q;:&q;b&a;c&q;}</script>`, `#app-state {"a":"b\u0026c"}`},
		"Inertia":         {`<div data-page="{&quot;props&quot;:{&quot;a&quot;:1}}"></div>`, `[data-page] {"props":{"a":1}}`},
		"Astro":           {`<astro-island props='{"p":[0,{"a":[0,1],"l":[1,[[0,"x"]]]}]}'></astro-island>`, `[props] {"p":{"a":1,"l":["x"]}}`},
	} {
		assert.Equal(t, c[1], spelt(t, c[0]), name)
	}
}

func TestStateThatExpandsOrNestsWithoutEndIsBounded(t *testing.T) {
	doubling, joined := "", "var a0='xx';"
	for i := range 80 {
		doubling += fmt.Sprintf("[%d,%[1]d,%[1]d,%[1]d],", i+1)
		joined += fmt.Sprintf("var a%d=a%d+a%[2]d;", i+1, i)
	}
	for _, page := range []string{
		`<script type=application/json id=__NUXT_DATA__>[` + doubling + `"x"]</script>`,
		script(joined + "__NUXT__={a:a80}"),
		script("__NUXT__=" + strings.Repeat("[", 100_000)),
		script("__NUXT__;var " + strings.Repeat("[", 2*maxBrackets)),
		script(strings.Repeat(`{"a":`, 100_000)),
	} {
		assert.Less(t, len(spelt(t, page)), growth*len(page)+spareBytes)
	}
}

func TestOnlyJSONWhoseMeaningIsClearIsMended(t *testing.T) {
	for source, want := range map[string]string{
		`/*<![CDATA[*/ {"a":[1,],} /*]]>*/`:                   `{"a":[1]}`,
		"//<![CDATA[\n{\"a\":\"b\"}\n//]]>":                   `{"a":"b"}`,
		`<!-- {"a":"it\'s, }"}; -->`:                          `{"a":"it's, }"}`,
		"{\"a\":\"one\ntwo\tthree\"}":                         `{"a":"one\ntwo three"}`,
		`{"a":"1"}{"b":2}, [{"c":3}];`:                        `{"a":"1"} {"b":2} [{"c":3}]`,
		`{"a":1}{"b":"cut`:                                    `{"a":1}`,
		`{"a":"12" pizza"}`:                                   `{"a":"12\" pizza"}`,
		`{"a":"2", 3" or 4"","b":"the "best", they say"}`:     `{"a":"2\", 3\" or 4\"","b":"the \"best\", they say"}`,
		`{"a":"2", width: 3" wide","b":""Lux": a lamp"}`:      `{"a":"2\", width: 3\" wide","b":"\"Lux\": a lamp"}`,
		"{\"a\":\"<a href=\"//h/\">x</a>\",\n\"b\":1}":        `{"a":"<a href=\"//h/\">x</a>","b":1}`,
		`{&quot;a&quot;:&#34;b &quot;c&quot; d&#34;}`:         `{"a":"b \"c\" d"}`,
		`{"a":"b &quot;c&quot;",}`:                            `{"a":"b &quot;c&quot;"}`,
		"{\"a\":\"http://h\", // one\n/* \"two\" */ \"b\":1}": `{"a":"http://h","b":1}`,
		`{'a':'it's "b"', c: True, “d”: “e”}`:                 `{"a":"it's \"b\"","c":true,"d":"e"}`,
		`{"a":"C:\dir \x26 \u12 \&"}`:                         `{"a":"C:\\dir \u0026 \\u12 &"}`,
		"{\"a\":\"b\"\n\"c\":,\"d\":007}":                     `{"a":"b","c":null,"d":"007"}`,
		`{"a":{"b":1}`:                                        `{"a":{"b":1}}`,
		`{"a":1}}`:                                            `{"a":1}`,
		`{"a":"cut sho`:                                       ``,
		`{"a":12`:                                             ``,
		`{"a":["b","c"`:                                       ``,
		`{"a":4,20}`:                                          ``,
		`{"a":"b, "c":"d"}`:                                   ``,
		`{"a":["b" "c"]}`:                                     ``,
		`{"a":["say "b", "c" now"]}`:                          ``,
		`{"a":"b" + c + "d"}`:                                 ``,
		`{"a":{"b":1}},"c":2}`:                                ``,
		strings.Repeat("[", 1000) + strings.Repeat("]", 999):  ``,
	} {
		assert.Equal(t, want, strings.Join(Mend(source), " "), source)
	}
}

func FuzzMend(f *testing.F) {
	f.Add(`<![CDATA[{"a":"b\\" c",'d':[1,“e”],}]]>`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, mended := range Mend(source) {
			assert.True(t, json.Valid([]byte(mended)))
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(`__NUXT__=(function(a,b){b.x=a;b[0]=new Map([[1,-2]]);return {a:JSON.parse('[1]'),b,c:"\u{41}"+a}}("n",{}))`)
	f.Add("a:T2,xy0:[\"$\",\"p\",null,{\"children\":[\"$a\",\"$Q0:props\"]}]\n")
	f.Add(`[{"_1":2,"a":3},"a",["P",2],["Map",1,0],[-7,3,1,2]]` + "\nP2:[[0]]\n")
	f.Fuzz(func(t *testing.T, source string) {
		r := &reader{promises: map[string]*Node{}}
		r.readProgram(source)
		r.Blobs = append(append(r.Blobs, scanJSON(source)...), Blob{flightName, readFlight(source)}, Blob{"", readTurboStream(source)}, Blob{"", readDevalue(parseJSON(source))})
		linkCaches(r.Blobs)
		for _, d := range r.Documents(8) {
			assert.True(t, json.Valid([]byte(d.JSON)), d.JSON)
		}
	})
}
