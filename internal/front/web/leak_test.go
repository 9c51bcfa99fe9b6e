package web_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// Whatever must stay hidden holds this, in either case.
const secret = "zqxsecret"

// An offer holds the first too, and a reply the second.
const offerTerms, replyText = "zqxterms", "zqxreply"

// crawl fetches every page that links lead to from some paths, and returns what each holds.
func crawl(v *visitor, paths []string) map[string]string {
	pages, shapes := map[string]string{}, map[string]int{}
	for ; len(paths) > 0; paths = paths[1:] {
		address, err := url.Parse(paths[0])
		v.stack.Must(err)
		// Sorts and filters combine without end, so each set of parameters is followed a few times.
		shape := fmt.Sprint(address.Path, slices.Sorted(maps.Keys(address.Query())))
		if _, seen := pages[paths[0]]; seen || shapes[shape] > 2 || address.Query().Has("lang") || strings.Contains(address.Path, "/sign-") {
			continue
		}
		shapes[shape]++
		r := v.get(paths[0])
		pages[paths[0]] = r.path + r.body
		for n := range r.root.Descendants() {
			if link, ours := strings.CutPrefix(strings.TrimPrefix(value(n, "href")+value(n, "src"), v.stack.URL), prefix); ours {
				paths = append(paths, link)
			}
		}
	}
	return pages
}

// everythingShownTo sends every route of the permissions as a member, with the ids of a scene, and follows every link.
func (sc scene) everythingShownTo(t *testing.T, m stacktest.Member, queries ...string) map[string]string {
	shown, v := map[string]string{}, signedIn(t, sc.Stack, sc.ID, m.Email)
	var paths []string
	for n, p := range permissions {
		d := sc.draft(t, permission{route: p.route}, n, asAdmin)
		method, path := d.target()
		for _, query := range append([]string{""}, queries...) {
			switch {
			case strings.Contains(path, "/sign-"),
				query != "" && (method != http.MethodGet || !strings.Contains(path, "/applicants") && path != "/v1/tags"):
			case strings.HasPrefix(path, "/v1/"):
				var answer json.RawMessage
				_, err := m.Client.Do(
					t.Context(),
					method+" "+path+query,
					map[bool]any{false: J{"posting_id": sc.ids["posting"], "filter": J{}, "dry_run": true}}[method == http.MethodGet],
					&answer,
				)
				shown[method+" "+path+query] = fmt.Sprint(string(answer), err)
			case method == http.MethodGet:
				paths = append(paths, path+query)
			default: // a form that is refused shows its page again
				shown[method+" "+path] = v.post(path, url.Values{"id": {sc.ids["applicant"]}, "all": {"yes"}, "notify": {"yes"}}).body
			}
		}
	}
	maps.Copy(shown, crawl(v, paths))
	for n, mail := range sc.MailsTo()[m.Email] {
		shown[fmt.Sprint("mail ", n)] = fmt.Sprint(mail)
	}
	return shown
}

func leaks(shown map[string]string, secrets ...string) (where []string) {
	for place, text := range shown {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(secret)) }) {
			where = append(where, place)
		}
	}
	return slices.Sorted(slices.Values(where))
}

// hiddenScene has a posting with the secret in all that a blind one hides, and in whatever more is given.
func hiddenScene(t *testing.T, more string, fields J) (sc scene, rae, out, mina stacktest.Member) {
	s := stacktest.New(t, underPrefix)
	rae, out, mina = s.NewMember("Rae", access.Reviewer), s.NewMember("Out", access.Recruiter), s.NewMember("Mina", access.Recruiter)
	s.Apply(s.NewPosting(J{"reviewers": stacktest.IDs(rae)}), 9)
	p := s.NewPosting(fields, J{
		"staff_fields": []J{{"id": "band", "label": "Band", "type": "text"}, {"id": "memo", "label": "Memo", "type": "text", "audience": "team"}},
		"title":        "CFO" + more, "followers": []string{rae.Email, out.Email, mina.Email}, "recruiters": stacktest.IDs(mina),
		"questions": []J{
			{"id": "school", "label": "School", "type": "text", "identifying": true}, {"id": "why", "label": "Why" + more, "type": "long_text"},
			{"id": "gone", "label": "Gone", "type": "text", "identifying": true}, {"id": "work", "label": "Work", "type": "file"},
		},
	})
	person := J{
		"name":    "Kim " + secret,
		"email":   secret + "@example.com",
		"phone":   "010-7391-8264",
		"channel": secret,
		"answers": J{"school": secret, "gone": secret, "why": "plainly" + more},
	}
	s.Apply(p, 0, person)
	refuseMail(s, true)
	a := s.Apply(p, 0, person, J{
		"photo": s.Upload(
			p,
			application.Photo,
			secret+".jpg",
			sample.Photo(40, 40),
		),
		"resume": s.Upload(p, application.Resume, secret+".txt", []byte("plainly "+secret)),
	})
	refuseMail(s, false)
	s.Do(
		"PATCH /v1/postings/"+p,
		J{
			"questions": []J{
				{"id": "school", "label": "School", "type": "text"},
				{"id": "why", "label": "Why" + more, "type": "long_text"},
				{"id": "work", "label": "Work", "type": "file", "identifying": false},
			},
		},
		nil,
	)
	mina.Do(
		"PATCH /v1/applicants/"+a,
		J{
			"tags":         []string{secret},
			"staff_fields": J{"band": secret, "memo": secret},
			"answers":      J{"school": "plainly " + secret, "work": s.Upload(p, application.Attachment, secret+".txt", []byte(secret))},
		},
		nil,
	)
	note := mina.Create("POST /v1/applicants/"+a+"/notes", J{"text": "plainly " + secret})
	mina.Score(a, 2, J{"comment": secret})
	ids := map[string]string{
		"posting":     p,
		"applicant":   a,
		"application": a,
		"id":          a,
		"kind":        "resume",
		"$":           "",
		"token":       "x",
		"name":        "x",
		"key":         "x",
		"webhook":     "x",
		"member":      mina.MemberID,
		"stage":       "applied",
		"note":        note,
		"view":        mina.Create("POST /v1/postings/"+p+"/views", J{"name": secret, "query": "where=band=" + secret}),
		"dead-letter": s.DeadLetters()[0].ID,
		"file": mina.Create(
			"POST /v1/applicants/"+a+"/files",
			J{"upload": s.Upload(p, application.Attachment, secret+".txt", []byte(secret))},
		),
		"import": mina.Create(
			"POST /v1/imports",
			J{
				"posting_id": p,
				"upload":     s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email\n"+secret+",a@example.com\n")),
				"dry_run":    true,
			},
		),
		"export": mina.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"}),
	}
	ids["slot"] = s.LaySlots(p, 1, J{"interviewers": stacktest.IDs(mina), "location": "Room" + more})[0]
	ids["template"] = mina.Create(
		"POST /v1/templates",
		J{"posting_id": p, "name": secret, "translations": J{"en": J{"subject": secret, "body": secret}}},
	)
	ids["invitation"] = s.Invite(p, a).ID
	mina.Do("PUT /v1/applicants/"+a+"/booking", J{"slot_id": ids["slot"]}, nil)
	s.Message(mina.Create("POST /v1/messages", J{"posting_id": p, "ids": []string{a}, "template": ids["template"]}))
	s.MoveQuietly(p, "applied", a)
	for work, terms := range map[string]J{
		"message": {"template": ids["template"]},
		"move":    {"to_stage": "hired", "notify": true}, "tagging": {"add": []string{secret}},
		"deletion": {}, "assignment": {"stage": "applied", "reviewers": stacktest.IDs(mina)},
	} {
		ids[work] = mina.Create("POST /v1/"+work+"s", stacktest.With(terms, J{"posting_id": p, "filter": J{}, "dry_run": true}))
	}
	ids["other"] = s.Apply(s.NewPosting(J{"reviewers": stacktest.IDs(rae)}), 8)
	ids["transfer"] = s.Transfer(p, s.NewPosting(), []string{a}, J{"dry_run": true}).ID
	ids["upload"] = s.Upload(p, application.Attachment, secret+offerTerms+".txt", []byte(offerTerms))
	ids["offer"] = s.SendOffer(a, J{"terms": J{"text": secret + offerTerms}, "attachments": []string{ids["upload"]}})
	mina.Create("POST /v1/applicants/"+a+"/notes", J{"text": "@Rae @Out " + secret, "audience": "team"})
	mina.Do("PATCH /v1/applicants/"+a, J{"referrer": secret, "profile_url": "https://example.com/" + secret}, nil)
	mina.Do("DELETE /v1/applicants/"+s.Register(p, 7, 1)[0], nil, nil)
	ids["erasure"] = s.Erasures()[0].ID
	to := s.LastMail(secret + "@example.com").ReplyTo
	s.Deliver(stacktest.MailWithFile(secret+"@example.com", secret+replyText, secret+replyText+".txt", replyText), to)
	s.Deliver(stacktest.Mail(secret+"@example.com", secret+replyText, "X-SES-Spam-Verdict: FAIL"), to)
	ids["mail"], ids["ask"] = s.Unmatched()[0].ID, "x"
	s.Settle()
	return scene{Stack: s, ids: ids}, rae, out, mina
}

func TestBlindPostingLeaksNothingToItsReviewer(t *testing.T) {
	t.Parallel()
	sc, rae, _, mina := hiddenScene(t, "", J{"blind": true})
	p, a := sc.ids["posting"], sc.ids["applicant"]
	sc.Do("PATCH /v1/postings/"+p, J{"reviewers": stacktest.IDs(rae)}, nil)
	sc.Do("PATCH /v1/postings/"+p+"/slots/"+sc.ids["slot"], J{"interviewers": stacktest.IDs(rae)}, nil)
	sc.Apply(p, 1, J{"name": secret})
	sc.Assign(p, 2, []stacktest.Member{rae, mina})
	rae.Score(a, 4)
	queries := []string{
		"?text=plainly",
		"?sort=name&limit=1&posting_id=" + p + "&column=school&column=gone&column=why",
		"?view=review&in_place=yes",
	}
	secrets := []string{secret, "7391", "files/" + sc.ID, `"duplicate":true`, ">Duplicate<", "receipt\""}

	shown := sc.everythingShownTo(t, rae, queries...)
	if where := leaks(shown, secrets...); len(where) > 0 {
		t.Errorf("it shows in %v", where)
	}
	equal(
		t,
		"the open answer and the code are shown",
		len(leaks(shown, "plainly")) > 5 && len(leaks(shown, ">"+sc.Applicant(a).BlindCode)) > 5,
		true,
	)
	sc.Do("PATCH /v1/postings/"+p, J{"blind": false}, nil)
	shown = sc.everythingShownTo(t, rae, queries...)
	for _, secret := range secrets {
		equal(t, secret+" is found once the posting is not blind", len(leaks(shown, secret)) > 0, true)
	}
	equal(t, "a recruiter's mail names them", strings.Contains(fmt.Sprint(sc.MailsTo()[mina.Email]), secret), true)
}

// withPositions gives the hidden scene's posting the positions A and B, and puts everyone in it so far in A.
func (sc scene) withPositions(fields J) {
	p := sc.ids["posting"]
	var stored struct{ Questions []J }
	sc.Do("GET /v1/postings/"+p, nil, &stored)
	job := J{"id": "job", "label": "Job", "type": "choice", "options": []string{"A", "B"}}
	sc.Do("PATCH /v1/postings/"+p, stacktest.With(fields, J{"questions": append(stored.Questions, job), "position_question": "job"}), nil)
	for _, a := range sc.Find("posting_id", p) {
		sc.Do("PATCH /v1/applicants/"+a.ID, J{"answers": J{"job": "A"}}, nil)
	}
}

func TestOnePositionsReviewerSeesNothingOfAnothersApplicants(t *testing.T) {
	t.Parallel()
	sc, rae, _, _ := hiddenScene(t, "", J{"digest": "off"})
	p := sc.ids["posting"]
	sc.withPositions(J{"reviewers": stacktest.IDs(rae), "positions": J{"B": J{"reviewers": stacktest.IDs(rae)}}})
	sc.Apply(p, 1, J{"name": secret, "answers": J{"job": "A"}})
	sc.Apply(p, 2, J{"name": "Own person", "email": "own@example.com", "answers": J{"job": "B"}})
	twin := sc.ApplyAs(p, 2, J{"name": secret, "email": "own@example.com", "answers": J{"job": "A"}})
	twin.Do(twin.Route("POST")+"/withdrawal", nil, nil)
	sc.Settle()
	queries := []string{"?text=plainly", "?q=kim", "?position=A&posting_id=" + p, "?people=" + secret[:5] + "@example.com"}
	secrets := []string{secret, "7391", "files/" + sc.ID, `"duplicate":true`, ">Duplicate<"}
	shown := sc.everythingShownTo(t, rae, queries...)
	if where := leaks(shown, secrets...); len(where) > 0 {
		t.Errorf("it shows in %v", where)
	}
	equal(t, "their own position's applicant is shown", len(leaks(shown, "Own person")) > 5, true)
	sc.Do("PATCH /v1/postings/"+p, J{"positions": J{"A": J{"reviewers": stacktest.IDs(rae)}}}, nil)
	equal(t, "it is found once they review that position too", len(leaks(sc.everythingShownTo(t, rae), secret)) > 5, true)
}

func TestBlindStageLeaksNothingBeforeItNorInItAndNoBonusLeaksAfter(t *testing.T) {
	t.Parallel()
	sc, rae, _, _ := hiddenScene(t, "", J{"blind_stages": []string{"screening"}})
	p, a := sc.ids["posting"], sc.ids["applicant"]
	sc.withPositions(J{
		"reviewers": stacktest.IDs(rae), "scorecards": J{"applied": J{"bonus": []J{{"question": "job", "equals": "A", "points": 0.77}}}},
	})
	rae.Score(a, 3)
	bonus := []string{"+0.77", ":0.77", ">3.77", ":3.77", `"bonus":[`, "data-bonus"}
	if where := leaks(sc.everythingShownTo(t, rae, "?text=plainly"), append(bonus, secret, "7391")...); len(where) > 0 {
		t.Errorf("it shows in %v", where)
	}
	sc.MoveQuietly(p, "interview", a)
	shown := sc.everythingShownTo(t, rae, "?score_stage=applied&top=1&posting_id="+p)
	equal(t, "the name shows after the blind stage", len(leaks(shown, secret)) > 5, true)
	equal(t, "where the bonus shows", fmt.Sprint(leaks(shown, bonus...)), "[]")
	equal(t, "a recruiter's bonus", sc.Find("position", "A", "posting_id", p, "stage", "interview", "score_stage", "applied")[0].Bonus, 0.77)
}

func TestRestrictedPostingLeaksNothingOutsideItsTeam(t *testing.T) {
	t.Parallel()
	sc, rae, out, _ := hiddenScene(t, secret, J{"restricted": true})
	p := sc.ids["posting"]
	// The posting's own application page is for whoever has its address.
	public := func(place string) bool { return strings.Contains(place, careers(sc.Stack, p)) }
	for _, outsider := range []stacktest.Member{rae, out} {
		shown := sc.everythingShownTo(t, outsider, "?text=plainly", "?q=kim", "?posting_id="+p)
		if where := slices.DeleteFunc(leaks(shown, secret, "7391", "Some work has failed"), public); len(where) > 0 {
			t.Errorf("%s sees it in %v", outsider.Email, where)
		}
		sc.NewPosting(J{"reviewers": stacktest.IDs(rae)})
		for cursor, more := "", true; more; more = cursor != "" {
			var page api.List[staff.Posting]
			outsider.Do("GET /v1/postings?limit=1&cursor="+cursor, nil, &page)
			named, err := base64.RawURLEncoding.DecodeString(page.NextCursor)
			sc.Must(err)
			equal(t, "a cursor names it", strings.Contains(string(named), p), false)
			cursor = page.NextCursor
		}
		equal(t, "the total", outsider.Page().Total, 2)
		equal(t, "the count of the stage", outsider.Page().Stages["applied"], 2)
	}
	sc.Do("PATCH /v1/postings/"+p, J{"restricted": false, "reviewers": stacktest.IDs(rae)}, nil)
	equal(t, "it is found once the posting is open to them", len(leaks(sc.everythingShownTo(t, rae), secret)) > 10, true)
}

func TestReviewersListsDoNotDependOnWhatIsHidden(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	options := []string{"Seoul", "Busan"}
	p := s.NewPosting(J{"blind": true, "questions": []J{
		{
			"id":          "home",
			"label":       "Home",
			"type":        "choice",
			"options":     options,
			"identifying": true,
		},
		{"id": "why", "label": "Why", "type": "long_text"},
		{"id": "school", "label": "School", "type": "text", "identifying": true},
	}})
	team := s.NewReviewers(p, "Rae", "Sam")
	var ids []string
	for n := range 6 {
		ids = append(ids, s.Apply(p, n, J{"answers": J{"why": []string{"busan", "money"}[n%2]}}))
		team[1].Score(ids[n], 3)
	}
	team[0].Score(ids[0], 3)
	lists := func() (all []string) {
		s.Settle()
		for _, query := range []string{
			"", "sort=name", "sort=-name&limit=2", "sort=-score", "sort=score", "top=2", "min_score=4",
			"split=true", "q=가", "q=example.com", "q=2000", "q=ㄱ", "tag=vip", "duplicate=true", "duplicate=false",
			"textless=true", "answer=home:Busan", "text=busan", "text=-busan", "text=vip", "text=-vip&column=home",
		} {
			var page, tags json.RawMessage
			values, err := url.ParseQuery(query + "&posting_id=" + p)
			s.Must(err)
			team[0].Do("GET /v1/applicants?"+values.Encode(), nil, &page)
			team[0].Do("GET /v1/tags", nil, &tags)
			all = append(all, query+" "+string(page)+string(tags))
		}
		return append(
			all,
			fmt.Sprint(
				team[0].Applicant(ids[1]).Version,
				len(slices.DeleteFunc(team[0].History(ids[1]), func(c staff.Change) bool { return c.Type == "review" })),
			),
		)
	}
	before := lists()
	for n, id := range ids[1:] {
		s.Do(
			"PATCH /v1/applicants/"+id,
			J{
				"name":    fmt.Sprint("가", 9-n),
				"email":   "same@example.com",
				"tags":    []string{"vip"},
				"answers": J{"home": options[n%2], "school": "busan"},
			},
			nil,
		)
		s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "vip busan"}, nil)
		resume := [][]byte{[]byte("vip busan"), sample.Photo(40, 40)}[n%2]
		s.Do("POST /v1/applicants/"+id+"/files", J{"upload": s.Upload(p, application.Resume, "cv", resume)}, nil)
		team[1].Score(id, 1+n)
	}
	for i, after := range lists() {
		equal(t, "a list", after, before[i])
	}
	equal(t, "a recruiter's does", len(s.Find("text", "vip")), 5)
}
