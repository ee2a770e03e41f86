package browsertest

import (
	"encoding/json"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// numbered gives the names of the controls whose numbers a screenshot has.
func (a *agent) numbered(options args) (list []string) {
	a.t.Helper()
	options["numbers"] = true
	var result struct{ Data struct{ Numbers []int } }
	require.NoError(a.t, json.Unmarshal(a.do("screenshot", options).StructuredContent, &result))
	nameOf := map[int]string{}
	for _, c := range a.do("read", nil).Controls {
		nameOf[c.Ref] = c.Name
	}
	for _, number := range result.Data.Numbers {
		list = append(list, nameOf[number])
	}
	return list
}

func TestScreenshotNumbersTheControlsThatCanBeSeen(t *testing.T) {
	const covered = `<div style="position:relative"><button>Covered</button><div style="position:absolute;inset:0;background:#888"></div></div>`
	a := newAgent(t)
	a.serve("/frame", `<button>Framed</button><p style="margin-top:900px"><button>Far in the frame</button>`)
	a.open("/", `<!doctype html><button onclick="d.showModal()">Open</button>`+covered+`
		<div id=pane style="height:40px;overflow:auto"><button>Scrolled past</button><p style="margin:99px 0"><button id=mid>In the pane</button></p></div>
		<iframe src="`+a.CrossSiteURL+`/frame"></iframe><x-a><template shadowrootmode=open><button>Shadow</button></template></x-a>
		<label><input type=checkbox hidden>Styled</label><dialog id=d><button>Close</button></dialog>
		<div style="height:1500px"></div>`+covered+`<button>Low</button><script>pane.scrollTop = 110</script>`)
	a.ask(`document.body.append(Object.assign(document.createElement('button'), {textContent: 'Late', style: 'position:fixed;top:0;right:0'})),
		new MutationObserver(() => note('changed')).observe(document, {subtree: true, childList: true, attributes: true}), 0`)

	inView := []string{"Open", "In the pane", "Framed", "Shadow", "Styled", "Late"}
	assert.ElementsMatch(t, inView, a.numbered(args{}))
	assert.ElementsMatch(t, append(inView, "Low"), a.numbered(args{"full": true, "scale": 0.5}))
	assert.Equal(t, []string{"In the pane"}, a.numbered(args{"ref": "#pane", "format": "png", "scale": 2}))
	a.saw()
	a.click(0)
	assert.Equal(t, []string{"Close"}, a.numbered(args{}))
}

func TestNumberIsDrawnAtItsControl(t *testing.T) {
	a := visit(t, `<body style="height:3000px"><button style="position:absolute;left:300px;top:1200px;width:80px;height:40px"></button><script>scrollTo(0, 1000)</script>`)
	for _, c := range []struct {
		options args
		button  image.Rectangle
	}{{args{}, image.Rect(300, 200, 380, 240)}, {args{"full": true, "scale": 0.5}, image.Rect(150, 600, 190, 620)}} {
		c.options["format"] = "png"
		plain, _ := a.screenshot(c.options)
		c.options["numbers"] = true
		numbered, format := a.screenshot(c.options)
		require.Equal(t, "png", format)
		require.Equal(t, plain.Bounds(), numbered.Bounds())
		var changed image.Rectangle
		for y := range plain.Bounds().Dy() {
			for x := range plain.Bounds().Dx() {
				if colourAt(plain, x, y) != colourAt(numbered, x, y) {
					changed = changed.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		assert.True(t, c.button.In(changed) && changed.In(c.button.Inset(-20)), "%v changed, for a button at %v", changed, c.button)
	}
}
