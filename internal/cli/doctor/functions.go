package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"jiwon/infra"
	"jiwon/internal/local/template"
)

// wiring is the functions that the template describes, and what is deployed. The maps are keyed by logical id.
type wiring struct {
	wanted   map[string]template.Function
	physical map[string]string
	mappings map[string][]types.EventSourceMappingConfiguration
}

func (d Doctor) readWiring(ctx context.Context) (w wiring, err error) {
	asked, err := template.Read(infra.Template, d.Name, d.Parameters)
	if err != nil {
		return w, err
	}
	w = wiring{asked.Functions, map[string]string{}, map[string][]types.EventSourceMappingConfiguration{}}
	input := &cloudformation.ListStackResourcesInput{StackName: &d.Name}
	pages := cloudformation.NewListStackResourcesPaginator(cloudformation.NewFromConfig(d.AWS), input)
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return w, err
		}
		for _, resource := range page.StackResourceSummaries {
			w.physical[aws.ToString(resource.LogicalResourceId)] = aws.ToString(resource.PhysicalResourceId)
		}
	}
	for id := range w.wanted {
		if w.physical[id] == "" {
			return w, fmt.Errorf("the stack has no function %s: is it of the same release as this jiwon?", id)
		}
		// One page is enough: it holds a hundred mappings, and no function has ten.
		input := &lambda.ListEventSourceMappingsInput{FunctionName: new(w.physical[id])}
		listed, err := lambda.NewFromConfig(d.AWS).ListEventSourceMappings(ctx, input)
		if err != nil {
			return w, err
		}
		w.mappings[id] = listed.EventSourceMappings
	}
	return w, nil
}

// triggers names a function's enabled events of some types.
func (w wiring) triggers(id string, kinds ...string) (names []string) {
	for name, event := range w.wanted[id].Events {
		if event.Properties.On() && slices.Contains(kinds, event.Type) {
			names = append(names, name)
		}
	}
	return names
}

func isOn(m types.EventSourceMappingConfiguration) bool { return aws.ToString(m.State) == "Enabled" }

// A stream has a shard for each of its table's partitions, and a partition takes 1,000 write units a second.
const leastShards, unitsAShard = 4, 1000

// background counts the Lambda instances that work other than requests can occupy. A stream reader with a batching
// window is mostly idle, so it counts once as busy, and its other shards count as brief.
func (w wiring) background(shards int32) (busy, brief int32) {
	for id, mappings := range w.mappings {
		for range w.triggers(id, "Schedule") {
			busy++
		}
		for _, m := range mappings {
			switch each := cmp.Or(aws.ToInt32(m.ParallelizationFactor), 1); {
			case !isOn(m):
			case m.ScalingConfig != nil && m.ScalingConfig.MaximumConcurrency != nil:
				busy += *m.ScalingConfig.MaximumConcurrency
			case aws.ToInt32(m.MaximumBatchingWindowInSeconds) > 0:
				busy, brief = busy+each, brief+each*(shards-1)
			default:
				busy += each * shards
			}
		}
	}
	return busy, brief
}

func (d Doctor) concurrency(ctx context.Context) (Finding, error) {
	w, err := d.wiring()
	if err != nil {
		return Finding{}, err
	}
	settings, err := lambda.NewFromConfig(d.AWS).GetAccountSettings(ctx, &lambda.GetAccountSettingsInput{})
	if err != nil {
		return Finding{}, err
	} else if settings.AccountLimit == nil || settings.AccountLimit.UnreservedConcurrentExecutions == nil {
		return found(Unknown, "Lambda did not say the account's limit."), nil
	}
	warm, err := d.units("WarmThroughput")
	if err != nil {
		return Finding{}, err
	}
	limit := *settings.AccountLimit.UnreservedConcurrentExecutions
	taken, brief := w.background(int32(min(max(leastShards, (warm+unitsAShard-1)/unitsAShard), math.MaxInt16)))
	if limit > taken {
		return found(Passed, "Background work can hold %d of %d, which leaves %d for requests. The table's stream can take %d more for a moment.", taken, limit, limit-taken, brief), nil
	}
	fix := "Ask Service Quotas to raise Lambda's concurrent executions."
	if d.Parameters["SmallAccount"] != "true" {
		fix += " Until then, deploy with SmallAccount=true."
	}
	return found(Failed, "Background work may take %d, and the account has %d. Applications can be refused.", taken, limit).
		fixedBy("%s", fix), nil
}

func (d Doctor) eventSources(context.Context) (Finding, error) {
	w, err := d.wiring()
	enabled := 0
	for _, id := range slices.Sorted(maps.Keys(w.mappings)) {
		var off []string
		for _, m := range w.mappings[id] {
			if !isOn(m) {
				off = append(off, aws.ToString(m.UUID))
			}
		}
		has, wants := len(w.mappings[id])-len(off), len(w.triggers(id, "SQS", "DynamoDB"))
		enabled += has
		if has < wants && len(off) == 0 {
			return found(Failed, "%s has %d of its %d event sources.", id, has, wants).
				fixedBy("One was deleted outside CloudFormation. Drift detection names it."), nil
		} else if has < wants {
			return found(Failed, "%s has %d of its %d event sources enabled, so work waits. Not enabled: %s.",
				id, has, wants, strings.Join(off, ", ")).
				fixedBy("%s", d.command("lambda update-event-source-mapping --enabled --uuid %s", off[0])), nil
		}
	}
	return found(Passed, "All %d are enabled.", enabled), err
}

func (d Doctor) schedules(ctx context.Context) (Finding, error) {
	w, err := d.wiring()
	if err != nil {
		return Finding{}, err
	}
	var swept []string
	for _, id := range slices.Sorted(maps.Keys(w.wanted)) {
		for _, name := range w.triggers(id, "Schedule") {
			rule := w.physical[id+name]
			described, err := eventbridge.NewFromConfig(d.AWS).DescribeRule(ctx, &eventbridge.DescribeRuleInput{Name: &rule})
			switch {
			case errors.As(err, new(*eventtypes.ResourceNotFoundException)):
				return found(Failed, "The schedule of %s is gone, so what is lost or timed stays undone.", id).
					fixedBy("%s was deleted outside CloudFormation. Drift detection says what it held.", rule), nil
			case err != nil:
				return Finding{}, err
			case described.State == eventtypes.RuleStateDisabled:
				return found(Failed, "The schedule of %s is disabled, so what is lost or timed stays undone.", id).
					fixedBy("%s", d.command("events enable-rule --name %s", rule)), nil
			}
			swept = append(swept, id)
		}
	}
	return found(Passed, "%s run each minute.", strings.Join(swept, " and ")), nil
}
