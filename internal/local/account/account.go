// Package account simulates the AWS APIs that `jiwon doctor` reads, and the parameter store. It answers from the
// template, and from settings with which a test can cause problems.
package account

import (
	"cmp"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"jiwon/internal/local/template"
)

// Settings is how an account differs from one without limits.
type Settings struct {
	Concurrency int      // Lambda's limit, which the local stack enforces
	Sandbox     bool     // of SES
	SendRate    float64  // mails a second
	Verified    []string // SES identities; nil is all
	WarmWrites  int      // by default the template's, or a new table's; -1 reports none
	WarmReads   int      // likewise
	WarmIndex   int      // the write units of the index due; by default the table's
	Deleted     string   // the name of a schedule's rule
	NoSecrets   bool     // the parameter store is empty
	Unconfirmed bool     // the subscription to the alarms
	Status      string   // of the stack
	ActiveRules string   // the name of the active receipt rule set, if not the template's; "none" for none
	Denied      []string // services that refuse the caller
}

// Account is an AWS account with one stack. It is an [http.Handler].
type Account struct {
	Settings
	name, url string
	stack     *template.Stack
	secrets   sync.Map
}

// New returns the account of a stack that is served at a URL.
func New(name, url string, stack *template.Stack, settings Settings) *Account {
	return &Account{Settings: settings, name: name, url: url, stack: stack}
}

func (a *Account) PutSecret(name, value string) { a.secrets.Store("/jiwon/"+a.name+"/"+name, value) }

// ServiceOf reads the AWS service from a request's signature, or "" if it is unsigned.
func ServiceOf(r *http.Request) string {
	scope, _, signed := strings.Cut(r.Header.Get("Authorization"), "/aws4_request")
	if !signed {
		return ""
	}
	return path.Base(scope)
}

type object = map[string]any

func (a *Account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	service := ServiceOf(r)
	if service == "cloudformation" || service == "sns" || service == "ses" && r.URL.Path == "/" {
		a.serveXML(w, r, slices.Contains(a.Denied, service))
		return
	}
	reply, failure := a.answer(r)
	if slices.Contains(a.Denied, service) {
		failure = "AccessDeniedException"
	}
	if failure != "" {
		w.Header().Set("X-Amzn-Errortype", failure)
		w.WriteHeader(http.StatusBadRequest)
		reply = object{"__type": failure}
	}
	_ = json.NewEncoder(w).Encode(reply) // it fails only if nobody is listening
}

func (a *Account) answer(r *http.Request) (reply object, failure string) {
	var in struct{ Name string }
	target, route := r.Header.Get("X-Amz-Target"), strings.TrimSuffix(r.URL.Path, "/")
	if target != "" && json.NewDecoder(r.Body).Decode(&in) != nil {
		return nil, "SerializationException"
	}
	switch {
	case target == "AmazonSSM.GetParameter":
		if value, found := a.secrets.Load(in.Name); found && !a.NoSecrets {
			return object{"Parameter": object{"Value": value}}, ""
		}
		return nil, "ParameterNotFound"
	case target == "AWSEvents.DescribeRule" && in.Name == a.Deleted:
		return nil, "ResourceNotFoundException"
	case target == "AWSEvents.DescribeRule":
		if a.schedules()[in.Name] {
			return object{"State": "ENABLED"}, ""
		}
		return object{"State": "DISABLED"}, ""
	case strings.HasSuffix(target, ".DescribeTable"):
		writes, _ := strconv.Atoi(a.stack.Parameters["WarmThroughput"]) // empty is none
		reads, _ := strconv.Atoi(a.stack.Parameters["WarmReadThroughput"])
		writes = max(0, cmp.Or(a.WarmWrites, writes, 4000))
		return object{"Table": object{
			"WarmThroughput":         object{"WriteUnitsPerSecond": writes, "ReadUnitsPerSecond": cmp.Or(a.WarmReads, reads, 12_000)},
			"GlobalSecondaryIndexes": []object{{"IndexName": "due", "WarmThroughput": object{"WriteUnitsPerSecond": cmp.Or(a.WarmIndex, writes)}}},
		}}, ""
	case strings.HasSuffix(route, "/account-settings"):
		return object{"AccountLimit": object{"UnreservedConcurrentExecutions": cmp.Or(a.Concurrency, 1000)}}, ""
	case strings.HasSuffix(route, "/event-source-mappings"):
		return object{"EventSourceMappings": a.mappings(r.URL.Query().Get("FunctionName"))}, ""
	case route == "/v2/email/account":
		return object{
			"ProductionAccessEnabled": !a.Sandbox, "SendingEnabled": true,
			"SendQuota": object{"MaxSendRate": cmp.Or(a.SendRate, -1), "Max24HourSend": -1},
		}, ""
	case path.Dir(route) == "/v2/email/identities":
		if a.Verified == nil || slices.Contains(a.Verified, path.Base(route)) {
			return object{"VerifiedForSendingStatus": true}, ""
		}
		return nil, "NotFoundException"
	}
	return nil, "NotImplemented"
}

// schedules says whether each schedule is enabled, by the name that SAM gives its rule.
func (a *Account) schedules() map[string]bool {
	enabled := map[string]bool{}
	for id, function := range a.stack.Functions {
		for name, event := range function.Events {
			if event.Type == "Schedule" {
				enabled[id+name] = event.Properties.On()
			}
		}
	}
	return enabled
}

func (a *Account) mappings(function string) (all []object) {
	for name, event := range a.stack.Functions[function].Events {
		t := event.Properties
		mapping := object{"UUID": name, "EventSourceArn": cmp.Or(t.Queue, t.Stream), "State": "Disabled"}
		if t.On() {
			mapping["State"] = "Enabled"
		}
		switch event.Type {
		case "SQS":
			mapping["ScalingConfig"] = object{"MaximumConcurrency": t.ScalingConfig.MaximumConcurrency}
		case "DynamoDB":
			mapping["ParallelizationFactor"] = max(1, t.ParallelizationFactor)
			mapping["MaximumBatchingWindowInSeconds"] = t.MaximumBatchingWindowInSeconds
		default:
			continue
		}
		all = append(all, mapping)
	}
	return all
}
