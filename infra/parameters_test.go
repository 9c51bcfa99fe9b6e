package infra_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"jiwon/infra"
	"jiwon/internal/local/template"
)

func with(t *testing.T, parameter, value string) *template.Stack {
	t.Helper()
	stack, err := template.Read(infra.Template, "s", map[string]string{"SenderAddress": "a@example.com", parameter: value})
	if err != nil {
		t.Fatal(err)
	}
	return stack
}

func TestEveryParameterIsGroupedAndExplainedAndOnlyTheSenderIsRequired(t *testing.T) {
	var document struct {
		Metadata   map[string]map[string][]map[string]any `yaml:"Metadata"`
		Parameters map[string]map[string]any              `yaml:"Parameters"`
		Resources  map[string]map[string]any              `yaml:"Resources"`
	}
	if err := yaml.Unmarshal(infra.Template, &document); err != nil {
		t.Fatal(err)
	}
	var grouped []any
	for _, group := range document.Metadata["AWS::CloudFormation::Interface"]["ParameterGroups"] {
		grouped = append(grouped, group["Parameters"].([]any)...)
	}
	for name, parameter := range document.Parameters {
		if !slices.Contains(grouped, any(name)) || parameter["Description"] == nil || (parameter["Default"] == nil) != (name == "SenderAddress") {
			t.Errorf("%s is %v", name, parameter)
		}
	}
	for _, id := range []string{"Table", "Bucket"} {
		if policy := document.Resources[id]["DeletionPolicy"]; policy != "RetainExceptOnCreate" {
			t.Errorf("the deletion policy of %s is %v", id, policy)
		}
	}
}

func TestNoAlarmFiresForWantOfData(t *testing.T) {
	for _, alarm := range read(t, "s").Alarms {
		if alarm.TreatMissingData == "breaching" {
			t.Errorf("the alarm on %s fires on a new stack", alarm.MetricName)
		}
	}
}

func TestNoFunctionHasMoreMemoryThanTheParameter(t *testing.T) {
	for value, most := range map[string]int{"1024": 1024, "1536": 1536, "2048": 2048, "3008": 3008} {
		for id, function := range with(t, "MemoryMB", value).Functions {
			if function.MemorySize > most || id == "Image" && function.MemorySize != most {
				t.Errorf("with %d, %s has %d", most, id, function.MemorySize)
			}
		}
	}
}

func TestSmallAccountSendsOnlyToQueuesThatItReads(t *testing.T) {
	stack, read := with(t, "SmallAccount", "true"), map[string]bool{}
	for _, function := range stack.Functions {
		for _, event := range function.Events {
			read[event.Properties.Queue] = read[event.Properties.Queue] || event.Properties.On()
		}
	}
	for id, queue := range stack.Queues {
		if used := slices.Contains(slices.Collect(maps.Values(stack.Functions["Relay"].Environment.Variables)), queue.URL) ||
			queue.ARN == stack.MailEvents; used != read[queue.ARN] {
			t.Errorf("%s is used: %v, and read: %v", id, used, read[queue.ARN])
		}
	}
}

func TestSmallAccountNeverAsksForMoreThanItsTenExecutions(t *testing.T) {
	const shardsOfANewTable = 4
	asked := 0
	for id, function := range with(t, "SmallAccount", "true").Functions {
		for _, event := range function.Events {
			switch trigger := event.Properties; {
			case !trigger.On():
			case event.Type == "SQS":
				asked += trigger.ScalingConfig.MaximumConcurrency
			case event.Type == "DynamoDB":
				asked += shardsOfANewTable * max(1, trigger.ParallelizationFactor)
			case event.Type == "Schedule":
				if asked++; function.Timeout >= 60 {
					t.Errorf("a run of %s can overlap the next", id)
				}
			}
		}
	}
	if asked == 0 || asked > 10 {
		t.Errorf("work other than requests can take %d", asked)
	}
}

func TestRateRulesMatchTheirRoutesAndNoOther(t *testing.T) {
	patterns := map[string]*regexp.Regexp{}
	for _, rule := range with(t, "RateLimits", "true").Resources["RateRules"].(map[string]any)["Rules"].([]any) {
		encoded, err := json.Marshal(rule)
		if err != nil {
			t.Fatal(err)
		}
		patterns[rule.(map[string]any)["Name"].(string)] = regexp.MustCompile(
			regexp.MustCompile(`"UriPath":\{\}\},"RegexString":"([^"]+)"`).FindStringSubmatch(string(encoded))[1],
		)
	}
	for path, want := range map[string]string{
		"/v1/applications": "applying", "/careers/c/c_p": "applying",
		"/v1/uploads": "uploading", "/careers/c/c_p/uploads": "uploading", "/application/a/t/uploads": "uploading",
		"/v1/application-links": "links", "/application/lost/c": "links", "/console/sign-in": "sign-in", "/console/sign-in/jw_t": "sign-in",
		"/console/sign-on/c/callback": "sign-in", "/console/settings/sign-on": "", "/v1/moves": "", "/application/a/t/interview": "",
	} {
		for name, pattern := range patterns {
			if pattern.MatchString("/live"+path) != (name == want) {
				t.Errorf("the rule %s is wrong about %s", name, path)
			}
		}
	}
}

func TestOwnWebACLWorksButNotBesideTheRateRules(t *testing.T) {
	if own := with(
		t,
		"WebAclArn",
		"arn:mine",
	); own.Resources["Firewall"].(map[string]any)["WebACLArn"] != "arn:mine" || own.Resources["RateRules"] != nil ||
		read(t, "s").Resources["Firewall"] != nil {
		t.Error("the firewall is not the one that was asked for")
	}
	if _, err := template.Read(
		infra.Template,
		"s",
		map[string]string{"WebAclArn": "arn:mine", "RateLimits": "true"},
	); err == nil ||
		!strings.Contains(err.Error(), "not both") {
		t.Errorf("both gave %v", err)
	}
}
