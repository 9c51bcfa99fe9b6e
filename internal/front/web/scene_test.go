package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/web/console"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

const recruiter, reviewer = "recruiter@example.com", "reviewer@example.com"

// refuseMail makes every mail a dead letter that needs a person, until it is called with false.
func refuseMail(s *stacktest.Stack, refuse bool) {
	s.Settle()
	s.Fail(func(call *local.Call) bool { return refuse && call.Operation == "SendEmail" }, &smithy.GenericAPIError{Code: "MessageRejected"})
}

// scene is a company with one of everything, and the ids that the routes' wildcards stand for.
type scene struct {
	*stacktest.Stack
	ids  map[string]string
	more []string // pages in other states than the routes' own
}

// newScene adds mark to all text that users write.
func newScene(t *testing.T, mark string) scene {
	t.Helper()
	s := stacktest.New(t, underPrefix)
	s.Do(
		"PATCH /v1/company",
		J{"name": "한빛소프트" + mark, "talent_pool_days": 365, "consent_text": "채용 전형을 위해 이름, 연락처, 답변, 첨부 파일을 수집하고 이용합니다." + mark},
		nil,
	)
	closed := s.NewPosting(
		J{"title": "Product Designer" + mark, "language": "en", "closes_at": s.Now().Add(-time.Hour), "retention_days": 180},
	)
	p := s.NewPosting(J{
		"title":                   "백엔드 개발자" + mark,
		"location":                "서울 성동구" + mark,
		"followers":               []string{"team@example.com"},
		"decision_retention_days": 14,
		"closes_at":               s.Now().AddDate(0, 1, 0),
		"description":             "지원서를 한 건도 잃지 않는 서비스를 함께 만들 동료를 찾습니다.\n\n하는 일\n- Go와 AWS로 채용 서비스를 설계하고 운영합니다." + mark,
		"staff_fields": []J{
			{"id": "test", "label": "코딩 테스트" + mark, "type": "number", "audience": "team"}, {"id": "link", "label": "응시 링크", "type": "url"},
			{"id": "band", "label": "등급", "type": "choice", "options": []string{"A" + mark, "B"}}, {"id": "memo", "label": "비고", "type": "text"},
		},
		"questions": []J{
			{"id": "years", "label": "경력" + mark, "type": "choice", "options": []string{"신입" + mark, "1~3년", "4년 이상"}},
			{"id": "why", "label": "지원 동기", "type": "long_text"}, {"id": "site", "label": "포트폴리오", "type": "url"},
		},
	})
	ids := s.Register(p, 0, 11)
	for stage, moved := range map[string][]string{"screening": ids[:4], "interview": ids[4:6], "hired": ids[6:7], "rejected": ids[7:9]} {
		s.Create("POST /v1/moves", J{"posting_id": p, "ids": moved, "to_stage": stage})
	}
	refuseMail(s, true)
	a := s.Apply(p, 0, J{
		"name": "홍길동" + mark, "talent_pool": true, "channel": "wanted" + mark, "phone": "010-0000-1001",
		"answers": J{"years": "신입" + mark, "why": "실패를 숨기지 않는 시스템을 만들고 싶어 지원합니다." + mark, "site": "https://example.com/gildong"},
		"photo":   s.Upload(p, application.Photo, "photo.jpg", sample.Photo(300, 400)),
		"resume":  s.Upload(p, application.Resume, "홍길동 이력서"+mark+".pdf", sample.PDF("Gildong Hong\nBackend engineer")),
	})
	written := s.Apply(p, 20, J{"resume": s.Upload(p, application.Resume, "이력서.hwp", sample.HWP("경력\n실패를 견디는 쿠버네티스 클러스터를 3년 운영했습니다."+mark))})
	refuseMail(s, false)
	note := s.Create("POST /v1/applicants/"+a+"/notes", J{"text": "과제 결과가 좋습니다. 다음 주에 면접을 잡겠습니다." + mark})
	s.Do("PATCH /v1/applicants/"+a, J{"staff_fields": J{"test": 87.5, "band": "A" + mark, "memo": "재응시" + mark}}, nil)
	applicantsSide := append(scene{Stack: s}.addApplicantsSide(mark), scene{Stack: s}.addRecord(mark)...)
	sheet := "이름,이메일,비고" + mark + "\n김가온" + mark + ",gaon@example.com,\n,nameless@example.com,\n"
	sc := scene{Stack: s, ids: map[string]string{
		"posting":   p,
		"applicant": a,
		"kind":      "resume",
		"$":         "",
		"stage":     "offer",
		"note":      note,
		"company":   s.ID,
		"view": s.Create("POST /v1/postings/"+p+"/views", J{
			"name": "고득점" + mark, "query": "column=test&column=band&sort=-field:test&where=test>=80",
		}),
		"token": s.Link,
		"move": s.Create(
			"POST /v1/moves",
			J{"posting_id": p, "from_stage": "applied", "to_stage": "rejected", "notify": true, "dry_run": true},
		),
		"import": s.Create(
			"POST /v1/imports",
			J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte(sheet)), "dry_run": true},
		),
		"export":   s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"}),
		"tagging":  s.Create("POST /v1/taggings", J{"posting_id": p, "ids": []string{a, ids[0]}, "add": []string{"추천" + mark, "Go"}}),
		"deletion": s.Create("POST /v1/deletions", J{"posting_id": p, "filter": J{"stage": "rejected"}, "dry_run": true}),
		"key":      s.Create("POST /v1/keys", J{"name": "채용 사이트" + mark, "role": "recruiter"}),
		"webhook":  s.Create("POST /v1/webhooks", J{"url": s.URL + "/hook"}),
		"member":   access.MemberID(s.ID, recruiter),
	}}
	s.Create("POST /v1/members", J{"email": recruiter, "role": "recruiter"})
	sc.addReviews(ids[:4], mark)
	sc.more = []string{
		"/console/applicants/" + ids[0],
		"/console/applicants/" + a + "?view=review&score_stage=screening",
		"/console/applicants?sort=-score&top=1&posting_id=" + p,
		"/console/applicants?column=test&column=band&sort=-field:test&where=test%3E%3D80&posting_id=" + p,
		"/console/postings/" + p + "/scorecard?stage=screening",
		"/careers/" + s.ID,
		careers(s, p),
		careers(s, p) + "/received",
		careers(s, closed),
		"/console/postings/" + closed,
		"/console/applicants?posting_id=" + p,
		"/console/applicants?stage=screening&posting_id=" + p,
		"/console/applicants/" + ids[1],
		"/console/applicants?q=" + url.QueryEscape("없는사람"+mark),
		"/console/sign-in?sent=yes",
		"/console/applicants/" + written,
		"/console/imports/" + s.Create("POST /v1/imports", J{"posting_id": p, "mode": "update", "dry_run": true, "upload": s.Upload(
			p, application.Spreadsheet, "b.csv", []byte("이메일,비고,단계\n"+stacktest.Email(9)+",재응시"+mark+",면접\nnobody@example.com,,\n"),
		)}),
		"/console/applicants?column=years&column=why&sort=name&text=" + url.QueryEscape("실패") + "&applied_from=2020-01-01&posting_id=" + p,
		"/console/applicants?tag=" + url.QueryEscape("추천"+mark) + "&answer=" + url.QueryEscape("years:신입"+mark) + "&posting_id=" + p,
	}
	sc.more = slices.Concat(sc.more, applicantsSide, sc.addInterviews(ids[4:6], mark), sc.addRetention(mark), sc.addPositions(mark),
		sc.addAllYear(mark), sc.addConversation(mark))
	return sc
}

// fullForm has every kind of question.
func fullForm(mark string) J {
	experienced := J{"question": "kind", "equals": "경력" + mark}
	return J{"fields": J{"photo": "off"}, "questions": []J{
		{"id": "kind", "label": "지원 구분", "type": "choice", "required": true, "options": []string{"신입", "경력" + mark}},
		{
			"id":          "jobs",
			"label":       "경력 사항" + mark,
			"type":        "group",
			"required":    true,
			"show_if":     experienced,
			"max_entries": 3,
			"help":        "최근 경력부터 적어 주세요." + mark,
			"questions": []J{
				{"id": "company", "label": "회사" + mark, "type": "text", "required": true}, {"id": "from", "label": "시작일", "type": "date"},
			},
		},
		{"id": "years", "label": "경력 연수", "type": "number", "show_if": experienced},
		{
			"id":         "essay",
			"label":      "자기소개서",
			"type":       "long_text",
			"required":   true,
			"min_length": 10,
			"max_length": 500,
			"help":       "지원한 이유를 적어 주세요." + mark,
		},
		{"id": "work", "label": "포트폴리오", "type": "file", "help": "하나의 파일로 보내 주세요." + mark},
	}}
}

// addApplicantsSide adds a brand, a draft, and an application to a full form. It returns their pages.
func (sc scene) addApplicantsSide(mark string) []string {
	const unsafe = "\n\n[link](javascript:alert(1)) <javascript:alert(1)> ![picture](javascript:alert(1))"
	words := "# 하는 일\n\n- **채용**과 [평가](https://example.com)" + mark + map[bool]string{true: unsafe}[mark != ""]
	sc.Do(
		"PATCH /v1/company/brand",
		J{
			"colour":       "#ffe14d",
			"introduction": words,
			"logo":         sc.Upload("", application.Logo, "logo"+mark+".jpg", sample.Photo(60, 60)),
			"cover":        sc.Upload("", application.Cover, "cover.jpg", sample.Photo(300, 100)),
		},
		nil,
	)
	p := sc.NewPosting(fullForm(mark), J{"title": "신입·경력 공채", "team": "경영지원" + mark, "employment_type": "full_time", "description": words})
	me := sc.ApplyAs(
		p,
		30,
		J{
			"channel":     "wanted" + mark,
			"talent_pool": true,
			"resume":      sc.Upload(p, application.Resume, "이력서"+mark+".exe", []byte("MZ\x00")),
			"answers": J{
				"kind": "경력" + mark, "jobs": []J{{"company": "예시상사" + mark, "from": "2024-03-04"}, {"company": "보기물산"}}, "years": 4.5,
				"essay": "사람이 일에 집중할 수 있게 돕고 싶습니다." + mark, "work": sc.Upload(p, application.Attachment, "작업"+mark+".txt", []byte("A")),
			},
		},
	)
	me.Correct(J{"name": "송하늘"})
	sc.Settle()
	channel, at := "?channel="+url.QueryEscape("wanted"+mark), "/console/postings/"+p
	return []string{
		careers(sc.Stack, p) + channel,
		"/careers/" + sc.ID + channel + "&team=none",
		careers(sc.Stack, p) + "/received?number=" + me.Number,
		me.Page() + "?saved=address",
		me.Page() + "/edit",
		me.Page() + "/withdraw",
		"/application/lost/" + sc.ID + "?sent=yes",
		"/application/withdrawn/" + sc.ID,
		at + channel,
		at + "/edit",
		at + "/add",
		"/console/postings/" + sc.Create("POST /v1/postings/"+p+"/copy", nil),
		"/console/applicants/" + me.ApplicantID,
		"/console/applicants/" + me.ApplicantID + "/edit",
		"/console/applicants" + channel + "&column=jobs&posting_id=" + p,
	}
}

// addReviews has the reviewer and the admin halfway through some applicants in screening.
func (sc scene) addReviews(ids []string, mark string) {
	p, a, team := sc.ids["posting"], sc.ids["applicant"], []stacktest.Member{{Company: sc.Company}, {Company: sc.Company}}
	team[0].MemberID, team[1].MemberID = sc.Create(
		"POST /v1/postings/"+p+"/reviewers",
		J{"email": reviewer, "name": "한서준" + mark},
	), access.MemberID(
		sc.ID,
		stacktest.Admin,
	)
	sc.Do(
		"PATCH /v1/postings/"+p,
		J{"scorecards": J{"screening": J{"criteria": []J{{"id": "a", "label": "직무 역량" + mark, "weight": 2}, {"id": "b", "label": "전달력"}}}}},
		nil,
	)
	sc.Settle()
	sc.ids["assignment"] = sc.Assign(p, 2, team, J{"stage": "screening", "filter": J{"stage": "screening"}}).ID
	for r, m := range team {
		m.Client.OnBehalfOf = m.MemberID
		for _, id := range ids[:2] {
			m.Do("PUT /v1/applicants/"+id+"/reviews/screening", J{"scores": J{"a": 5 - 3*r, "b": 4 - r}, "comment": "장애 대응 경험이 구체적입니다." + mark}, nil)
		}
		m.Do("POST /v1/applicants/"+ids[0]+"/notes", J{"text": "과제를 함께 보면 좋겠습니다." + mark}, nil)
	}
	sc.ids["file"] = sc.Create(
		"POST /v1/applicants/"+a+"/files",
		J{"upload": sc.Upload(p, application.Attachment, "과제"+mark+".txt", []byte("A"))},
	)
	sc.Settle()
}

// addInterviews has two applicants booked and one invited, and messages in every state. It returns their pages.
func (sc scene) addInterviews(ids []string, mark string) []string {
	p, at := sc.ids["posting"], "/console/postings/"+sc.ids["posting"]
	slots := sc.LaySlots(
		p,
		4,
		J{"capacity": 2, "location": "본사 3층 회의실" + mark, "interviewers": []string{access.MemberID(sc.ID, reviewer), sc.ids["member"]}},
	)
	me, invited := sc.ApplyAs(p, 31, J{"name": "윤도현" + mark}), sc.ApplyAs(p, 32)
	sc.ids["slot"], sc.ids["invitation"] = slots[0], sc.Invite(p, append(ids, me.ApplicantID, invited.ApplicantID)...).ID
	me.Book(slots[0])
	sc.Do("PUT /v1/applicants/"+ids[0]+"/booking", J{"slot_id": slots[0]}, nil)
	words := J{"subject": "{{posting}} 안내" + mark, "body": "{{name}} 님, 안녕하세요.\n\n{{link}}" + mark}
	sc.ids["template"] = sc.Create("POST /v1/templates", J{"name": "면접 안내" + mark, "translations": J{"ko": words}})
	sc.Message(sc.Create("POST /v1/messages", stacktest.With(words, J{"posting_id": p, "ids": []string{me.ApplicantID}, "tells": true})))
	sc.MoveQuietly(p, "rejected", ids[0])
	sc.ids["message"] = sc.Announce(p, J{"dry_run": true}).ID
	return []string{
		me.Page(),
		me.Page() + "/interview",
		invited.Page(),
		"/console/applicants/" + me.ApplicantID,
		"/console/applicants/" + ids[0],
		at + "/templates?template=" + sc.ids["template"],
		"/console/messages/" + sc.ids["invitation"],
		"/console/messages/" + sc.Announce(p, J{"send_at": sc.Now().AddDate(0, 1, 0)}).ID,
		"/console/applicants?told=false&posting_id=" + p,
	}
}

// addPositions has a round of two positions, with an applicant who was moved to the other. It returns its pages.
func (sc scene) addPositions(mark string) []string {
	first, second := "백엔드"+mark, "디자인"+mark
	p := sc.NewPosting(J{
		"title": "2027 신입 공채", "position_question": "job", "blind_stages": []string{"applied"}, "blind_file": "work",
		"questions": []J{
			{"id": "job", "label": "지원 직무", "type": "choice", "options": []string{first, second}}, {"id": "work", "label": "포트폴리오", "type": "file"},
		},
		"scorecards": J{"applied": J{"scale": 10, "bonus": []J{{"question": "job", "equals": first, "percent": 5}}}},
		"positions": J{second: J{"target": 2, "scorecards": J{"applied": J{
			"scale": 100, "criteria": []J{{"id": "overall", "label": "조형 감각", "guidance": "포트폴리오를 봅니다." + mark}},
		}}}},
	})
	me, other := sc.ApplyAs(p, 41, J{"answers": J{"job": first}}), sc.Apply(p, 42, J{"answers": J{"job": first}})
	scorer := stacktest.Member{Company: sc.Company}
	scorer.Client.OnBehalfOf = access.MemberID(sc.ID, stacktest.Admin)
	scorer.Score(other, 8, J{"recommendation": "yes", "comment": "함께 일하고 싶습니다." + mark})
	sc.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"position": second}, nil)
	sc.Do("PUT /v1/applicants/"+me.ApplicantID+"/told-position", J{"position": second}, nil)
	sc.LaySlots(p, 1, J{"positions": []string{second}})
	at := "/console/postings/" + p
	return []string{
		me.Page(), at + "/positions", at + "/edit", at + "/reviews", at + "/report", at + "/slots", at + "/interviews",
		at + "/scorecard?stage=applied", at + "/scorecard?stage=applied&position=" + url.QueryEscape(second),
		at + "/comparison?id=" + other + "&id=" + me.ApplicantID, "/console/applicants?posting_id=" + p,
		"/console/applicants/" + me.ApplicantID, "/console/applicants/" + me.ApplicantID + "?view=review",
		"/console/applicants/" + other + "?view=review", "/console/applicants/" + other + "/pack?stage=interview",
	}
}

// addKeeping has an erasure, and an applicant whose withdrawal waits for a hold. It returns their pages.
func (sc scene) addRetention(mark string) []string {
	me := sc.ApplyAs(sc.ids["posting"], 33)
	sc.Do("PUT /v1/applicants/"+me.ApplicantID+"/hold", J{"reason": "노동위원회 진정 대응" + mark, "until": sc.Now().AddDate(0, 3, 0)}, nil)
	me.Do(me.Route("DELETE"), nil, nil)
	sc.Do("DELETE /v1/applicants/"+sc.Register(sc.ids["posting"], 34, 1)[0], nil, nil)
	sc.ids["erasure"] = sc.Erasures()[0].ID
	return []string{me.Page(), "/console/applicants/" + me.ApplicantID, "/console/settings/log?applicant_id=" + me.ApplicantID}
}

// addRecord has a posting with changed answers, files and reviews, a withdrawal and two duplicates, and one that
// is erased. It returns their pages.
func (sc scene) addRecord(mark string) []string {
	p := sc.NewPosting(J{"title": "데이터 분석가", "questions": []J{
		{
			"id":       "pay",
			"label":    "희망 연봉" + mark,
			"type":     "text",
			"audience": "recruiters",
		},
		{"id": "care", "label": "필요한 편의" + mark, "type": "text", "sensitive": true},
	}})
	resume := func(name string) string { return sc.Upload(p, application.Resume, name+mark+".txt", []byte(name)) }
	me, left := sc.ApplyAs(p, 35, J{"answers": J{"pay": "5,000만 원" + mark}, "resume": resume("처음 이력서")}), sc.ApplyAs(p, 36)
	duplicate, scorer := sc.Register(p, 35, 1)[0], sc.Company
	sc.Register(p, 37, 2)
	sc.Settle()
	scorer.Client.OnBehalfOf = access.MemberID(sc.ID, stacktest.Admin)
	for _, score := range []int{2, 4} {
		scorer.Do(
			"PUT /v1/applicants/"+me.ApplicantID+"/reviews/applied",
			J{"scores": J{"overall": score}, "comment": fmt.Sprint("다시 보았습니다. ", score, mark)},
			nil,
		)
	}
	me.Correct(J{"answers": J{"pay": "6,000만 원" + mark}, "resume": resume("새 이력서")})
	left.Do(left.Route("POST")+"/withdrawal", J{"comment": "다른 회사에 입사합니다." + mark}, nil)
	sc.MoveQuietly(p, "offer", me.ApplicantID)
	sc.Announce(p)
	preview := sc.Create(
		"POST /v1/moves",
		J{"posting_id": p, "filter": J{"stage": "applied"}, "to_stage": "rejected", "notify": true, "dry_run": true},
	)
	sc.MoveQuietly(p, "rejected", duplicate)

	erased := sc.NewPosting(J{"title": "지난 공채" + mark})
	sc.Register(erased, 39, 2)
	sc.Do("PATCH /v1/postings/"+erased, J{"status": "closed"}, nil)
	sc.Settle()
	sc.Do("DELETE /v1/postings/"+erased, nil, nil)
	sc.Pass(3 * time.Minute)
	return []string{
		careers(sc.Stack, p), me.Page(), me.Page() + "/edit", left.Page(), left.Page() + "/erase", "/console/applicants/" + me.ApplicantID,
		"/console/applicants/" + left.ApplicantID, "/console/moves/" + preview, "/console/postings/" + erased + "/report",
	}
}

// postingTeam restricts a posting to the scene's recruiter and reviewer.
func (sc scene) postingTeam() J {
	return J{"restricted": true, "recruiters": []string{sc.ids["member"]}, "reviewers": []string{access.MemberID(sc.ID, reviewer)}}
}

func careers(s *stacktest.Stack, postingID string) string {
	return "/careers/" + s.ID + "/" + postingID
}

// request returns a route's method, and its path in the scene.
func (sc scene) request(route console.Route) (method, path string) {
	sc.T.Helper()
	method, path, _ = strings.Cut(route.Pattern, " ")
	for name, id := range sc.ids {
		path = strings.ReplaceAll(path, "{"+name+"}", id)
	}
	if strings.Contains(path, "{") {
		sc.T.Fatalf("the scene has nothing for %s", route.Pattern)
	}
	return method, "/console" + path
}

// pages is every page that a link can open.
func (sc scene) pages() (paths []string) {
	for _, route := range console.Routes() {
		if method, path := sc.request(
			route,
		); method == http.MethodGet && !strings.HasSuffix(route.Pattern, "/file") && !strings.Contains(route.Pattern, "/files/") &&
			!strings.Contains(route.Pattern, "/sign-on/") && !strings.Contains(route.Pattern, "/conversation/") {
			paths = append(paths, path)
		}
	}
	return append(paths, sc.more...)
}

// restrict restricts the scene's posting, and every other in which something has failed.
func (sc scene) restrict() {
	sc.Settle()
	for _, dead := range sc.DeadLetters() {
		sc.Do("PATCH /v1/postings/"+dead.PostingID, J{"restricted": true, "recruiters": []string{sc.ids["member"]}}, nil)
	}
	sc.Do("PATCH /v1/postings/"+sc.ids["posting"], sc.postingTeam(), nil)
}
