package conversation

import (
	"cmp"
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Answer is what a recruiter writes to one applicant. It is sent as it is typed.
type Answer struct {
	Subject     string   `json:"subject,omitempty" doc:"By default that of their last reply, with Re: in front."`
	Body        string   `json:"body" doc:"Plain text of up to 10,000 characters. No placeholder is filled in."`
	Attachments []string `json:"attachments,omitempty" doc:"Up to 5 uploads of the kind attachment, of 5 MB in all."`
	Seen        *string  `json:"seen,omitempty" doc:"The id of the last reply that you read, or empty for none, to get 409 if another has come."`
}

// AnswerMail sends the letter that is stored under its id.
var AnswerMail = outbox.Kind[outbox.None]{Spec: outbox.Spec{
	Name: "answer_mail", Queue: hiring.MailQueue, Awaited: true, Label: phrase.New("Message"),
}}

// Answering is raised with the id of an applicant to whom a recruiter has written.
var Answering = &outbox.Topic[string]{Name: "applicant.answered"}

func PlanAnswer(event outbox.Event, applicantID string) []*outbox.Row {
	return []*outbox.Row{AnswerMail.New(event, outbox.None{}, applicantID)}
}

var errNewReply = usererr.Conflict("stale", "They have written again since you opened this. Read that first, and then try again.")

// Send enqueues an answer, and returns its effect's id. Anyone on record can be answered, also after they have withdrawn.
func Send(ctx context.Context, actor access.Actor, id string, answer Answer, key string) (string, error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return "", err
	}
	taker := &files.Taker{Bucket: auth.Bucket, FileType: auth.FileType}
	return auth.Once(Answering.Name+id, key, answer).Create(ctx, auth.DB, func(tx *table.Tx) (effectID string, err error) {
		err = store.Change(ctx, auth, tx, application.WasReplied, id, func(
			tx *table.Tx, commit *store.Commit, a *application.Applicant,
		) (*application.Applicant, error) {
			next := a.Answered()
			attacher := store.Attacher{Taker: taker, Tx: tx, Posting: commit.Posting, By: application.Staff, At: tx.Now()}
			letter, err := answer.letter(ctx, &attacher, application.Subject{Company: commit.Company, Posting: commit.Posting, Applicant: next})
			if err != nil {
				return nil, err
			}
			effectID = Answering.Raise(tx, auth.Follows, Answering.Event(auth.CompanyID, a.PostingID, tx.Now()), id)[0].ID
			letter.By, commit.LoggedAction = commit.By, access.Messaged
			history.LetterItem(auth.CompanyID, effectID).Put(tx, letter)
			return next, nil
		})
		return effectID, err
	})
}

// letter checks the answer, and puts its attachments on the applicant.
func (answer Answer) letter(ctx context.Context, attacher *store.Attacher, s application.Subject) (*history.Letter, error) {
	a, letter := s.Applicant, &history.Letter{Answers: s.Applicant.Conversation.Latest, Attachments: answer.Attachments}
	if a.Email == "" {
		return nil, usererr.Conflict("no_address", "The applicant has no email address.")
	} else if normal.Given(answer.Seen, letter.Answers) != letter.Answers {
		return nil, errNewReply
	}
	last, err := table.Or(ReplyItem(s.Company.ID, a.ID, letter.Answers).Get(ctx, attacher.Tx))
	if err != nil {
		return nil, err
	}
	var problems usererr.Fields
	letter.Subject, err = normal.Line(cmp.Or(strings.TrimSpace(answer.Subject), SubjectAfter(last, s)), 220)
	problems.Check("subject", err)
	if letter.Body, err = normal.Paragraphs(answer.Body, MaxText); err == nil && letter.Body == "" {
		err = usererr.Invalid("required", "This is required.")
	}
	problems.Check("body", err)
	letter.Body += "\n\n" + phrase.New("Your application's page:").In(s.Language()) + "\n" + application.DescribedLink.In(s.Language())
	uploads, err := attacher.Taker.TakeAttachments(ctx, attacher.Tx, a.PostingID, answer.Attachments)
	for i := 0; err == nil && i < len(uploads); i++ {
		_, err = attacher.Enclose(ctx, a, uploads[i].ID)
	}
	err = problems.Note("attachments", err)
	return letter, cmp.Or(err, problems.Err())
}

var answerPrefix = regexp.MustCompile(`(?i)^((re|회신|답장) ?: ?)+`)

// SubjectAfter is the usual subject of an answer to a reply. Mail programs thread by the subject too.
func SubjectAfter(r Reply, s application.Subject) string {
	if r.Subject == "" || r.Doubtful() {
		return "[" + s.Company.Name + "] " + s.Posting.Title
	}
	return "Re: " + answerPrefix.ReplaceAllString(r.Subject, "")
}

// MarkAnswered says that an applicant's replies need no answer from here. seen is the id of the last that was read, or empty.
func MarkAnswered(ctx context.Context, actor access.Actor, id, seen string) error {
	return amend(ctx, actor, id, func(a *application.Applicant) (*application.Applicant, error) {
		if cmp.Or(seen, a.Conversation.Latest) != a.Conversation.Latest {
			return nil, errNewReply
		}
		return a.Answered(), nil
	})
}

// DropAsk stops waiting for a file. Any that was handed in stays.
func DropAsk(ctx context.Context, actor access.Actor, id, askID string) error {
	return amend(ctx, actor, id, func(a *application.Applicant) (*application.Applicant, error) {
		next := *a
		next.Asks = slices.DeleteFunc(slices.Clone(a.Asks), func(ask application.Asked) bool { return ask.ID == askID })
		return &next, nil
	})
}

func amend(ctx context.Context, actor access.Actor, id string, change func(*application.Applicant) (*application.Applicant, error)) error {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return store.ChangeOne(ctx, auth, application.WasReplied, id, func(
		_ *table.Tx, _ *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		next, err := change(a)
		if err != nil || reflect.DeepEqual(next, a) {
			return nil, err
		}
		return next, nil
	})
}
