package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/smithy-go"

	"jiwon/internal/cli/doctor"
	"jiwon/internal/local"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// StackFlag is the flags of the commands that talk to AWS.
type StackFlag struct {
	Stack   string `placeholder:"NAME" help:"The CloudFormation stack."`
	Region  string `help:"Its region, if that is not your default."`
	Profile string `help:"The AWS profile to use."`
}

// deployment is a stack as its operator reaches it.
type deployment struct {
	url    string
	db     *table.DB
	bucket *blob.Bucket
}

func (f StackFlag) open(s *session) (deployment, error) {
	stack, err := f.describe(s)
	if err != nil {
		return deployment{}, err
	}
	stored, err := format.Read(s.ctx, stack.DB)
	if err == nil && stored.Number < format.Current {
		err = errNotMigrated
	}
	return deployment{stack.Outputs["Url"], stack.DB, stack.Bucket}, err
}

var errNotMigrated = errors.New("the stored data is not up to date; run jiwon migrate first")

func (f StackFlag) config(s *session) (aws.Config, error) {
	if (s.Data == "") == (f.Stack == "") {
		return aws.Config{}, errors.New("give either --stack NAME, or --data DIR for a local stack")
	} else if s.Data != "" {
		dev, err := s.devFile()
		return local.Config(dev.AWSEndpoint), err
	}
	loaded, err := config.LoadDefaultConfig(s.ctx, config.WithRegion(f.Region), config.WithSharedConfigProfile(f.Profile))
	if err != nil {
		return loaded, fmt.Errorf("read the AWS settings: %w", err)
	} else if loaded.Region == "" {
		return loaded, errors.New("your AWS settings name no region; give --region")
	}
	return loaded, nil
}

func (f StackFlag) describe(s *session) (stack doctor.Stack, err error) {
	if stack.AWS, err = f.config(s); err != nil {
		return stack, err
	}
	described, err := cloudformation.NewFromConfig(stack.AWS).DescribeStacks(s.ctx, &cloudformation.DescribeStacksInput{StackName: &f.Stack})
	if refused, is := errors.AsType[smithy.APIError](err); is && strings.Contains(refused.ErrorMessage(), "does not exist") {
		return stack, f.elsewhere(s.ctx, stack.AWS)
	} else if err != nil {
		return stack, fmt.Errorf("find the stack %s: %w", f.Stack, err)
	}
	stack.Profile, stack.Parameters, stack.Outputs = f.Profile, map[string]string{}, map[string]string{}
	for _, one := range described.Stacks {
		stack.Name, stack.Status = aws.ToString(one.StackName), string(one.StackStatus)
		for _, parameter := range one.Parameters {
			stack.Parameters[aws.ToString(parameter.ParameterKey)] = aws.ToString(parameter.ParameterValue)
		}
		for _, output := range one.Outputs {
			stack.Outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
		}
	}
	if stack.Status == string(types.StackStatusRollbackComplete) {
		return stack, fmt.Errorf("the first deploy of %s failed, and such a stack cannot be updated: its events in CloudFormation name the cause; "+
			"then run `sam delete --stack-name %[1]s --region %s`, and deploy again with SENDER", f.Stack, stack.AWS.Region)
	} else if stack.Outputs["Table"] == "" {
		return stack, fmt.Errorf("%s is not a Jiwon stack, or has not finished deploying: it is %s", f.Stack, stack.Status)
	}
	if stack.AWS.BaseEndpoint == nil {
		stack.LookupMX = net.DefaultResolver.LookupMX
	}
	stack.DB, stack.Bucket = table.Open(stack.AWS, stack.Outputs["Table"], time.Now), blob.Open(stack.AWS, stack.Outputs["Bucket"])
	return stack, nil
}

// usualRegions are enabled in every account.
var usualRegions = strings.Fields(`ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-southeast-1 ap-southeast-2 ca-central-1
	eu-central-1 eu-north-1 eu-west-1 eu-west-2 eu-west-3 sa-east-1 us-east-1 us-east-2 us-west-1 us-west-2`)

// elsewhere looks for a missing stack in the other regions, and words the error. A region that does not answer is
// skipped.
func (f StackFlag) elsewhere(ctx context.Context, settings aws.Config) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	has := make([]bool, len(usualRegions))
	var group sync.WaitGroup
	for i, region := range usualRegions {
		group.Go(func() {
			_, err := cloudformation.NewFromConfig(settings, func(o *cloudformation.Options) { o.Region = region }).
				DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &f.Stack})
			has[i] = err == nil
		})
	}
	group.Wait()
	if slices.Contains(has, true) {
		return fmt.Errorf("the stack %s is not in %s, but in %[3]s; add --region %[3]s",
			f.Stack, settings.Region, usualRegions[slices.Index(has, true)])
	}
	return fmt.Errorf("there is no stack %s in %s, and none was found in the usual regions; check --stack, --region and --profile", f.Stack, settings.Region)
}
