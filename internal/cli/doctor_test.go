package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sestypes "github.com/aws/aws-sdk-go-v2/service/sesv2/types"

	"jiwon/infra"
	"jiwon/internal/cli/doctor"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/account"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/local/template"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/platform/table"
)

// examine returns the findings by their status, each as its check, detail and fix.
func examine(t *testing.T, out string) map[doctor.Status][]string {
	var shown struct{ Checks []doctor.Finding }
	if err := json.NewDecoder(strings.NewReader(out)).Decode(&shown); err != nil {
		t.Fatal(err)
	}
	found := map[doctor.Status][]string{}
	for _, f := range shown.Checks {
		if found[f.Status] = append(found[f.Status], f.Check+": "+f.Detail+" "+f.Fix); f.Status == doctor.Failed && f.Fix == "" {
			t.Errorf("%s names no fix", f.Check)
		}
	}
	return found
}

func inAccount(settings account.Settings, parameters ...string) func(*local.Options) {
	return func(o *local.Options) {
		o.Account = settings
		stacktest.Set(parameters...)(o)
	}
}

func drifted(from, to string) func(*local.Options) {
	return func(o *local.Options) { o.Template = bytes.Replace(infra.Template, []byte(from), []byte(to), 1) }
}

func TestDoctorPassesASoundStackAndLeavesNothing(t *testing.T) {
	for name, adjust := range map[string]func(*local.Options){
		"usual": inAccount(account.Settings{SendRate: 14, Verified: []string{"example.com"}},
			"MailRate", "14", "AlarmEmail", "ops@example.com", "WarmThroughput", "9000"),
		"small": inAccount(account.Settings{Concurrency: 10}, "SmallAccount", "true", "AlarmEmail", "ops@example.com"),
	} {
		t.Run(name, func(t *testing.T) {
			s, _, jiwon := setup(t, adjust)
			s.Settle()
			before := len(s.Items())
			if found := examine(t, jiwon(works, "", "doctor", "--json", "--send-to", "me@example.com")); len(found[doctor.Passed]) != 17 {
				t.Errorf("found %q", found)
			}
			if mails := s.MailsTo()["me@example.com"]; len(mails) != 1 || len(s.Items()) != before || len(s.Objects("")) > 0 {
				t.Errorf("%d mails were sent, and the table went from %d items to %d", len(mails), before, len(s.Items()))
			}
			jiwon(works, "applications a second", "doctor")
		})
	}
}

func TestDoctorNamesTheOneThingThatIsBroken(t *testing.T) {
	for want, adjust := range map[string]func(*local.Options){
		"stack: Its last deploy failed":            inAccount(account.Settings{Status: "UPDATE_ROLLBACK_COMPLETE"}),
		"concurrency: Background work may take 57": inAccount(account.Settings{Concurrency: 10}),
		"event_sources: Image has 0 of its 1 event sources enabled": drifted(
			"FilesQueue.Arn\n            Enabled: !If [IsSmall, false, true]",
			"FilesQueue.Arn\n            Enabled: false"),
		"schedules: The schedule of Catalog is disabled":    drifted("rate(1 minute)}", "rate(1 minute), Enabled: false}"),
		"throughput: The table takes about 53 applications": inAccount(account.Settings{WarmWrites: 4000}, "WarmThroughput", "60000"),
		"concurrency: Background work may take 313":         inAccount(account.Settings{Concurrency: 300}, "WarmThroughput", "67500"),
		"schedules: The schedule of Redrive is gone":        inAccount(account.Settings{Deleted: "RedriveSweep"}),
		"throughput: The table takes about 60 applications": inAccount(account.Settings{WarmIndex: 4500}, "WarmThroughput", "9000"),
		"throughput: The table takes about 120 applications": inAccount(account.Settings{WarmReads: 12_000},
			"WarmThroughput", "9000", "WarmReadThroughput", "20000"),
		"ses_sandbox: The account is in the SES sandbox":            inAccount(account.Settings{Sandbox: true}),
		"ses_sender: Neither jiwon@example.com":                     inAccount(account.Settings{Verified: []string{"replies.example.com"}}),
		"reply_domain: replies.example.com is not verified":         inAccount(account.Settings{Verified: []string{"jiwon@example.com"}}),
		"reply_rule: No receipt rule set is active":                 inAccount(account.Settings{ActiveRules: "none"}),
		"reply_rule: The active rule set, other, lacks":             inAccount(account.Settings{ActiveRules: "other"}),
		"ses_quota: SES takes 1 mails a second, and MailRate is 14": inAccount(account.Settings{SendRate: 1}, "MailRate", "14"),
		"secrets: Missing: /jiwon/":                                 inAccount(account.Settings{NoSecrets: true}),
		"alarms: ops@example.com has not confirmed": inAccount(account.Settings{Unconfirmed: true},
			"AlarmEmail", "ops@example.com"),
		"base_url: http://127.0.0.1:1 does not answer": inAccount(account.Settings{}, "BaseUrl", "http://127.0.0.1:1"),
		"bucket_cors: The bucket refuses":              drifted("AllowedOrigins: ['*']", "AllowedOrigins: ['https://example.com']"),
	} {
		check, _, _ := strings.Cut(want, ":")
		t.Run(check, func(t *testing.T) {
			_, _, jiwon := setup(t, adjust)
			if found := examine(
				t,
				jiwon(fails, "checks that failed: "+check, "doctor", "--json"),
			); len(found[doctor.Failed]) != 1 || !strings.HasPrefix(found[doctor.Failed][0], want) ||
				len(found[doctor.Unknown]) > 0 {
				t.Errorf("found %q", found)
			}
		})
	}
}

func TestDoctorReportsTheFormatOfTheStoredData(t *testing.T) {
	s, _, jiwon := setup(t)
	jiwon(works, "has format 3", "doctor")
	s.Change(func(tx *table.Tx) { format.Item().Delete(tx) })
	jiwon(fails, "Run jiwon migrate", "doctor")
}

func TestDoctorWarnsOfASmallAlimTalkQuota(t *testing.T) {
	s, p, jiwon := setup(t)
	s.Change(func(tx *table.Tx) { messages.QuotaItem().Delete(tx) })
	jiwon(works, "can be 50", "doctor")
	s.SetAlimTalkQuota(50, 0)
	s.Apply(p, 0)
	s.Settle()
	jiwon(fails, "only 50 messages a day", "doctor")
	s.SetAlimTalkQuota(5000, 0)
	s.Pass(time.Hour)
	s.Apply(p, 1)
	s.Settle()
	jiwon(works, "5000 messages a day", "doctor")
}

func TestDoctorSaysWhereItsMailStopped(t *testing.T) {
	s, _, jiwon := setup(t)
	jiwon(fails, "--send-to", "doctor", "--send-to", "nobody")
	jiwon(fails, "left, and bounced", "doctor", "--send-to", "bounce@simulator.amazonses.com")
	s.Break(local.MailFault)
	jiwon(fails, "Notify could not send: The mail provider is not available", "doctor", "--send-to", "me@example.com")
	s.Break(local.StreamFault)
	jiwon(fails, "did not reach Notify", "doctor", "--send-to", "me@example.com", "--wait", "1ms")
	s.Mend()
	if s.Pass(
		stacktest.Day,
	); len(s.MailsTo()["me@example.com"]) > 0 || len(s.Traces("me@example.com", "probe#")) > 0 ||
		len(s.Rows("probe_mail")) > 0 {
		t.Error("a test mail is left")
	}
}

func TestDoctorsRejectedMailRaisesNoAlarm(t *testing.T) {
	s, p, jiwon := setup(t)
	s.Fail(func(c *local.Call) bool { return c.Operation == "SendEmail" }, &sestypes.MessageRejected{})
	alarmed := func() bool {
		s.Settle()
		return strings.Contains(s.Logs(), `"DeadLetters":1`)
	}
	if jiwon(fails, "Notify could not send", "doctor", "--send-to", "me@example.com"); alarmed() {
		t.Error("the test mail counts as a dead letter")
	}
	if s.Apply(p, 0); !alarmed() {
		t.Error("nor does a receipt")
	}
}

func TestDoctorSaysHowToGetPastAFailedFirstDeploy(t *testing.T) {
	_, _, jiwon := setup(t, inAccount(account.Settings{Status: "ROLLBACK_COMPLETE"}))
	jiwon(fails, "sam delete --stack-name", "doctor")
}

func TestDoctorsCommandsNameTheRegion(t *testing.T) {
	_, _, jiwon := setup(t, inAccount(account.Settings{NoSecrets: true}))
	jiwon(fails, "--value … --region "+template.Region, "doctor")
}

func TestDoctorCallsWhatItCouldNotCheckUnknownAndStillSucceeds(t *testing.T) {
	_, _, jiwon := setup(t, inAccount(account.Settings{Sandbox: true, Denied: []string{"ses", "lambda", "sns", "ssm", "dynamodb"}}))
	if found := examine(
		t,
		jiwon(works, "credentials that allow", "doctor", "--json"),
	); len(found[doctor.Unknown]) != 11 ||
		len(found[doctor.Passed]) != 6 {
		t.Errorf("found %q", found)
	}
}

func TestDoctorDoesNotPassATableThatSaysNothingOfItsWarmth(t *testing.T) {
	_, _, jiwon := setup(t, inAccount(account.Settings{WarmWrites: -1}))
	if found := examine(t, jiwon(works, "did not say the table's warm throughput", "doctor", "--json")); len(found[doctor.Unknown]) != 1 {
		t.Errorf("found %q", found)
	}
}

func TestCommandsTakeARegionAndAProfileAndSayWhereTheStackIs(t *testing.T) {
	s := stacktest.New(t)
	endpoint, err := url.Parse(s.Endpoint)
	s.Must(err)
	seoul := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), "/ap-northeast-2/") {
			httputil.NewSingleHostReverseProxy(endpoint).ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(
			w,
			"<ErrorResponse><Error><Code>ValidationError</Code><Message>Stack with id jiwon does not exist</Message></Error></ErrorResponse>",
		)
	}))
	defer seoul.Close()
	settings := filepath.Join(t.TempDir(), "config")
	s.Must(
		os.WriteFile(
			settings,
			[]byte("[default]\nregion=us-east-1\n[profile work]\nregion=ap-northeast-2\naws_access_key_id=test\naws_secret_access_key=test\n"),
			0o600,
		),
	)
	for name, value := range map[string]string{
		"AWS_CONFIG_FILE": settings, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_ENDPOINT_URL": seoul.URL,
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "", "AWS_DEFAULT_REGION": "", "AWS_PROFILE": "",
	} {
		t.Setenv(name, value)
	}
	for flags, want := range map[string]string{
		"":                        "not in us-east-1, but in ap-northeast-2; add --region",
		"--region ap-northeast-2": "<nil>", "--profile work": "<nil>", "--profile play": "play",
	} {
		if err := Run(
			t.Context(),
			strings.Fields("audit --stack jiwon "+flags),
			io.Discard,
			io.Discard,
		); !strings.Contains(
			fmt.Sprint(err),
			want,
		) {
			t.Errorf("%q gave %v", flags, err)
		}
	}
}
