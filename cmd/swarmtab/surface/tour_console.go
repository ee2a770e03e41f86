package surface

import (
	"net/http"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// consoleJobs reads, corrects and repeats a saved job of lamps, as the console does.
func (v *visit) consoleJobs(job string) {
	call := func(method, part string, body any) rig.Response {
		return v.owner(method+" /owner/jobs/:job"+part, "/owner/jobs/"+job+part, body)
	}
	ended := func(started rig.Response) {
		rig.Await(v.t, "the end of a job", func() bool {
			return v.server.Owner(http.MethodGet, "/owner/jobs/"+started.Get("job").Str, nil).Get("state").Str == "done"
		})
	}
	for _, part := range []string{"/request", "/outline", "/grants", "/rows?only=unsure&field=/price&search=lamp"} {
		call(http.MethodGet, part, nil)
	}
	v.owner("POST /owner/outline", "", args{"schema": productSchema})

	row, lesson := "/owner/jobs/"+job+"/rows/0", args{"corrections": args{"0": args{"/price": args{"value": 12, "place": 0}}}, "forget": []string{}}
	v.owner("GET /owner/jobs/:job/rows/:index", row, nil)
	v.owner("POST /owner/jobs/:job/rows/:index/value", row+"/value", args{"pointer": "/price", "text": "$12", "link": "", "picture": "", "machine": false, "typed": false})
	v.owner("POST /owner/jobs/:job/rows/:index/trial", row+"/trial", lesson)
	ended(call(http.MethodPost, "/reextract", lesson))
	ended(call(http.MethodPost, "/refresh", args{"only_changes": true}))

	monitor := "/owner/monitors/" + call(http.MethodPost, "/monitor", args{"every": 3600}).Get("monitor").Str
	v.owner("POST /owner/monitors/:monitor/check", monitor+"/check", nil)
	v.owner("POST /owner/monitors/:monitor/cancel", monitor+"/cancel", nil)
}

// prompts needs a takeover.
func (v *visit) prompts(agent string) {
	v.owner("PATCH /owner/agents/:agent", agent, args{"show_entries": true})
	v.owner("POST /owner/agents/:agent/allow", agent+"/allow", args{"origin": v.site})
	v.owner("DELETE /owner/agents/:agent/chooser", agent+"/chooser", nil)
}
