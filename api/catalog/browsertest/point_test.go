package browsertest

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/control"
)

func through(xy ...int) (points []args) {
	for i := 0; i < len(xy); i += 2 {
		points = append(points, args{"x": xy[i], "y": xy[i+1]})
	}
	return points
}

func (r reply) effects(t *testing.T) control.Effects {
	t.Helper()
	var structured struct{ Data control.Effects }
	require.NoError(t, json.Unmarshal(r.StructuredContent, &structured))
	return structured.Data
}

func TestAPointIsMeasuredFromItsRefOrTheViewport(t *testing.T) {
	a := newAgent(t)
	const tell = ` onclick="top.postMessage(event.offsetX + ',' + event.offsetY, '*')"`
	a.serve("/inner", `<div style="height:900px"></div><canvas tabindex=0 aria-label=Inner width=900 height=900 style="border:5px solid"`+tell+`></canvas>`)
	a.open("/", `<body style="margin:0"><script>onmessage = e => note(e.data)</script>
		<canvas id=tall width=300 height=3000 style="display:block;margin-left:20px"`+tell+`></canvas>
		<iframe src="`+a.CrossSiteURL+`/inner" style="border:9px solid;transform:scale(.5)"></iframe>`)
	assert.Equal(t, new(0), a.do("click", args{"x": 50, "y": 40}).Target.Ref)
	a.do("click", args{"ref": "#tall", "x": 7, "y": 2500})
	inner := a.ref("Inner")
	assert.Equal(t, &inner, a.do("click", args{"ref": inner, "x": 300, "y": 400}).Target.Ref)
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Equal(t, []any{"30,40", "7,2500", "595,795"}, a.ask("seen"))
	}, 10*time.Second, 20*time.Millisecond)
}

func TestAPointNamesWhatIsUnderIt(t *testing.T) {
	a := visit(t, `<style>body > * {position:absolute;left:0;width:200px;height:40px;margin:0}</style><body onclick="note(event.composedPath()[0].localName)">
		<div id=host style="top:0"></div><button id=buy style="top:50px">Buy</button><p id=veil style="top:50px;width:100px">Veil</p>
		<button disabled style="top:100px">Off</button>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<button><b>Deep</b></button>'</script>`)
	assert.Contains(t, a.do("click", args{"x": 20, "y": 10}).Said, `Clicked [0] button "Deep".`)
	assert.Equal(t, &control.Target{Role: "generic", Name: "Veil", Tag: "<p#veil>"}, a.do("click", args{"x": 20, "y": 60}).Target)
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": "#buy", "x": 20, "y": 10}), "#veil")
	assert.Equal(t, "Buy", a.do("click", args{"ref": "#buy", "x": 150, "y": 10}).Target.Name)
	assert.Contains(t, a.refused("not_actionable", "click", args{"x": 20, "y": 110}), "disabled")
	outside := a.do("click", args{"x": 600, "y": 600})
	assert.Equal(t, &control.Target{Role: "document", Name: a.ask("document.title").(string)}, outside.Target)
	assert.NotContains(t, outside.Said, "Before the pointer came")
	a.saw("b", "p", "button")
}

func TestPointerArgumentsThatMakeNoSenseAreRefused(t *testing.T) {
	a := visit(t, `<body onmousedown="note('press')"><button style="width:80px;height:30px">B</button>`)
	for want, arguments := range map[string]args{
		"ref: is required":    {},
		"y: is required":      {"ref": 0, "x": 1},
		"1280x800 viewport":   {"x": 5, "y": 800},
		"80x30 pixels":        {"ref": 0, "x": 90, "y": 5},
		"must be drag":        {"ref": 0, "path": through(1, 1, 2, 2)},
		"either to":           {"ref": 0, "action": "drag", "dx": 1, "path": through(1, 1)},
		"a second point":      {"action": "drag", "path": through(1, 1)},
		"the point (5000, 1)": {"action": "drag", "path": through(1, 1, 5000, 1)},
		"1 to 500":            {"action": "drag", "path": through(make([]int, 1002)...)},
		"0 to 10000":          {"ref": 0, "hold_ms": 10001},
		"does not go with":    {"ref": 0, "action": "double_click", "hold_ms": 5},
		"may go at most":      {"ref": 0, "action": "drag", "dx": 1e300},
	} {
		assert.Contains(t, a.refused("invalid_arguments", "click", arguments), want)
	}
	a.saw()
}

func TestADragKeepsToItsLine(t *testing.T) {
	a := visit(t, `<canvas id=c width=200 height=200></canvas><script>let line
		c.onmousedown = e => line = [e]
		c.onmousemove = e => line?.push(e)
		c.onmouseup = () => {
			const turns = line.filter((p, i) => !line[i - 1] || !line[i + 1] || line[i - 1].x != line[i + 1].x && line[i - 1].y != line[i + 1].y)
			note(turns.map(p => p.offsetX + ',' + p.offsetY).join(' '))
			line = null
		}</script>`)
	drawn := a.do("click", args{"ref": "#c", "action": "drag", "dx": 0, "dy": 60})
	assert.Nil(t, drawn.effects(t).Drag.Changed, "a drawing cannot be compared")
	assert.NotContains(t, drawn.Said, "nothing")
	a.do("click", args{"ref": "#c", "action": "drag", "x": 10, "y": 10, "dx": -2})
	a.do("click", args{"ref": "#c", "action": "drag", "path": through(20, 20, 120, 20, 120, 90)})
	a.do("click", args{"action": "drag", "x": 28, "y": 28, "path": through(28, 58)})
	a.saw("100,100 100,160", "10,10 8,10", "20,20 120,20 120,90", "20,20 20,50")
}

func TestTextIsSelectedByTripleClickAndByDrag(t *testing.T) {
	a := visit(t, `<p>Before.</p><p id=p>Take all <span style="opacity:0">unseen</span> of this.</p><p>After.</p><input type=password value=hunter22>`)
	assert.Equal(t, "Take all of this.", a.do("click", args{"ref": "#p", "action": "triple_click"}).effects(t).Selected)
	assert.Contains(t, a.do("click", args{"ref": "#p", "action": "drag", "x": 0, "y": 8, "dx": 600}).Said, `selected "Take all of this."`)
	assert.Empty(t, a.do("click", args{"ref": "input", "action": "triple_click"}).effects(t).Selected)
}

func TestALongPressAndAReleaseThatLandsElsewhere(t *testing.T) {
	a := visit(t, `<button onpointerdown="down = Date.now()" onclick="note(Date.now() - down >= 300)">Long</button>
		<button onmousedown="style.marginLeft = '300px'" onclick="note('shy')">Shy</button>`)
	assert.Nil(t, a.do("click", args{"ref": 0, "hold_ms": 310}).effects(t).ReleasedOn)
	missed := a.click(1)
	assert.Contains(t, missed.Said, `Pressed [1] button "Shy"; the release landed on document`)
	assert.NotNil(t, missed.effects(t).ReleasedOn)
	a.saw("true")
}

func TestANameThatOnlyThePointerOrTheFocusChangesIsNotStale(t *testing.T) {
	a := visit(t, `<style>.shown, :hover > .idle {display:none} button:hover > .shown, li:hover .shown {display:inline}</style>
		<body onclick="note(event.target.closest('[id]')?.id)">
		<button id=icon title="Make a page [m]"><span class=shown>Make a page</span>&nbsp;</button>
		<button id=css><span class=idle>Joined</span><span class=shown>Leave</span></button>
		<button id=script onmouseenter="textContent = 'Unwatch'" onmouseleave="textContent = 'Watching'">Watching</button>
		<input id=tip type=checkbox title=Agree onmouseenter="title = ''">
		<input id=field placeholder=Search onfocus="placeholder = 'A name'" onblur="placeholder = 'Search'">
		<button id=armed onclick="textContent = 'Really erase'">Erase</button>
		<ul><li><button id=more onclick="late.hidden = false">More</button>
			<button id=late hidden><span class=shown>Drop it</span>&nbsp;</button></ul>`)
	for _, ref := range []int{0, 0, 1, 1, 2, 2} {
		assert.Empty(t, a.click(ref).Appeared)
	}
	a.do("check", args{"ref": 3, "on": true})
	a.do("type", args{"ref": 4, "text": "a"})
	a.do("type", args{"ref": 4, "text": "b"})
	listedUnderThePointer := a.click(6).Appeared[0]
	require.Equal(t, "Drop it", listedUnderThePointer.Name)
	a.click(5)
	assert.Contains(t, a.refused("stale_ref", "click", args{"ref": 5}), "Really erase")
	a.click(listedUnderThePointer.Ref)
	a.do("click", args{"ref": 6, "action": "hover"})
	a.ask(`more.textContent = 'More for everyone'`)
	a.refused("stale_ref", "click", args{"ref": 6})
	a.saw("icon", "icon", "css", "css", "script", "script", "tip", "more", "armed", "late")
}
