package profile

import (
	"strings"
	"testing"

	"jiwon/internal/hiring/company/access"
)

func TestMentionNamesAMemberAsPeopleTypeIt(t *testing.T) {
	members := []*access.Member{
		{ID: "mina", Name: "Mina Park", Email: "mina.p@example.com"}, {ID: "lee", Name: "Mina Lee", Email: "ml@example.com"},
		{ID: "jun", Name: "한서준", Email: "seojun@example.com"}, {ID: "rae", Name: "Rae", Email: "rae@example.com"},
	}
	for text, want := range map[string]string{
		"@mina park, see": "mina", "(@MinaLee)": "lee", "@ml@example.com and @mina.p": "lee mina", "@한서준님 확인 부탁드려요": "jun",
		"＠Ｒａｅ @rae": "rae", "확인@한서준": "jun", "write to ada@rae.example": "", "@Raelynn @ noon": "", "@rae@other.example": "", "@Mina": "refused",
	} {
		found, err := mentioned(text, members)
		var got []string
		for _, m := range found {
			got = append(got, m.ID)
		}
		if err != nil {
			got = []string{"refused"}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %v, want %q", text, got, want)
		}
	}
}
