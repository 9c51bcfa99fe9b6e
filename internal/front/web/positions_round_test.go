package web_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// intake is the words of the invented round of five positions.
type intake struct {
	title, position, veteran, yes, link, score, criterion, guidance, comment, subject, body, offer string
	positions, reviewers, rooms                                                                    []string
}

var intakes = map[string]intake{
	"en": {
		"2027 graduate intake", "Which position?", "Are you a veteran?", "Yes", "Test link", "Test score", "Problem solving",
		"Ask about a bug that took them a day. Look for how they narrowed it down.", "Explains a hard bug step by step.",
		"Your online test", "Hello {{name}},\n\nHere is your test for {{position}}:\n", "{{name}}, we would like to hire you for {{position}}.",
		[]string{"Backend", "Design", "Data", "Sales", "Finance"}, []string{"Rae Lindqvist", "Omar Haddad"}, []string{"Room 3", "Studio"},
	},
	"ko": {
		"2027 신입 공채", "지원 직무", "취업지원 대상자입니까?", "예", "응시 링크", "테스트 점수", "문제 해결",
		"하루 넘게 걸린 문제를 물어보고, 원인을 좁혀 간 과정을 봅니다.", "어려운 문제를 차근차근 설명합니다.",
		"온라인 테스트 안내", "{{이름}} 님, 안녕하세요.\n\n{{직무}} 직무 테스트 링크입니다.\n", "{{이름}} 님, {{직무}} 직무에 최종 합격하셨습니다.",
		[]string{"백엔드", "디자인", "데이터", "영업", "재무"}, []string{"한서준", "오하린"}, []string{"3층 회의실", "스튜디오"},
	},
}

// intakeTour is a round in which only the applicants come by the API. The first three chose the first position, the next
// two the second, and the others one each.
type intakeTour struct {
	*tour
	intake
	id, at, list string
	people       []stacktest.Self
}

var chosen = []int{0, 0, 0, 1, 1, 2, 3, 4}

func TestRoundOfFivePositionsRunsFromTheFormToTheAnnouncement(t *testing.T) {
	t.Parallel()
	checkGuide(t, "positions", func(g *tour) {
		r := &intakeTour{tour: g, intake: intakes[g.language]}
		r.setUp()
		r.test()
		r.screen()
		r.interview()
		r.decide()
	})
}

func (g *tour) fill(values ...string) {
	g.t.Helper()
	for i := 0; i < len(values); i += 2 {
		g.choose(fmt.Sprintf("main [name=%q]", values[i]), values[i+1])
	}
}

func (g *tour) tick(name string, values ...string) {
	g.t.Helper()
	for _, value := range values {
		g.click(fmt.Sprintf("main [name=%q][value=%q]", name, value))
	}
}

// send presses a button, and remembers the pages before and after.
func (g *tour) send(selector string) { g.t.Helper(); g.look(); g.follow(selector); g.look() }

// confirm sends a preview, and waits until its work is done.
func (g *tour) confirm(selector string) {
	g.t.Helper()
	g.send(selector)
	g.stack.Settle()
	g.until(element("[data-state=done]"))
}

func (g *tour) signInAs(email string) {
	g.open(link(g.stack, g.stack.ID, email))
	g.follow("main button")
}

func (r *intakeTour) reviewer(n int) string { return fmt.Sprintf("reviewer%d@example.com", n) }

func (r *intakeTour) setUp() {
	s := r.stack
	r.inZone("Asia/Seoul")
	r.open("/console/sign-in?lang=" + r.language)
	r.signIn(s.ID)
	r.open("/console/settings")
	r.fill("name", stories[r.language].company)
	r.follow("main .primary")
	r.open("/console/postings/new")
	for range 2 {
		r.click("[data-rows=questions] [data-blocks] [data-add]")
	}
	r.fill("title", r.title, "language", r.language,
		"new1.label", r.position, "new1.type", "choice", "new1.options", strings.Join(r.positions, "\n"),
		"new2.label", r.veteran, "new2.type", "choices", "new2.options", r.yes, "new2.audience", "recruiters")
	r.send("main .primary")
	r.id = r.eval(`location.pathname.split("/").pop()`)
	r.at, r.list = "/console/postings/"+r.id, "/console/applicants?posting_id="+r.id
	questions := s.Posting(r.id).Questions

	r.send("[data-positions]")
	r.fill("position_question", questions[0].ID)
	r.send("main .primary")
	for _, position := range r.positions {
		r.fill("positions."+position+".target", "1")
	}
	r.send("main .primary")
	for n, name := range r.reviewers {
		r.visit(r.at + "/reviews")
		r.fill("name", name, "email", r.reviewer(n), "position", r.positions[n])
		r.send("[data-invite]")
	}
	r.open(r.at + "/positions")
	r.picture("positions", 1100, 860)

	r.open(r.at + "/scorecard?stage=screening")
	r.click("[data-rows=criteria] [data-add]")
	r.click("[data-rows=bonus] [data-add]")
	r.fill("scale", "100", "new1.label", r.criterion, "new1.guidance", r.guidance, "new2.question", questions[1].ID+":"+r.yes, "new2.points",
		"5%")
	r.eval("scrollTo(0, 0)")
	r.picture("scorecard", 1100, 1020)
	r.send("main .primary")

	r.open(r.at)
	r.send("[data-staff-fields]")
	r.click("[data-add]")
	r.click("[data-add]")
	r.fill("new1.label", r.link, "new1.type", "url", "new2.label", r.score, "new2.type", "number")
	r.send("main .primary")

	for n, person := range stories[r.language].people {
		name, _, _ := strings.Cut(person, "/")
		answers := J{questions[0].ID: r.positions[chosen[n]]}
		if n == 1 {
			answers[questions[1].ID] = []string{r.yes}
		}
		r.people = append(r.people, s.ApplyAs(r.id, n, J{"name": name, "answers": answers}))
	}
}

// update brings a spreadsheet back with one value for each applicant.
func (r *intakeTour) update(column string, value func(n int) any) {
	file := "Email," + column + "\n"
	for n := range r.people {
		file += fmt.Sprint(stacktest.Email(n), ",", value(n), "\n")
	}
	r.open(r.list)
	r.send("[data-update]")
	r.attach("[type=file]", "results.csv", []byte(file))
	r.until(element("[name=upload]") + ".value")
	r.follow("main .primary")
	r.until(element("[name=confirmed]"))
	r.confirm("[name=confirmed]")
}

// selectAll ticks everyone in a list.
func (r *intakeTour) selectAll(query string) {
	r.visit(r.list + query)
	r.click("[data-all]")
}

func (r *intakeTour) move(query, stage string) {
	r.selectAll(query)
	r.fill("to_stage", stage)
	r.send("[data-move]")
	r.confirm("[data-silent]")
}

func (r *intakeTour) test() {
	fields := r.stack.Posting(r.id).StaffFields
	r.update(r.link, func(n int) any { return fmt.Sprint("https://tests.example.com/", 700+n) })
	r.selectAll("")
	r.send("[data-write]")
	r.fill("subject", r.subject, "body", r.body+"{{field."+fields[0].ID+"}}")
	r.send("[name=composed]")
	r.confirm("[value=now]")
	for n := range r.people {
		mails := r.stack.MailsTo()[stacktest.Email(n)]
		body := mails[len(mails)-1].Body
		equal(r.t, "the links in "+body, fmt.Sprint(regexp.MustCompile(`example\.com/7\d+`).FindAllString(body, -1)), fmt.Sprint("[example.com/", 700+n, "]"))
		equal(r.t, "it names their position", strings.Contains(body, r.positions[chosen[n]]), true)
	}
	r.update(r.score, func(n int) any { return []int{88, 81, 90, 75, 79, 93, 41, 70}[n] })
	r.move("&where="+fields[1].ID+">=70", "screening")
	equal(r.t, "those who passed the test", len(r.stack.Find("stage", "screening")), 7)
}

func (r *intakeTour) screen() {
	r.open(r.at + "/reviews?stage=screening")
	r.send("[data-assign]")
	r.fill("per_applicant", "1")
	r.send("main .primary")
	r.sees("[data-shares]", r.reviewers[0]+" +3")
	r.sees("[data-shares]", r.reviewers[1]+" +2")
	r.confirm("main .primary")
	for n, scores := range [][]string{{"84", "80", "82"}, {"65", "90"}} {
		r.signInAs(r.reviewer(n))
		r.open(r.list)
		r.sees("[data-total]", fmt.Sprint(len(scores)))
		r.open("/console/reviews")
		r.send("[data-start]")
		for _, score := range scores {
			r.write(".points", score)
			r.tick("recommendation", "yes")
			r.fill("comment", r.comment)
			if score == "84" {
				r.picture("points", 1100, 760)
			}
			r.send("[data-submit]")
		}
	}
	r.signIn(r.stack.ID)
	r.open(r.list + "&stage=screening&sort=-score")
	r.picture("ranking", 1100, 760)
	// With the bonus, the veteran's 80 is ahead of 84.
	r.move("&stage=screening&top=1&top_per=target", "interview")
	equal(r.t, "the best of each position", fmt.Sprint(r.in("interview")), "[1 4]")

	r.visit("/console/applicants/" + r.people[0].ApplicantID)
	r.fill("position", r.positions[1])
	r.send("[data-position] button")
	r.until(element("[data-position-untold]"))
	r.click("[name=stage][value=interview]")
	r.until(element("[value=interview][aria-current]"))
}

// in returns the numbers of the people in a stage.
func (r *intakeTour) in(stage string) (people []int) {
	for n, me := range r.people {
		if r.stack.Applicant(me.ApplicantID).Stage == stage {
			people = append(people, n)
		}
	}
	return people
}

func (r *intakeTour) interview() {
	s := r.stack
	date := s.Now().AddDate(0, 0, 5).Format(time.DateOnly)
	for n, room := range r.rooms {
		r.visit(r.at + "/slots")
		r.fill("day.date", date, "day.to", "12:00", "day.location", room)
		r.tick("day.interviewers", access.MemberID(s.ID, r.reviewer(n)))
		r.tick("day.positions", r.positions[n])
		r.send("main .primary")
	}
	r.send("[data-turnout] [data-invite]")
	r.send("[name=composed]")
	r.until(element("[data-positions]"))
	r.confirm("[value=now]")
	for n, room := range map[int]string{0: r.rooms[1], 1: r.rooms[0], 4: r.rooms[1]} {
		r.open(r.people[n].Page() + "/interview")
		offers := r.eval(element("main form") + ".textContent")
		equal(r.t, "the rooms on offer", fmt.Sprint(slices.DeleteFunc(slices.Clone(r.rooms), func(r string) bool { return !strings.Contains(offers, r) })), "["+room+"]")
		r.click("[name=slot_id]")
		r.follow(".send")
	}
	r.open(r.people[0].Page())
	equal(r.t, "their page shows the new position too early", strings.Contains(r.eval("document.body.textContent"), r.positions[1]), false)

	s.Pass(s.Slots(r.id)[0].StartsAt.Sub(s.Now()) - 10*time.Minute)
	r.signIn(s.ID)
	r.visit("/console/interviews")
	r.send("[data-packs]")
	equal(r.t, "packs", r.eval(`String(document.querySelectorAll("[data-pack]").length)`), "3")
	r.picture("pack", 1100, 760)
	r.open("/console/interviews")
	r.send("[data-reception]")
	r.write("[data-narrows]", r.people[1].Number)
	r.send("tbody tr:not([hidden]) [name=arrived]")
	r.until(element("#" + cssID(r.people[1].ApplicantID) + " [data-arrived]"))
	r.picture("reception", 1100, 480)
}

// cssID escapes an id that begins with a digit.
func cssID(id string) string { return fmt.Sprintf(`\%x %s`, id[0], id[1:]) }

func (r *intakeTour) decide() {
	r.selectAll("&stage=interview")
	r.send("[data-compare]")
	r.sees(".comparison", r.comment)
	equal(r.t, "the meeting sees a bonus", r.eval("String(!!"+element("[data-bonus]")+")"), "false")
	r.send("[data-private]")
	r.sees("[data-bonus]", "5.00")
	r.picture("comparison", 1100, 700)

	r.visit(r.list + "&stage=interview")
	r.tick("id", r.people[0].ApplicantID, r.people[1].ApplicantID)
	r.fill("to_stage", "hired")
	r.send("[data-move]")
	r.confirm("[data-silent]")
	r.selectAll("&stage=hired")
	r.send("[data-write]")
	r.fill("subject", r.title, "body", r.offer)
	r.tick("tells", "yes")
	r.send("[name=composed]")
	r.until(element("[data-positions]"))
	r.confirm("[value=now]")
	r.open(r.people[0].Page())
	r.sees("[data-position]", r.positions[1])
	r.until(element("[data-told]"))

	r.visit(r.at + "/report")
	rows := r.eval(`[...document.querySelectorAll("#positions tbody tr")].map((row) => row.innerText.match(/\d+/g).join("")).join(" ")`)
	equal(r.t, "target, applicants, in process, hired and not hired", rows, "12110 13210 11100 11100 11100")
	r.picture("targets", 1100, 620)
}
