package demo

import (
	"fmt"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

type opening struct {
	edit    posting.Edit
	people  []string // each a name, an email's local part and a stage
	answers func(n int) application.Answers
}

func openings() []opening {
	years := []string{"신입", "1~3년", "4~7년", "8년 이상"}
	return []opening{{
		edit: posting.Edit{Title: new("데이터 엔지니어"), Team: new("개발"), Status: new(posting.Draft)},
	}, {
		posting.Edit{
			Title: new("2027 상반기 신입·경력 공채"), Team: new("경영지원"), Location: new("부산"), Employment: new(posting.Employment("full_time")),
			Description: new("## 모집 분야\n\n| 직무 | 인원 |\n| --- | --- |\n| 인사 | 1명 |\n| 재무 | 2명 |\n\n## 전형 절차\n\n1. 서류 전형\n2. 면접\n3. 최종 합격"),
			Fields:      posting.Fields{Phone: posting.Required, Photo: posting.Off}, Questions: new(fullForm()), PositionQuestion: new("job"),
			Positions:   map[string]posting.PositionEdit{"인사": {Target: new(1)}, "재무": {Target: new(2)}},
			StaffFields: &[]posting.StaffField{{ID: "test", Label: "필기 점수", Type: posting.Number}},
		},
		[]string{"송하늘/haneul/applied", "오세진/sejin/applied"},
		func(n int) application.Answers {
			job := func(company, from, to string) string {
				return application.Answers{"company": {company}, "role": {"인사 담당"}, "from": {from}, "to": {to}}.Entry()
			}
			return application.Answers{
				"schools": {application.Answers{"school": {"예시대학교"}, "major": {"경영학"}}.Entry()}, "kind": {"경력"}, "years": {"4.5"},
				"job":   {[]string{"인사", "재무"}[n%2]},
				"jobs":  {job("예시상사", "2024-03-04", ""), job("보기물산", "2022-01-03", "2024-02-29")},
				"essay": {"사람이 일에 집중할 수 있는 제도를 만들고 싶습니다.\n\n두 회사에서 채용과 평가를 맡으며, 작은 불편을 먼저 고치는 일이 신뢰를 만든다는 것을 배웠습니다."}, "start": {"2027-03-02"},
			}
		},
	}, {
		posting.Edit{
			Title: new("Product Designer"), Language: new("en"), Team: new("디자인"), Location: new("Seoul or remote"),
			Employment:  new(posting.Employment("contract")),
			Description: new("Design the tools that recruiters use **all day**.\n\nYou will work with two engineers, from the first sketch to the shipped page."),
			Questions: &[]posting.Question{
				{ID: "portfolio", Label: "Portfolio", Type: posting.URL, Required: true},
				{ID: "tools", Label: "Tools you know", Type: posting.Choices, Options: []string{"Figma", "Sketch", "HTML and CSS"}},
			},
		},
		[]string{"Jürgen Müller/jurgen/interview", "Amara Okafor/amara/screening", "María José Peña/maria/applied", "Nguyễn Văn An/an/applied"},
		func(n int) application.Answers {
			return application.Answers{"portfolio": {fmt.Sprintf("https://example.com/portfolio/%d", n)}, "tools": {"Figma"}}
		},
	}, {
		posting.Edit{
			Title: new("백엔드 개발자 (Go)"), Team: new("개발"), Location: new("서울 성동구"),
			Employment: new(posting.Employment("full_time")), Followers: &[]string{"team@example.com"},
			Description: new("지원서를 한 건도 잃지 않는 서비스를 함께 만들 동료를 찾습니다.\n\n## 하는 일\n- Go와 AWS로 채용 서비스를 설계하고 운영합니다.\n- 장애가 나도 데이터가 맞는 시스템을 만듭니다."),
			Questions: &[]posting.Question{
				{ID: "years", Label: "경력", Type: posting.Choice, Options: years},
				{ID: "why", Label: "지원 동기", Type: posting.LongText},
			},
		},
		[]string{
			"김민준/minjun/offer", "이서연/seoyeon/interview", "박지호/jiho/interview", "최수아/sua/screening", "정하준/hajun/screening",
			"임도윤/doyun/screening", "한지민/jimin/screening", "서유진/yujin/screening", "문태오/taeo/screening", "배소율/soyul/screening", "신재원/jaewon/screening",
			"강지우/jiwoo/rejected", "조예린/yerin/applied", "윤도현/dohyun/applied", "남궁민서/minseo/applied", "조 예린/yerin/applied",
		},
		func(n int) application.Answers {
			return application.Answers{"years": {years[n%len(years)]}, "why": {"실패를 숨기지 않는 시스템을 만들고 싶어 지원합니다."}}
		},
	}}
}

// fullForm has every kind of question that a usual Korean application needs.
func fullForm() []posting.Question {
	experienced := &posting.Condition{Question: "kind", Equals: "경력"}
	return []posting.Question{
		{ID: "job", Label: "지원 직무", Type: posting.Choice, Required: true, Options: []string{"인사", "재무"}},
		{ID: "schools", Label: "학력", Type: posting.Group, Identifying: new(true), MaxEntries: 3, Questions: []posting.Question{
			{ID: "school", Label: "학교", Type: posting.Text, Required: true}, {ID: "major", Label: "전공", Type: posting.Text},
		}},
		{ID: "kind", Label: "지원 구분", Type: posting.Choice, Required: true, Options: []string{"신입", "경력"}},
		{ID: "years", Label: "경력 연수", Type: posting.Number, Required: true, ShowIf: experienced},
		{ID: "jobs", Label: "경력 사항", Type: posting.Group, Required: true, ShowIf: experienced,
			Help: "최근 경력부터 적어 주세요.", Questions: []posting.Question{
				{ID: "company", Label: "회사", Type: posting.Text, Required: true}, {ID: "role", Label: "직무", Type: posting.Text},
				{ID: "from", Label: "시작일", Type: posting.Date}, {ID: "to", Label: "종료일", Type: posting.Date},
			}},
		{ID: "essay", Label: "자기소개서", Type: posting.LongText, Required: true,
			Help: "지원한 이유와 입사 후 하고 싶은 일을 적어 주세요.", MinLength: 50, MaxLength: 1000},
		{ID: "portfolio", Label: "포트폴리오", Type: posting.File},
		{ID: "start", Label: "입사 가능일", Type: posting.Date},
	}
}
