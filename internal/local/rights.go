package local

import (
	"fmt"
	"path"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"jiwon/internal/local/template"
)

// right is an action on a resource. A write to the table also names its partition.
type right struct{ action, arn, partition string }

func arn(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, template.Region, template.Account, resource)
}

func onTable(action string, table *string) right {
	return right{action: "dynamodb:" + action, arn: arn("dynamodb", "table/"+*table)}
}

func onObject(action string, bucket, key *string) right {
	return right{action: "s3:" + action, arn: "arn:aws:s3:::" + *bucket + "/" + *key}
}

// needs returns the rights that IAM would require for a call. A call that is not listed here is always refused.
func needs(input any) (rights []right) {
	switch in := input.(type) {
	case *dynamodb.GetItemInput:
		read := onTable("GetItem", in.TableName)
		read.partition = Item(in.Key).Text("pk")
		return []right{read}
	case *dynamodb.BatchGetItemInput:
		for table := range in.RequestItems {
			rights = append(rights, onTable("BatchGetItem", &table))
		}
		return rights
	case *dynamodb.QueryInput:
		if in.IndexName != nil {
			read := onTable("Query", new(*in.TableName+"/index/"+*in.IndexName))
			read.partition = Item(in.ExpressionAttributeValues).Text(":partition")
			return []right{read}
		}
		return []right{onTable("Query", in.TableName)}
	case *dynamodb.ScanInput:
		return []right{onTable("Scan", in.TableName)}
	case *dynamodb.PutItemInput, *dynamodb.DeleteItemInput, *dynamodb.TransactWriteItemsInput:
		for _, action := range Actions(in) {
			needed := onTable(action.Name, action.table)
			needed.partition = action.Item.Key().Partition
			rights = append(rights, needed)
		}
		return rights
	case *s3.HeadObjectInput:
		return []right{onObject("GetObject", in.Bucket, in.Key)}
	case *s3.GetObjectInput:
		return []right{onObject("GetObject", in.Bucket, in.Key)}
	case *s3.PutObjectInput:
		return []right{onObject("PutObject", in.Bucket, in.Key)}
	case *s3.DeleteObjectInput:
		return []right{onObject("DeleteObject", in.Bucket, in.Key)}
	case *s3.ListObjectsV2Input:
		return []right{{action: "s3:ListBucket", arn: "arn:aws:s3:::" + *in.Bucket}}
	case *sqs.SendMessageBatchInput:
		return []right{{action: "sqs:SendMessage", arn: arn("sqs", path.Base(*in.QueueUrl))}}
	case *sqs.ChangeMessageVisibilityInput:
		return []right{{action: "sqs:ChangeMessageVisibility", arn: arn("sqs", path.Base(*in.QueueUrl))}}
	case *sqs.ReceiveMessageInput:
		return []right{{action: "sqs:ReceiveMessage", arn: arn("sqs", path.Base(*in.QueueUrl))}}
	case *sqs.DeleteMessageInput:
		return []right{{action: "sqs:DeleteMessage", arn: arn("sqs", path.Base(*in.QueueUrl))}}
	case *sesv2.SendEmailInput:
		action := "ses:SendEmail"
		if in.Content.Raw != nil {
			action = "ses:SendRawEmail"
		}
		return []right{
			{action: action, arn: arn("ses", "identity/sender")},
			{action: action, arn: arn("ses", "configuration-set/"+*in.ConfigurationSetName)},
		}
	case *ssm.GetParameterInput:
		return []right{{action: "ssm:GetParameter", arn: arn("ssm", "parameter"+*in.Name)}}
	}
	return []right{{action: fmt.Sprintf("%T", input), arn: "anything"}}
}
