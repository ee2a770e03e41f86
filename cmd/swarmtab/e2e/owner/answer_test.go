package owner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestAnUncollectedAnswerServesOnlyARepeatOfItsCall(t *testing.T) {
	server := serve(t)
	server.Configure(args{"approval_seconds": 1})
	site := rendertest.Serve(t, map[string]string{"/": "<button>Next</button>"})
	agent, console := server.Agent(), openConsole(t, server)
	agent.Call("open", args{"url": site.URL})
	request := args{"message": "Please log in."}
	ownerIsAsked := func() {
		t.Helper()
		requireCode(t, "approval_pending", agent.Try("ask_human", request))
		console.awaitText("Please log in.")
	}

	// A repeat gets the answer, once, also after work that needs no browser.
	ownerIsAsked()
	console.answer("Done")
	agent.Call("fetch", args{"url": site.URL})
	assert.Contains(t, agent.Call("ask_human", request).Text(), "They answered your earlier call")

	// A look at the page collects a bare Done.
	ownerIsAsked()
	console.answer("Done")
	assert.Contains(t, agent.Call("read", nil).Text(), "The owner is done with your ask_human")
	assert.NotContains(t, agent.Call("read", nil).Text(), "ask_human")

	// So it does words, and a refusal.
	for _, press := range []string{"Done", "Refuse"} {
		ownerIsAsked()
		console.fill("answer", "Ask me later.")
		console.answer(press)
		assert.Contains(t, agent.Call("read", nil).Text(), "Their answer: Ask me later.")
	}

	// An action collects any answer.
	ownerIsAsked()
	console.fill("answer", "Use the second account.")
	console.answer("Done")
	assert.Contains(t, agent.Call("click", args{"ref": "button"}).Text(), "Their answer: Use the second account.")
	ownerIsAsked()
	console.answer("Refuse")
	assert.Contains(t, agent.Call("open", args{"url": site.URL}).Text(), "The owner refused your ask_human")

	// An answer is about the browser of one space.
	ownerIsAsked()
	console.answer("Done")
	agent.UseSpace("other")
	ownerIsAsked()
}
