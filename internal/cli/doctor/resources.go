package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
)

// unitsEach is the most write units, and read units, that an application without files takes. `make bench` checks it.
const unitsEach = 75

func (d Doctor) throughput(ctx context.Context) (Finding, error) {
	described, err := dynamodb.NewFromConfig(d.AWS).DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: new(d.Outputs["Table"])})
	if err != nil {
		return Finding{}, err
	}
	var writes, reads int64
	if t := described.Table; t != nil && t.WarmThroughput != nil {
		writes, reads = aws.ToInt64(t.WarmThroughput.WriteUnitsPerSecond), aws.ToInt64(t.WarmThroughput.ReadUnitsPerSecond)
	}
	if min(writes, reads) <= 0 {
		return found(Unknown, "DynamoDB did not say the table's warm throughput."), nil
	}
	for _, index := range described.Table.GlobalSecondaryIndexes {
		if aws.ToString(index.IndexName) == "due" && index.WarmThroughput != nil { // a table write fails if this index throttles it
			writes = min(writes, aws.ToInt64(index.WarmThroughput.WriteUnitsPerSecond))
		}
	}
	finding := found(Passed, "The table takes about %d applications a second at once: %d write units and %d read units.",
		min(writes, reads)/unitsEach, writes, reads)
	for _, kind := range []struct {
		parameter string
		has       int64
	}{{"WarmThroughput", writes}, {"WarmReadThroughput", reads}} {
		if asked, err := d.units(kind.parameter); err != nil {
			return Finding{}, err
		} else if kind.has < asked {
			finding.Status = Failed
			return finding.fixedBy("%s asks for %d. Wait if the table is still warming, or else raise DynamoDB's quota for a table.", kind.parameter, asked), nil
		}
	}
	return finding, nil
}

// units reads a parameter of warm throughput, which is empty for none.
func (d Doctor) units(parameter string) (int64, error) {
	return strconv.ParseInt(cmp.Or(d.Parameters[parameter], "0"), 10, 64)
}

func (d Doctor) secrets(ctx context.Context) (Finding, error) {
	var needed, missing []string
	if !d.usesSES() && d.Parameters["SmtpUsername"] != "" {
		needed = append(needed, "/jiwon/"+d.Name+"/smtp-password")
	}
	if d.Parameters["AlimTalkChannel"] != "" {
		needed = append(needed, "/jiwon/"+d.Name+"/alimtalk-credentials")
	}
	for _, name := range needed {
		// The secret is not decrypted: only its presence matters.
		_, err := ssm.NewFromConfig(d.AWS).GetParameter(ctx, &ssm.GetParameterInput{Name: &name})
		if errors.As(err, new(*ssmtypes.ParameterNotFound)) {
			missing = append(missing, name)
		} else if err != nil {
			return Finding{}, err
		}
	}
	switch {
	case len(needed) == 0:
		return found(Skipped, "The stack needs none."), nil
	case len(missing) > 0:
		return found(Failed, "Missing: %s.", strings.Join(missing, ", ")).
			fixedBy("%s", d.command("ssm put-parameter --type SecureString --name %s --value …", missing[0])), nil
	}
	return found(Passed, "Present: %s.", strings.Join(needed, ", ")), nil
}

func (d Doctor) alarms(ctx context.Context) (Finding, error) {
	input := &sns.ListSubscriptionsByTopicInput{TopicArn: new(d.Outputs["AlarmTopic"])}
	listed, err := sns.NewFromConfig(d.AWS).ListSubscriptionsByTopic(ctx, input)
	if err != nil {
		return Finding{}, err
	}
	address := d.Parameters["AlarmEmail"]
	confirmed := slices.ContainsFunc(listed.Subscriptions, func(s snstypes.Subscription) bool {
		return strings.HasPrefix(aws.ToString(s.SubscriptionArn), "arn:") &&
			(address == "" || strings.EqualFold(aws.ToString(s.Endpoint), address))
	})
	switch {
	case confirmed:
		return found(Passed, "The subscription is confirmed."), nil
	case address == "":
		return found(Skipped, "Nobody hears of alarms.").fixedBy("Deploy with AlarmEmail=ADDRESS."), nil
	}
	return found(Failed, "%s has not confirmed its subscription, so it hears of no alarm.", address).
		fixedBy("Open the mail from AWS Notifications, or subscribe again to %s.", d.Outputs["AlarmTopic"]), nil
}
