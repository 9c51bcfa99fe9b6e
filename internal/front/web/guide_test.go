package web_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

var drawGuide = flag.Bool("draw-guide", false, "write the screenshots of docs/guide; it needs a Korean font")

const guideFolder = "../../../docs/guide"

// story is the words of the invented round that a guide shows.
type story struct {
	company, title, about, question, answer, comment, room string
	criteria, reviewers                                    [2]string
	people                                                 []string // each a name and an email's local part
}

var stories = map[string]story{
	"en": {
		"Example Works",
		"Backend engineer",
		"Help us build a service that loses no application.\n\n## You will\n- design and run services in Go\n- keep data right when things fail",
		"Why this job?",
		"I like systems that do not hide their failures.",
		"Clear about what went wrong, and why.",
		"Room 3",
		[2]string{"Skill", "Clarity"},
		[2]string{"Rae Lindqvist", "Omar Haddad"},
		[]string{
			"Amara Okafor/amara",
			"Jürgen Müller/jurgen",
			"María Peña/maria",
			"Nguyễn Văn An/an",
			"Priya Nair/priya",
			"Tom Becker/tom",
			"Yuna Park/yuna",
			"Léa Martin/lea",
		},
	},
	"ko": {
		"예시소프트", "백엔드 개발자", "지원서를 한 건도 잃지 않는 서비스를 함께 만들 동료를 찾습니다.\n\n## 하는 일\n- Go로 서비스를 설계하고 운영합니다.\n- 장애가 나도 데이터가 맞게 합니다.",
		"지원 동기", "실패를 숨기지 않는 시스템을 만들고 싶어 지원합니다.", "장애의 원인을 분명하게 설명합니다.", "본사 3층 회의실",
		[2]string{"직무 역량", "전달력"}, [2]string{"한서준", "오하린"},
		[]string{"김민준/minjun", "이서연/seoyeon", "박지호/jiho", "최수아/sua", "정하준/hajun", "임도윤/doyun", "서유진/yujin", "배소율/soyul"},
	},
}

// tour is a browser that remembers what it has shown.
type tour struct {
	*browser
	language string
	read     strings.Builder
	pictures []string
}

func (g *tour) visit(path string) { g.open(path); g.look() }

func (g *tour) look() { g.read.WriteString(g.eval("document.body.textContent")) }

func (g *tour) picture(name string, width, height int64) {
	g.look()
	must(g.browser, "resize", chromedp.EmulateViewport(width, height))
	name = fmt.Sprintf("images/%s-%s.png", g.language, name)
	if g.pictures = append(g.pictures, name); *drawGuide {
		g.stack.Must(os.WriteFile(filepath.Join(guideFolder, name), must(g.browser, name, chromedp.CaptureScreenshot()), 0o600))
	}
	must(g.browser, "resize", chromedp.EmulateViewport(1100, 760))
}

// The guide's pictures are this round's, and what it puts in bold stands on one of these pages.
func TestGuideShowsTheProductAsItIs(t *testing.T) {
	checkGuide(t, "README", func(g *tour) { g.round(stories[g.language]) })
}

// checkGuide walks through a part of the guide in each language, and compares the part with what the pages showed.
func checkGuide(t *testing.T, part string, walk func(*tour), expected ...string) {
	for language, file := range map[string]string{"en": part + ".md", "ko": part + ".ko.md"} {
		t.Run(language, func(t *testing.T) {
			if language == "ko" && part != "README" {
				stacktest.Slow(t)
			}
			s := stacktest.New(t)
			g := &tour{browser: newBrowser(t, s, expected...), language: language}
			walk(g)
			guide, err := os.ReadFile(filepath.Join(guideFolder, file))
			s.Must(err)
			equal(t, "the pictures", fmt.Sprint(regexp.MustCompile(`images/[a-z-]+\.png`).FindAllString(string(guide), -1)), fmt.Sprint(g.pictures))
			for _, bold := range regexp.MustCompile(`\*\*(.+?)\*\*`).FindAllStringSubmatch(string(guide), -1) {
				if !strings.Contains(g.read.String(), bold[1]) {
					t.Errorf("no page says %q", bold[1])
				}
			}
		})
	}
}

func (g *tour) round(words story) {
	s := g.stack
	s.Do("PATCH /v1/company", J{"name": words.company, "language": g.language}, nil)
	s.Do("PATCH /v1/company/brand", J{"colour": "#348662", "logo": s.Upload("", application.Logo, "logo.png", sample.Logo())}, nil)
	p := s.NewPosting(J{
		"title":                   words.title,
		"language":                g.language,
		"description":             words.about,
		"decision_retention_days": 180,
		"closes_at":               s.Now().AddDate(0, 0, 14).Truncate(time.Hour),
		"questions":               []J{{"id": "why", "label": words.question, "type": "long_text", "required": true, "max_length": 500}},
		"scorecards": J{
			"screening": J{"criteria": []J{{"id": "a", "label": words.criteria[0], "weight": 2}, {"id": "b", "label": words.criteria[1]}}},
		},
	})
	at, list := "/console/postings/"+p, "/console/applicants?posting_id="+p
	g.inZone("Asia/Seoul")
	g.open("/console/sign-in?lang=" + g.language)
	g.signIn(s.ID)
	g.visit("/console/postings/new")
	g.open(at + "/edit")
	g.picture("post", 1100, 760)
	g.open(careers(s, p))
	g.picture("apply", 375, 700)

	var people []stacktest.Self
	var ids []string
	for n, person := range words.people {
		name, mailbox, _ := strings.Cut(person, "/")
		resume := s.Upload(p, application.Resume, mailbox+".docx", sample.DOCX(name+"\n"+words.answer))
		me := s.ApplyAs(
			p,
			n,
			J{
				"name":    name,
				"email":   mailbox + "@example.com",
				"channel": []string{"wanted", "referral", "linkedin"}[n%3],
				"answers": J{"why": words.answer},
				"resume":  resume,
			},
		)
		people, ids = append(people, me), append(ids, me.ApplicantID)
		s.Pass(time.Duration(3+n%3*5) * time.Hour)
	}
	s.MoveQuietly(p, "screening", ids[:6]...)
	team := s.NewReviewers(p, "first", "second")
	for r, m := range team {
		s.Do("PATCH /v1/members/"+m.MemberID, J{"name": words.reviewers[r]}, nil)
	}
	s.Assign(p, 2, team, J{"stage": "screening", "filter": J{"stage": "screening"}})
	for r, m := range team {
		for n, id := range ids[:6] {
			m.Do("PUT /v1/applicants/"+id+"/reviews/screening", J{"scores": J{"a": 5 - n*2/3, "b": 5 - (n+r)%3}, "comment": words.comment}, nil)
		}
	}
	s.Pass(48 * time.Hour)
	g.signIn(s.ID)
	g.visit("/console")
	g.visit(at)
	g.visit(at + "/reviews")
	g.visit("/console/applicants/" + ids[0])
	g.open(list + "&sort=-score")
	g.picture("screen", 1100, 760)
	g.open(link(s, s.ID, team[0].Email))
	g.follow("main button")
	g.open("/console/applicants/" + ids[0] + "?view=review")
	g.picture("score", 1100, 640)

	s.MoveQuietly(p, "interview", ids[:3]...)
	s.MoveQuietly(p, "rejected", ids[3:]...)
	s.Settle()
	g.signIn(s.ID)
	g.visit(at)
	g.follow("[data-untold] button")
	g.look()
	g.follow("[name=composed]")
	g.picture("announce", 1100, 1180)
	g.follow("[value=now]")
	g.until(element("[data-state=done]"))

	thursday := s.Now().AddDate(0, 0, 11-int(s.Now().Weekday()))
	s.Do("POST /v1/postings/"+p+"/slots", J{"stage": "interview", "day": J{
		"date": thursday.Format(
			time.DateOnly,
		),
		"from":         "10:00",
		"to":           "14:00",
		"minutes":      50,
		"gap":          10,
		"location":     words.room,
		"interviewers": []string{team[0].MemberID},
	}}, nil)
	s.Invite(p, ids[:3]...)
	slots := s.Slots(p)
	people[0].Book(slots[0].ID)
	people[1].Book(slots[2].ID)
	s.Settle()
	g.open(at + "/interviews")
	g.picture("interviews", 1100, 720)
	g.open(people[2].Page() + "/interview")
	g.picture("book", 375, 640)

	s.Pass(12 * stacktest.Day)
	s.MoveQuietly(p, "hired", ids[0])
	s.MoveQuietly(p, "rejected", ids[1:3]...)
	s.Settle()
	g.signIn(s.ID)
	g.open(at + "/report")
	g.picture("report", 1100, 760)

	s.PassDays(190)
	g.signIn(s.ID)
	g.visit("/console/dead-letters")
	g.open("/console/settings/erasures/" + s.Certified()[0].ID)
	g.picture("erase", 1100, 760)
}
