package behaviour

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoticeTemplateSetThroughTheAPIServesEveryStage(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"templates": J{"notice": J{"subject": "Now {{stage}}", "body": "."}}}, nil)
	s.Do("PATCH /v1/applicants/"+s.Register(p, 0, 1)[0], J{"stage": "rejected", "notify": true}, nil)
	equal(t, "the subject", s.Sent("mail")[0].Subject, "Now 불합격")
}

func TestRemovedMemberFollowsNoPostingAnyMore(t *testing.T) {
	const leaving, staying = "leaving@example.com", "staying@example.com"
	s, p := setup(t, J{"followers": []string{leaving, staying}})
	var others []string
	for range 105 { // more than one transaction holds
		others = append(others, s.NewPosting(J{"followers": []string{leaving}}))
	}
	member := s.Create("POST /v1/members", J{"email": leaving})
	invitations := len(s.MailsTo()[leaving])
	s.Do("DELETE /v1/members/"+member, nil, nil)
	for _, id := range others {
		equal(t, "followers", s.Posting(id).Followers, nil)
	}
	s.Apply(p, 0)
	mails := s.MailsTo()
	equal(t, "mails to each", []int{len(mails[leaving]) - invitations, len(mails[staying])}, []int{0, 1})
}

func TestNameThatHoldsALinkOrAnAddressIsNotMailed(t *testing.T) {
	s, p := setup(t, J{"language": "en", "followers": []string{"team@example.com"}})
	lures := []string{
		"Claim your prize at https://prize.example",
		"prize.example",
		"ｐｒｉｚｅ．ｅｘａｍｐｌｅ",
		"prize。example",
		"Write to prize@example",
		"prize t.me/x",
		"prize 010-0000-1234",
	}
	for n, name := range lures {
		s.Do("PATCH /v1/applicants/"+s.Apply(p, n, J{"name": name}), J{"stage": "offer", "notify": true}, nil)
	}
	sent := append(s.Sent("mail"), s.Sent("alimtalk")...)
	equal(t, "receipts, notices, followers' mails and AlimTalk", len(sent), 4*len(lures))
	for _, m := range sent {
		if text := m.Subject + m.Body; strings.Contains(text, "prize") || strings.Contains(text, "ｐｒｉｚｅ") {
			t.Errorf("the company sent %q", text)
		}
	}
	for n, name := range []string{"J.R.R. Tolkien", "Martin Luther King Jr.", "A.Kumar", "Anne-Marie O'Neil", "홍길동"} {
		email := fmt.Sprintf("plain%d@example.com", n)
		s.Apply(p, 100+n, J{"name": name, "email": email})
		contains(t, s.MailsTo()[email][0].Body, "Hello "+name+",")
	}
}

func TestReceiptCapCountsTheMailboxWhateverItsTag(t *testing.T) {
	s, p := setup(t)
	for n := range 12 {
		s.Apply(p, n, J{"email": fmt.Sprintf("victim+%d@example.com", n)})
		s.Settle()
	}
	equal(t, "receipts", len(s.Sent("mail")), 10)
}
