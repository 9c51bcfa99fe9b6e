package account

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"strings"
)

// member builds an XML list entry from alternating names and values.
func member(fields ...string) string {
	var b strings.Builder
	for i := 0; i < len(fields); i += 2 {
		fmt.Fprintf(&b, "<%s>%s</%[1]s>", fields[i], html.EscapeString(fields[i+1]))
	}
	return "<member>" + b.String() + "</member>"
}

// serveXML answers for CloudFormation, SNS and the classic SES, which speak the query protocol.
func (a *Account) serveXML(w http.ResponseWriter, r *http.Request, denied bool) {
	action := r.FormValue("Action")
	result, known := map[string]func() string{
		"DescribeStacks": a.describe, "ListStackResources": a.resources,
		"ListSubscriptionsByTopic": a.subscriptions, "DescribeActiveReceiptRuleSet": a.receiptRules,
	}[action]
	if denied || !known {
		code := "NotImplemented"
		if denied {
			code = "AccessDenied"
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code></Error></ErrorResponse>", code)
		return
	}
	fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", html.EscapeString(action), result())
}

func (a *Account) describe() string {
	var parameters, outputs strings.Builder
	for name, value := range a.stack.Parameters {
		parameters.WriteString(member("ParameterKey", name, "ParameterValue", value))
	}
	for name, value := range map[string]string{
		"Url": cmp.Or(a.stack.Parameters["BaseUrl"], a.url), "Table": a.stack.Table.Name, "Bucket": a.stack.Bucket, "AlarmTopic": "AlarmTopic",
	} {
		outputs.WriteString(member("OutputKey", name, "OutputValue", value))
	}
	return fmt.Sprintf("<Stacks><member><StackName>%s</StackName><StackStatus>%s</StackStatus><Parameters>%s</Parameters><Outputs>%s</Outputs></member></Stacks>",
		a.name, cmp.Or(a.Status, "CREATE_COMPLETE"), &parameters, &outputs)
}

func (a *Account) resources() string {
	var all strings.Builder
	for id := range a.stack.Functions {
		all.WriteString(member("LogicalResourceId", id, "PhysicalResourceId", id, "ResourceType", "AWS::Lambda::Function"))
	}
	for id := range a.schedules() {
		all.WriteString(member("LogicalResourceId", id, "PhysicalResourceId", id, "ResourceType", "AWS::Events::Rule"))
	}
	return "<StackResourceSummaries>" + all.String() + "</StackResourceSummaries>"
}

func (a *Account) subscriptions() string {
	address := a.stack.Parameters["AlarmEmail"]
	if address == "" {
		return ""
	}
	arn := "arn:aws:sns:local"
	if a.Unconfirmed {
		arn = "PendingConfirmation"
	}
	return "<Subscriptions>" + member("Endpoint", address, "SubscriptionArn", arn) + "</Subscriptions>"
}

func (a *Account) receiptRules() string {
	own := a.stack.Parameters["ReplyRuleSet"]
	if a.ActiveRules == "none" {
		return ""
	}
	set := "<Metadata><Name>" + html.EscapeString(cmp.Or(a.ActiveRules, own)) + "</Name></Metadata>"
	if cmp.Or(a.ActiveRules, own) != own {
		return set
	}
	return set + "<Rules>" + member("Name", a.name+"-replies", "Enabled", "true") + "</Rules>"
}
