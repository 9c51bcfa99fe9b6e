package web_test

import (
	"net/url"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// addAllYear has a posting with an owner, a transfer to it, and offers in several states. It returns their pages.
func (sc scene) addAllYear(mark string) []string {
	p, boss := sc.ids["posting"], sc.NewMember("Boss", access.Reviewer)
	to := sc.NewPosting(J{"title": "플랫폼 엔지니어" + mark, "owner": boss.MemberID, "target": 1, "followers": []string{stacktest.Admin}})
	reasons := []J{{"id": "visa", "label": "비자 문제" + mark, "by": "company"}, {"id": "pay", "label": "연봉", "by": "applicant"}}
	sc.Do("PATCH /v1/company", J{"reasons": reasons}, nil)
	terms := func(p string) J {
		return J{
			"terms":       J{"salary": 61_500_000, "currency": "KRW", "starts_on": "2030-03-02", "text": "연봉 기준, 수습 3개월" + mark},
			"attachments": []string{sc.Upload(p, application.Attachment, "근로계약서"+mark+".txt", []byte("A"))},
		}
	}
	me, old := sc.ApplyAs(to, 43, J{"name": "오세린" + mark}), sc.Apply(p, 43)
	sc.Do("PATCH /v1/applicants/"+old, J{"stage": "rejected", "reason": "visa", "referrer": "한서준" + mark, "profile_url": "example.com/a"}, nil)
	sc.Create("POST /v1/applicants/"+old+"/notes", J{"text": "@Boss 확인 부탁드립니다."})
	sent, waiting := sc.SendOffer(me.ApplicantID, terms(to)), sc.Apply(p, 44, J{"answers": J{"why": "A"}})
	sc.Do("PATCH /v1/offers/"+sent, J{"terms": J{"salary": 63_000_000}, "approver": access.MemberID(sc.ID, stacktest.Admin)}, nil)
	sc.Transfer(p, to, []string{waiting}, J{"keep": true})
	o := sc.NewOffer(waiting, sc.Now(), terms(p), J{"approver": access.MemberID(sc.ID, reviewer)})
	sc.ids["offer"], sc.ids["upload"] = o.ID, o.Attachments[0].UploadID
	sc.Settle()
	sc.ids["transfer"] = sc.Transfer(p, to, []string{sc.ids["applicant"]}, J{"dry_run": true}).ID
	return []string{
		me.Page(), "/console/offers/" + sent, "/console/applicants/" + me.ApplicantID, "/console/applicants/" + old,
		"/console/applicants?posting_id=" + to, "/console/postings/" + to + "/board", "/console?q=" + url.QueryEscape("플랫폼"+mark),
		"/console/applicants/" + sc.Others(waiting)[0].ID, "/console/report?from=&to=",
	}
}

// anOffer waits for whoever will send the request or, if they may not approve it, for the reviewer.
func anOffer(d *draft) {
	anApplicant(d)
	approver := addresses[d.who]
	if d.who == asNobody || d.who == asOutsider {
		approver = reviewer
	}
	upload := d.Upload(d.ids["posting"], application.Attachment, "a.txt", []byte("A"))
	o := d.NewOffer(d.ids["applicant"], d.Now(), J{"approver": access.MemberID(d.ID, approver), "attachments": []string{upload}})
	d.ids["offer"], d.ids["upload"] = o.ID, upload
	d.Settle()
}

func aReadyOffer(d *draft) {
	anApplicant(d)
	d.ids["offer"] = d.NewOffer(d.ids["applicant"], d.Now()).ID
}

func aSentOffer(d *draft) {
	anApplication(d)
	anUpload(d)
	d.ids["offer"] = d.SendOffer(d.ids["application"], J{"attachments": []string{d.ids["upload"]}})
}

// aMatch is another application of the applicant's.
func aMatch(d *draft) {
	anApplicant(d)
	d.ids["other"] = d.Register(d.NewPosting(d.postingTeam()), 100+d.n, 1)[0]
}

func aTarget(d *draft) { d.ids["target"] = d.NewPosting() }

func aTransfer(d *draft) {
	aTarget(d)
	aPreview("transfer", J{"to_posting": d.ids["target"]})(d)
}

var (
	someTerms    = body(J{"terms": J{"text": "A"}, "reply_by": "{tomorrow}"})
	revisesOffer = does("PATCH /v1/offers/{offer}", J{"terms": J{"salary": 5}})
	dismisses    = does("PUT /v1/applicants/{applicant}/applications/{other}/dismissal", nil)
)

// unsubscribed makes a subscription a change.
func unsubscribed(d *draft) {
	if d.who != asNobody && d.who != asReviewer {
		stacktest.Company{T: d.t, Client: d.clientOf(d.who)}.Do("PUT /v1/report/subscription", J{"weekly": false}, nil)
	}
}

var allYearPermissions = []permission{
	may(members, "GET /v1/applicants/{id}/applications"),
	may(recruiters, "PUT /v1/applicants/{id}/applications/{other}/dismissal", aMatch),
	may(recruiters, "DELETE /v1/applicants/{id}/applications/{other}/dismissal", aMatch, dismisses),
	may(recruiters, "POST /v1/transfers", anApplicant, aTarget,
		body(J{"posting_id": "{posting}", "ids": []string{"{applicant}"}, "to_posting": "{target}"})),
	may(recruiters, "GET /v1/transfers/{id}"),
	may(recruiters, "POST /v1/applicants/{id}/offers", anApplicant, someTerms),
	may(recruiters, "GET /v1/applicants/{id}/offers", aReadyOffer),
	may(members, "GET /v1/approvals"),
	may(members, "GET /v1/offers/{id}", anOffer),
	may(recruiters, "PATCH /v1/offers/{id}", aReadyOffer, someTerms),
	may(members, "POST /v1/offers/{id}/approve", anOffer, body(J{"version": 1})),
	may(recruiters, "POST /v1/offers/{id}/send", aReadyOffer),
	may(members, "POST /v1/offers/{id}/revoke", anOffer),
	may(anyone, "GET /v1/applications/{id}/offer", aSentOffer),
	may(anyone, "POST /v1/applications/{id}/offer/answer", aSentOffer, body(J{"accept": true})),
	may(recruiters, "GET /v1/report"),
	may(recruiters, "GET /v1/report/file"),
	may(recruiters, "GET /v1/report/subscription"),
	may(recruiters, "PUT /v1/report/subscription", unsubscribed, body(J{"weekly": true})),
	may(recruiters, "GET /v1/postings/{id}/notices"),
	may(recruiters, "PATCH /v1/postings/{id}/notices", aPosting, body(J{"templates": J{"hired": J{"subject": "A", "body": "A"}}})),

	may(recruiters, "GET /console/report"),
	may(recruiters, "POST /console/report", unsubscribed, fields("weekly=yes")),
	may(recruiters, "GET /console/report/file"),
	may(members, "GET /console/postings/{posting}/board"),
	may(recruiters, "GET /console/postings/{posting}/notices"),
	may(recruiters, "POST /console/postings/{posting}/notices", onPage("Save", ""), newSubjects),
	may(recruiters, "POST /console/applicants/{applicant}/decide", anApplicant, fields("seen=applied&stage=offer")),
	may(recruiters, "POST /console/applicants/{applicant}/reason", anApplicant, aQuietRejection, fields("seen=rejected&reason=visa")),
	may(recruiters, "POST /console/applicants/{applicant}/others", aMatch, fields("dismiss={other}")),
	may(recruiters, "POST /console/postings/{posting}/transfers", anApplicant, aTarget,
		fields("id={applicant}&asked=yes&to_posting={target}")),
	may(recruiters, "GET /console/transfers/{transfer}"),
	may(recruiters, "POST /console/transfers/{transfer}", anApplicant, aTransfer),
	may(recruiters, "GET /console/applicants/{applicant}/offer"),
	may(recruiters, "POST /console/applicants/{applicant}/offer", anApplicant, onPage("Save", "terms.salary=5")),
	may(members, "GET /console/offers"),
	may(members, "GET /console/offers/{offer}", anOffer),
	may(members, "POST /console/offers/{offer}", anOffer, fields("do=approve&version=1")),
	may(recruiters, "GET /console/offers/{offer}/edit"),
	may(recruiters, "POST /console/offers/{offer}/edit", aReadyOffer, onPage("Save", "terms.salary=5")),
	may(members, "GET /console/offers/{offer}/files/{upload}", anOffer),
	may(admins, "GET /console/settings/reasons"),
	may(admins, "POST /console/settings/reasons", onPage("Save", "reasons[0].label=A{n}")),
	may(anyone, "POST /application/{id}/{token}/offer", aSentOffer, fields("answer=accept")),
	may(anyone, "GET /application/{id}/{token}/offer/{upload}", aSentOffer),
}

var allYearForms = []formRule{
	form(repeatable, "/console/report", "/console/report", "Mail it to me", "", "", nil, unsubscribed),
	form(overwrites, thePosting+"/notices", thePosting+"/notices", "Save", "templates.receipt.ko.subject=A", "seen",
		does("PATCH /v1/postings/{posting}/notices", J{"templates": J{"receipt.ko": J{"subject": "B", "body": "B"}}}), aPosting),
	form(overwrites, theApplicant+"/decide", thePosting+"/board", "면접", "", "seen", hires, aPosting, anApplicant),
	form(overwrites, theApplicant+"/decide", thePosting+"/board", "불합격 > Turn them down", "", "seen", hires, aPosting, anApplicant),
	form(overwrites, theApplicant+"/reason", theApplicant, "Save the reason", "reason=visa", "seen seen_reason",
		does("PATCH /v1/applicants/{applicant}", J{"reason": "pay"}), anApplicant, aQuietRejection),
	form(adds, theApplicant+"/others", theApplicant, "Not the same", "", "", nil, aMatch),
	form(previews, thePosting+"/transfers", theList, "Transfer > Preview", everyone+"to_posting={target}", "", hires,
		aPosting, anApplicant, aTarget),
	form(adds, "/console/transfers/{transfer}", "/console/transfers/{transfer}", "Transfer", "", "", nil, anApplicant, aTransfer),
	form(adds, theApplicant+"/offer", theApplicant+"/offer", "Save", "terms.salary=5", "key", nil, anApplicant),
	form(overwrites, "/console/offers/{offer}", "/console/offers/{offer}", "Approve", "", "version", revisesOffer, anOffer),
	form(overwrites, "/console/offers/{offer}", "/console/offers/{offer}", "Send", "", "version", revisesOffer, aReadyOffer),
	form(overwrites, "/console/offers/{offer}/edit", "/console/offers/{offer}/edit", "Save", "terms.salary=7", "seen", revisesOffer,
		aReadyOffer),
	form(overwrites, "/console/settings/reasons", "/console/settings/reasons", "Save", "reasons[1].label=A{n}", "seen", func(d *draft) {
		d.Do("PATCH /v1/company", J{"reasons": []J{
			{"id": "visa", "label": d.fill("B{n}"), "by": "company"}, {"id": "pay", "label": "Pay", "by": "applicant"},
		}}, nil)
	}),
	form(overwrites, theApplication+"/offer", theApplication+"?lang=en", "Accept", "", "offer version", func(d *draft) {
		revisesOffer(d)
		d.Do(d.fill("POST /v1/offers/{offer}/send"), nil, nil)
	}, aSentOffer),
}
