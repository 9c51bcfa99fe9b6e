// Package secret reads secrets from SSM Parameter Store when they are first needed, so
// that none is ever in a template parameter or the environment.
package secret

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"jiwon/internal/platform/outcome"
)

// keptFor is how long a changed secret takes to reach a warm function.
const keptFor = 5 * time.Minute

// Reader returns a function that gives the parameter's value.
func Reader(config aws.Config, name string) func(context.Context) (string, error) {
	client := ssm.NewFromConfig(config)
	var (
		mu    sync.Mutex
		value string
		until time.Time
	)
	return func(ctx context.Context) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Now().After(until) {
			out, err := client.GetParameter(ctx, &ssm.GetParameterInput{Name: &name, WithDecryption: aws.Bool(true)})
			if err != nil {
				return "", errors.Join(outcome.Temporary("secret_unreadable", "The secret %s could not be read.", name), err)
			}
			value, until = aws.ToString(out.Parameter.Value), time.Now().Add(keptFor)
		}
		return value, nil
	}
}
