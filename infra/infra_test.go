package infra_test

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"jiwon/infra"
	"jiwon/internal/app"
	"jiwon/internal/local/template"
)

func read(t *testing.T, name string) *template.Stack {
	t.Helper()
	stack, err := template.Read(infra.Template, name, map[string]string{"SenderAddress": "a@example.com", "Attempts": "4"})
	if err != nil {
		t.Fatal(err)
	}
	return stack
}

func TestEveryTriggerReportsItemFailuresAndEveryQueueIsSafe(t *testing.T) {
	stack := read(t, "s")
	consumers := map[string]template.Function{}
	for id, function := range stack.Functions {
		for name, event := range function.Events {
			if event.Type != "SQS" && event.Type != "DynamoDB" {
				continue
			}
			consumers[event.Properties.Queue] = function
			if !slices.Contains(event.Properties.FunctionResponseTypes, "ReportBatchItemFailures") {
				t.Errorf("%s's %s would delete the messages that fail", id, name)
			}
		}
	}
	for id, queue := range stack.Queues {
		consumer, read := consumers[queue.ARN]
		if !read || queue.VisibilityTimeout < 6*consumer.Timeout {
			t.Errorf("%s has no consumer, or is hidden for less than six of its timeouts", id)
		}
		if policy := queue.RedrivePolicy; id != "DeadLetterQueue" &&
			(policy == nil || policy.Target != stack.Queues["DeadLetterQueue"].ARN ||
				policy.Receives != consumer.Environment.Variables["ATTEMPTS"]) {
			t.Errorf("%s does not feed the dead-letter queue after the attempts", id)
		}
		if stack.Resources[id].(map[string]any)["SqsManagedSseEnabled"] != true {
			t.Errorf("%s is not encrypted", id)
		}
	}
}

func TestRelayKnowsTheQueueOfEveryKind(t *testing.T) {
	variables := read(t, "s").Functions["Relay"].Environment.Variables
	for _, spec := range app.Kinds {
		if variables["QUEUE_"+strings.ToUpper(string(spec.Queue))] == "" {
			t.Errorf("%s effects would never be sent", spec.Name)
		}
	}
}

func TestMailRateIsSharedByTheInstancesThatSend(t *testing.T) {
	for _, small := range []string{"false", "true"} {
		notify, senders := with(t, "SmallAccount", small).Functions["Notify"], 0
		for _, name := range []string{"Mail", "BulkMail"} {
			if trigger := notify.Events[name].Properties; trigger.On() {
				senders += trigger.ScalingConfig.MaximumConcurrency
			}
		}
		if shares := notify.Environment.Variables["MAIL_SENDERS"]; shares != strconv.Itoa(senders) {
			t.Errorf("the mail queues allow %d, and notify divides the rate by %s", senders, shares)
		}
	}
}

func TestNoPolicyHasAWildcardActionAndRegisterCanSendNothing(t *testing.T) {
	stack := read(t, "s")
	var walk func(where string, value any)
	walk = func(where string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(where+"."+key, inner)
			}
		case []any:
			for _, inner := range value {
				walk(where, inner)
			}
		case string:
			if strings.HasSuffix(where, "Action") && strings.Contains(value, "*") || strings.HasSuffix(where, ".Resource") && value == "*" ||
				strings.HasSuffix(where, ".Policies") {
				t.Errorf("%s is %s", where, value)
			}
		}
	}
	walk("", stack.Resources)
	for id, function := range stack.Functions {
		for _, statement := range function.Statements() {
			for _, action := range statement.Action {
				service, _, _ := strings.Cut(action, ":")
				if (id == "Register" || id == "Applicants") && service != "dynamodb" && service != "s3" ||
					id != "Relay" && action == "sqs:SendMessage" {
					t.Errorf("%s may %s", id, action)
				}
			}
		}
	}
}

func TestPublicFunctionsLinkNoQueueOrMailClientAndNoReaderOfFiles(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "../functions/register", "../functions/applicants").Output()
	if err != nil || !strings.Contains(string(linked), "service/dynamodb") {
		t.Fatal("go list:", err)
	}
	for _, client := range []string{
		"service/sqs", "service/sesv2", "go-mail", "jiwon/internal/local", "jiwon/internal/formats",
		"sqlite", "search/list", "api/staff", "web/console",
	} {
		// A proposed time is checked against calendars when it is picked.
		if strings.Contains(strings.ReplaceAll(string(linked), "jiwon/internal/formats/calendar\n", ""), client) {
			t.Errorf("a public function links %s", client)
		}
	}
	if linked, err = exec.Command("go", "list", "-deps", "../functions/register").Output(); strings.Contains(string(linked), "formats/") ||
		err != nil {
		t.Error("register links a reader of files", err)
	}
}

func TestOnlyTheCatalogMayScanAndItIsDeployedLast(t *testing.T) {
	var document struct {
		Resources map[string]struct {
			DependsOn  any `yaml:"DependsOn"`
			Properties struct {
				Tags yaml.Node `yaml:"Tags"`
			} `yaml:"Properties"`
		} `yaml:"Resources"`
	}
	if err := yaml.Unmarshal(infra.Template, &document); err != nil {
		t.Fatal(err)
	}
	stack := read(t, "s")
	for id, function := range stack.Functions {
		if function.Allows(
			"dynamodb:Scan",
			"arn:aws:dynamodb:"+template.Region+":"+template.Account+":table/"+stack.Table.Name,
			"",
		) != (id == "Catalog") {
			t.Errorf("%s is wrong about Scan", id)
		}
		if writesApplicants := !slices.Contains([]string{"Catalog", "Relay", "Redrive"}, id); writesApplicants &&
			!slices.Contains(document.Resources["Catalog"].DependsOn.([]any), any(id)) {
			t.Errorf("the migration could begin before %s is updated", id)
		}
	}
	if tags, err := yaml.Marshal(document.Resources["Catalog"].Properties.Tags); !strings.Contains(string(tags), "!Ref Combined") {
		t.Error("in a small account the migration could begin before Combined is updated", err)
	}
}

func TestEveryFixedNameHoldsTheStacksOwn(t *testing.T) {
	for id, properties := range read(t, "mystack").Resources {
		fields, _ := properties.(map[string]any)
		for key, value := range fields {
			if strings.HasSuffix(key, "Name") && key != "MetricName" && key != "StageName" && !strings.Contains(value.(string), "mystack") {
				t.Errorf("%s.%s would collide between two stacks", id, key)
			}
		}
	}
}

func TestDashboardIsJSON(t *testing.T) {
	if body := read(t, "s").Resources["Dashboard"].(map[string]any)["DashboardBody"].(string); !json.Valid([]byte(body)) {
		t.Error(strconv.Quote(body))
	}
}

// SAM gives a function with such an event a managed policy for every queue or stream. .ci/roles checks the result.
func TestEachWorkerDeniesItselfEveryQueueAndStreamButItsOwn(t *testing.T) {
	stack, err := template.Read(infra.Template, "s", map[string]string{"SenderAddress": "a@example.com", "SmallAccount": "true"})
	if err != nil {
		t.Fatal(err)
	}
	for id, function := range stack.Functions {
		own, excepted := map[string][]string{}, map[string][]string{}
		for _, event := range function.Events {
			switch event.Type {
			case "SQS":
				own["sqs:ReceiveMessage"] = slices.Sorted(slices.Values(append(own["sqs:ReceiveMessage"], event.Properties.Queue)))
			case "DynamoDB":
				own["dynamodb:GetRecords"] = []string{strings.TrimSuffix(event.Properties.Stream, "local") + "*"}
			}
		}
		for _, s := range function.Statements() {
			if s.Effect == "Deny" {
				excepted[s.Action[0]] = slices.Sorted(slices.Values(s.NotResource))
			}
		}
		if !reflect.DeepEqual(own, excepted) {
			t.Errorf("%s reads %v, and may read only %v", id, own, excepted)
		}
	}
}
