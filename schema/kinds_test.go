package schema_test

import (
	"strings"
	"testing"
)

func TestThreadsAsForumsBuildThem(t *testing.T) {
	const fields = `"title":{},"author":{},"posted":{},"content":{}`
	const want = `{"title":"Lamp hums","author":"ann","posted":"Oct 17, 2026","content":"It hums at night."}`
	var cases []pageCase
	for name, post := range map[string]string{
		"a profile beside each post": `<div class=post><dl class=postprofile><dt><a class=username href="memberlist.php?u=1">WHO</a><dd><b>Joined:</b> Jan 2, 2019</dl>
			<div class=postbody><h3><a href=#p1>Lamp hums</a></h3><p class=author>by <b><a class=username href="memberlist.php?u=1">WHO</a></b> » WHEN</p><div class=content>WHAT</div><div class=signature>Lamps for ever</div></div></div>`,
		"messages": `<article class=message data-author=WHO><section class=message-user><h4><a class=username href=/members/x.1/>WHO</a></h4><dl class=pairs><dt>Joined<dd>Jan 2, 2019</dl></section>
			<header class=message-attribution><time>WHEN</time></header><article class=message-body><div class=bbWrapper>WHAT</div></article></article>`,
		"comments with roles": `<article class=cPost><aside><h3 class=cAuthorPane_author><a href=/profile/1-x/>WHO</a></h3><li>Members</aside><div class=ipsComment_meta><a href=#c>Posted <time>WHEN</time></a></div>
			<div data-role=commentContent>WHAT</div></article>`,
		"tables":    `<table class=tborder><tr><td class=thead>WHEN<tr><td class=alt2><a class=bigusername href="member.php?u=1">WHO</a><div>Join Date: Jan 2019</div><td class=alt1><div id=post_message_1>WHAT</div></table>`,
		"questions": `<div class=post-layout><div class="s-prose js-post-body">WHAT</div><div class=user-info><div>asked <span class=relativetime>WHEN</span></div><div class=user-details><a href=/users/1/x>WHO</a></div></div></div>`,
	} {
		fill := func(who, when, what string) string {
			return strings.NewReplacer("WHO", who, "WHEN", when, "WHAT", what).Replace(post)
		}
		cases = append(cases, pageCase{name, fields, `<h1>Lamp hums</h1>` + fill("ann", "Oct 17, 2026", "It hums at night.") +
			fill("bo", "Oct 18, 2026", "Mine did too, until I changed the dimmer for one that suits the bulb.") + fill("cy", "Oct 19, 2026", "Try another socket."), want})
	}
	runPageCases(t, cases)
}

func TestJobsAsBoardsBuildThem(t *testing.T) {
	const fields = `"job_title":{},"location":{},"department":{},"job_id":{}`
	const want = `{"job_title":"Welder","location":"Dayton, OH","department":"Field Operations","job_id":"R-1042"}`
	var cases []pageCase
	for name, page := range map[string]string{
		"categories under a second-level heading": `<title>Lux - Welder</title><div class=posting-headline><h2>Welder</h2><div class="posting-category location">Dayton, OH</div><div class="posting-category department">Field Operations /</div></div><p>Req #: R-1042`,
		"terms for automation":                    `<title>Welder</title><h2 data-automation-id=jobPostingHeader>Welder</h2><dl><dt>locations<dd>Dayton, OH</dl><dl><dt>job requisition id<dd>R-1042</dl><p><b>Job Family Group:</b> Field Operations`,
		"a banner above the job":                  `<title>Welder | Careers at Lux</title><h1>Careers at Lux</h1><h2 class=job-title>Welder</h2><p>Dayton, OH — Field Operations<p>Job ID R-1042`,
		"spans with spoken labels":                `<h1>Welder</h1><span class=sr-only>Location</span><span>Dayton, OH</span> <span class=sr-only>Category</span><span>Field Operations</span> <span class=sr-only>Job Id</span><span>R-1042</span>`,
		"one line of facts":                       `<h1>Welder</h1><p>Field Operations · Dayton, OH · Full time<p>Ref. R-1042`,
	} {
		cases = append(cases, pageCase{name, fields, page, want})
	}
	runPageCases(t, cases)
}

func TestRecipesWithoutStructuredData(t *testing.T) {
	const fields = `"ingredients":{"type":"array"},"steps":{"type":"array"}`
	const want = `{"ingredients":["2 leeks","1 l water","50 g butter","salt"],"steps":["Chop the leeks and fry them in the butter.","Add the water and boil."]}`
	const list, steps = `<ul><li>2 leeks<li>1 l water<li>50 g butter<li>salt</ul>`, `<p>Chop the leeks and fry them in the butter.<p>Add the water and boil.`
	var cases []pageCase
	for name, page := range map[string]string{
		"no heading for the steps":     `<h2>Ingredients</h2>` + list + steps,
		"an unknown heading for them":  `<h2>Ingredients</h2>` + list + `<h2>Let's get started!</h2>` + steps + `<h2>More soups</h2><p>We have many.`,
		"no headings":                  `<p>My aunt made this every winter.` + list + steps,
		"headings in another language": `<h2>Zutaten für 4 Personen</h2>` + list + `<h2>Und so wird die Suppe gemacht</h2><ol><li>Chop the leeks and fry them in the butter.<li>Add the water and boil.</ol>`,
		"lines in a heading":           `<h4>Ingredients</h4><h5>• 2 leeks<br>• 1 l water<br>• 50 g butter<br>• salt</h5><h4>Method</h4>` + steps,
		"the same in other measures":   `<h2>Ingredients</h2>` + list + `<ul class=u-visuallyhidden><li>2 leeks<li>4 cups water<li>2 oz butter<li>salt</ul><h2>Method</h2>` + steps,
		"amounts and names in a grid": `<h2>Ingredients</h2><div class=grid><div class=amount>2</div><div class=name>leeks</div><div class=amount>1 l</div><div class=name>water</div>
			<div class=amount>50 g</div><div class=name>butter</div><div class=amount></div><div class=name>salt</div></div><h2>Method</h2>` + steps,
		"rows of which one has no amount": `<h2>Ingredients</h2><div class=i><b>2</b><p>leeks</p></div><div class=i><b>1 l</b><p>water</p></div><div class=i><b>50 g</b><p>butter</p></div><div class=i><p>salt</p></div><h2>Method</h2>` + steps,
		"names marked up without amounts": `<div itemscope itemtype=https://schema.org/Recipe><table><tr><td>2<td itemprop=recipeIngredient>leeks<tr><td>1 l<td itemprop=recipeIngredient>water
			<tr><td>50 g<td itemprop=recipeIngredient>butter<tr><td><td itemprop=recipeIngredient>salt</table><div itemprop=recipeInstructions><h3>Method</h3>` + steps + `</div></div>`,
		"all in one property beside the list": `<div itemscope itemtype=https://schema.org/Recipe><meta itemprop=recipeIngredient content="2 leeks 1 l water 50 g butter salt"><h2>Ingredients</h2>` + list + `<h2>Method</h2>` + steps + `</div>`,
		"prose about the ingredients first":   `<h2>Ingredients</h2><p>Leeks are best in winter, and any butter will do for this.<p>See the card below for amounts.<h2>Soup</h2><h3>Ingredients</h3>` + list + `<h3>Instructions</h3>` + steps,
	} {
		cases = append(cases, pageCase{name, fields, `<h1>Soup</h1>` + page, want})
	}
	const facts = `"total_minutes":{"type":"integer"},"servings":{"type":"integer"}`
	for name, page := range map[string]string{
		"one line":                   `<p>Serves 4 | Total time: 45 minutes | Vegan`,
		"figures alone":              `<h2>4 portions — 45 minutes</h2>`,
		"a serving among nutrients":  `<p>Prep 15 mins<p>Cook 30 mins<p>Servings <input type=number value=4><p>Serving: 1 bowl | Calories: 200`,
		"values above their labels":  `<div><div><b>15 min</b><div>Prep time</div></div><div><b>45 min</b><div>Total time</div></div><div><b>4</b><div>Servings</div></div></div>`,
		"in the ingredients heading": `<p>Ready in 45 minutes<h2>Ingredients (for 4 people)</h2><ul><li>2 leeks</ul>`,
		"a sentence's end":           `<p>Prep time: 15 minutes Cook time: 30 minutes<p>Makes about 4 servings.`,
		"French":                     `<p>Préparation : 15 min<p>Cuisson : 30 min<p>Pour 4 personnes`,
	} {
		cases = append(cases, pageCase{name, facts, `<h1>Soup</h1>` + page, `{"total_minutes":45,"servings":4}`})
	}
	runPageCases(t, cases)
}

func TestOtherKindsOfRecord(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a film", `"title":{},"year":{"type":"integer"},"director":{},"genres":{"type":"array"},"runtime_minutes":{"type":"integer"},"age_rating":{},"stars":{"type":"array"}`,
			`<h1>Tides <span>(2026)</span></h1><ul><li>PG-13<li>1h 52m</ul><a href=/genre/drama>Drama</a> <a href=/genre/noir>Noir</a><ul><li><span>Director</span><a href=/n/1>Ann Lee</a><li><span>Stars</span><ul><li><a href=/n/2>Bo Wu</a><li><a href=/n/3>Cy Roy</a></ul></ul>`,
			`{"title":"Tides","year":2026,"director":"Ann Lee","genres":["Drama","Noir"],"runtime_minutes":112,"age_rating":"PG-13","stars":["Bo Wu","Cy Roy"]}`},
		{"a book with its date after the publisher", `"author":{},"publisher":{},"publication_date":{},"isbn_13":{},"pages":{"type":"integer"}`,
			`<h1>Tides</h1><p>by <a href=/a>Ann Lee</a> (Author)<ul><li><b>Paperback:</b> 320 pages<li><b>Publisher:</b> Lux Press; 2 edition (October 17, 2026)<li><b>ISBN-10:</b> 0306406152<li><b>ISBN-13:</b> 978-0306406157</ul>`,
			`{"author":"Ann Lee","publisher":"Lux Press","publication_date":"October 17, 2026","isbn_13":"978-0306406157","pages":320}`},
		{"a book published by", `"publisher":{},"publication_date":{},"isbn":{}`,
			`<h1>Tides</h1><p>Published October 17th 2026 by Lux Press<p>Paperback, 9780306406157`,
			`{"publisher":"Lux Press","publication_date":"October 17th 2026","isbn":"9780306406157"}`},
		{"a restaurant", `"name":{},"cuisine":{},"phone":{},"address":{}`,
			`<h1>Nonna</h1><p><a href=/c/1>Pizza</a> and <a href=/c/2>Sicilian</a><p class=adr><span class=street-address>12 Elm St</span> <span class=locality>Dayton</span>, <span class=region>OH</span></p><p>(555) 010-0101<div class=comment><p>Food: 4</div>`,
			`{"name":"Nonna","cuisine":"Pizza, Sicilian","phone":"(555) 010-0101","address":"12 Elm St Dayton, OH"}`},
		{"a player", `"name":{},"team":{},"height":{},"weight":{}`,
			`<title>Ann Lee - Dayton Flyers</title><ul class=menu><li><a href=/teams/akron>Akron Zips</a></ul><h1>Ann Lee</h1><p>#20 Guard | <a href=/teams/dayton>Dayton Flyers</a><p>HT/WT: 6' 5", 205 lbs`,
			`{"name":"Ann Lee","team":"Dayton Flyers","height":"6' 5\"","weight":"205 lbs"}`},
		{"an event with no labels", `"name":{},"start_date":{"format":"date"},"price":{"type":"number"}`,
			`<h1>GoConf</h1><p>Saturday, October 17, 2026 · 9:00 AM<p>From €45`, `{"name":"GoConf","start_date":"2026-10-17","price":45}`},
		{"an event of several days", `"start_date":{"format":"date"},"end_date":{"format":"date"}`,
			`<h1>GoConf</h1><p>Dates: 17 October 2026 – 19 October 2026`, `{"start_date":"2026-10-17","end_date":"2026-10-19"}`},
		{"a flat", `"price":{"type":"number"},"bedrooms":{"type":"integer"},"bathrooms":{"type":"number"},"square_feet":{"type":"integer"}`,
			`<h1>12 Elm St</h1><p>$508,000<p>3 bd | 2.5 ba | 1,958 sq ft<p>Est. $3,100/mo`, `{"price":508000,"bedrooms":3,"bathrooms":2.5,"square_feet":1958}`},
		{"a flat in figures above labels", `"bedrooms":{"type":"integer"},"bathrooms":{"type":"number"}`,
			`<h1>12 Elm St</h1><div><div><span>3</span><span>Beds</span></div><div><span>2</span><span>Baths</span></div></div>`, `{"bedrooms":3,"bathrooms":2}`},
		{"a company", `"company_name":{},"founded":{"type":"integer"},"employees":{"type":"integer"},"headquarters":{},"website":{}`,
			`<h1>Lux Ltd</h1><table><tr><th>Founded<td>April 1, 1976; 50 years ago<tr><th>Headquarters<td>Dayton, Ohio<sup><a href=#n1>[1]</a></sup><tr><th>Number of employees<td>1,200 (2026)<tr><th>Website<td><a href=https://lux.example>lux.example</a></table>`,
			`{"company_name":"Lux Ltd","founded":1976,"employees":1200,"headquarters":"Dayton, Ohio","website":"https://lux.example/"}`},
		{"a paper", `"title":{},"authors":{"type":"array"},"abstract":{},"doi":{},"pdf_url":{}`,
			`<h1>Tides</h1><div class=authors><a href=/a>Ann Lee</a>, <a href=/b>Bo Wu</a></div><p><a href=https://doi.org/10.1000/182>https://doi.org/10.1000/182</a> <a href=t.pdf>View PDF</a><h2>Abstract</h2><p>We measure how the moon moves the sea.<h2>References</h2>`,
			`{"title":"Tides","authors":["Ann Lee","Bo Wu"],"abstract":"We measure how the moon moves the sea.","doi":"10.1000/182","pdf_url":"https://shop.example/lamps/t.pdf"}`},
	})
}
