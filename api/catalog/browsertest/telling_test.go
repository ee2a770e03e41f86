package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkupThatSaysLittleStillGivesAHint(t *testing.T) {
	cases := [][2]string{
		{"btn", `<button class=btn></button>`},
		{"grid", `<button class=grid></button>`},
		{"123", `<button id=123></button>`},
		{"css-1x2y3z", `<button class=css-1x2y3z></button>`},
		{"pwdBtn", `<button class="btn pwdBtn"></button>`},
		{"3f9a8c7d.png", `<button><img src=/i/3f9a8c7d.png width=9 height=9></button>`},
		{"bell.png", `<button><img srcset="/i/bell.png 2x" width=9 height=9></button>`},
		{"trash", `<span class=trash><button class=btn></button></span>`},
		{"x1 x2", `<button class=act id=x1></button><button class=act id=x2></button>`},
		{"overlay", `<div class=overlay onclick=0><div role=dialog><i class=icon-warning></i>Are you sure?</div></div>`},
	}
	page, want := `<style>button { min-width: 20px; height: 20px }</style>`, []string{}
	for _, c := range cases {
		want, page = append(want, strings.Fields(c[0])...), page+"<div><div>"+c[1]+"</div></div>"
	}
	assert.Equal(t, want, hints(newAgent(t).open("/", page).Controls))
}

func TestFarWordsAreNoContext(t *testing.T) {
	const menu = `<ul><li><a href=/a>Recent</a><li><a href=/b>Sitemap</a></ul>`
	a := newAgent(t)
	for i, c := range [][2]string{
		{``, `<header><h1>Handbook</h1>` + menu + `<form><button>Search</button></form><p>Trace:</header>
			<main><p>Here are the results of your search.<div><input aria-label=Query value=field><button>Search</button></div></main>`},
		{`Save@Billing|Save@Shipping`, `<section><h2>Billing</h2><p>We bill monthly.<p><button>Save</button></section><div><b>Shipping</b><br><button>Save</button></div>`},
		{`Buy@Lamp|Buy@Desk`, `<div><a href=/l>Lamp</a><div><button>Buy</button></div></div><section><a href=/d>Desk</a><button>Buy</button></section>`},
		{``, `<p><button>Apply</button></p><table><tr><td>Ada<td>Admin<tr><td>Bob<td>Guest</table><p><button>Apply</button>`},
		{``, `<ul><li><a href=/p>Posts</a><li><a href=/m>Media</a><li><a href=/u>Users</a><li><a href=/n>Media</a></ul>`},
		{`Up@News None yet|Up@Drafts Two`, `<div><h2 style=cursor:move>News</h2><button>Up</button><p>None yet</div><div><h2 style=cursor:move>Drafts</h2><button>Up</button><p>Two</div>`},
		{``, `<div><div onclick=0 style="position:fixed;inset:0"></div><p style=position:relative>Delete it?</div>`},
	} {
		assert.Equal(t, c[0], strings.Join(contexts(a.open(fmt.Sprint("/", i), c[1]).Controls), "|"), c[1])
	}
}

func TestAClickOnABackdropLandsBesideItsDialog(t *testing.T) {
	a := visit(t, `<div id=veil onclick="if (event.target === this) this.innerHTML = 'Dismissed'" style="position:fixed;inset:0">
		<div role=dialog style="margin:100px;height:500px">Delete it?</div></div>`)
	assert.Equal(t, "Dismissed", a.click("#veil").Text)
}

func TestAShortenedAddressMisleadsNoOne(t *testing.T) {
	a := newAgent(t)
	read := a.open("/", `<p>Order for Ada <a href=/order/7>View</a><p>Order for Bob <a href=/order/8>View</a>`)
	assert.Contains(t, read.Said, `/order/8 near "Order for Bob"`)
	for _, address := range []string{"/order/7", "?id=x", "&do=edit", "#top"} {
		assert.Contains(t, a.refused("invalid_arguments", "open", args{"url": address}), "click the link's number")
	}
}

func TestWordsThatComeSlowlyOrInAnotherFrame(t *testing.T) {
	a := newAgent(t)
	a.serve("/preview", `<p>Preview</p><p id=out></p>`)
	a.serve("/next", `<p>Next chapter</p>`)
	a.open("/", `<style>#late { visibility: hidden; transition: visibility 0s .3s }
			#drawer { position: fixed; top: 300px; left: -300px; width: 300px; transition: left .4s ease-in }</style>
		<button id=show onclick="late.style.visibility = 'visible'">Show</button><p id=late>Late words</p>
		<button id=slide onclick="drawer.style.left = 0">Slide</button><aside id=drawer>In the drawer</aside>
		<button id=post onclick="pane.document.getElementById('out').textContent = 'Drawn'">Post</button>
		<a href=/next target=pane>Next</a><iframe name=pane src=/preview></iframe>`)
	for _, step := range [][2]string{{"#show", "Late words"}, {"#slide", "In the drawer"}, {"#post", "Drawn"}, {"a", "Next chapter"}} {
		assert.Equal(t, step[1], a.click(step[0]).Text, step[0])
	}
}
