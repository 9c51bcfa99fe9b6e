package local

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
	"github.com/aws/smithy-go"
)

// provision creates what the template describes and the stores do not hold.
func (s *Stack) provision(ctx context.Context) (failures error) {
	if s.options.DynamoDB != "" {
		_, err := dynamodb.NewFromConfig(s.AWS).CreateTable(ctx, &dynamodb.CreateTableInput{
			TableName: &s.Table.Name, BillingMode: types.BillingModePayPerRequest,
			AttributeDefinitions: s.Table.AttributeDefinitions, KeySchema: s.Table.KeySchema, GlobalSecondaryIndexes: s.Table.GlobalSecondaryIndexes,
		})
		failures = unlessExists(err)
	}
	for _, id := range slices.Sorted(maps.Keys(s.Queues)) {
		q := s.Queues[id]
		attributes := map[string]string{"VisibilityTimeout": strconv.Itoa(q.VisibilityTimeout)}
		if q.RedrivePolicy != nil {
			policy, err := json.Marshal(q.RedrivePolicy)
			attributes["RedrivePolicy"], failures = string(policy), errors.Join(failures, err)
		}
		_, err := s.sqs.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &q.Name, Attributes: attributes})
		failures = errors.Join(failures, unlessExists(err))
	}
	return errors.Join(failures, s.PutSecret(ctx, "alimtalk-credentials", alimTalkKey+":"+alimTalkSecret))
}

// PutSecret sets one of the stack's secrets.
func (s *Stack) PutSecret(ctx context.Context, name, value string) error {
	_, err := ssm.NewFromConfig(s.AWS).PutParameter(ctx, &ssm.PutParameterInput{
		Name: aws.String("/jiwon/" + s.options.Name + "/" + name), Value: &value, Type: ssmtypes.ParameterTypeSecureString, Overwrite: aws.Bool(true),
	})
	return err
}

func unlessExists(err error) error {
	refused, ok := errors.AsType[smithy.APIError](err)
	if ok && slices.Contains([]string{"ResourceInUseException", "QueueAlreadyExists"}, refused.ErrorCode()) {
		return nil
	}
	return err
}
