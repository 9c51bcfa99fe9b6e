package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
)

// Call is one call that a function makes to the outside.
type Call struct {
	Function  string // its logical id
	Operation string // such as "TransactWriteItems", or "SendAlimTalk"
	Input     any
	Output    any // once it has been made
}

// Hooks let a test see, and disturb, what a stack does. Each may be nil.
type Hooks struct {
	// Call wraps each call that a function makes to the outside. do makes the call.
	Call func(ctx context.Context, call *Call, do func() error) error
	// DropRecord says whether the stream loses a record.
	DropRecord func() bool
	// Copies says how many invocations at once get a batch that a queue has handed out.
	Copies func(queueID string) int
}

func (s *Stack) SetHooks(hooks Hooks) { s.hooks.Store(&hooks) }

// middleware is what every SDK call of a function passes.
func (s *Stack) middleware(id string) func(*middleware.Stack) error {
	return func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("local", func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (out middleware.InitializeOutput, metadata middleware.Metadata, err error) {
			call := &Call{Function: id, Operation: awsmiddleware.GetOperationName(ctx), Input: in.Parameters}
			if err := s.admit(call, needs(call.Input)...); err != nil {
				return out, metadata, err
			}
			if slices.ContainsFunc(stack.Finalize.List(), func(step string) bool { return strings.Contains(step, "Presign") }) {
				return next.HandleInitialize(ctx, in) // signing sends no request, but needs the same right
			}
			err = s.make(ctx, call, func() (err error) {
				out, metadata, err = next.HandleInitialize(ctx, in)
				call.Output = out.Result
				return s.after(call, err)
			})
			return out, metadata, err
		}), middleware.After)
	}
}

// admit refuses what IAM would refuse.
func (s *Stack) admit(call *Call, rights ...right) (err error) {
	for _, r := range rights {
		if !s.Functions[call.Function].Allows(r.action, r.arn, r.partition) {
			err = &smithy.GenericAPIError{
				Code:    "AccessDeniedException",
				Message: fmt.Sprintf("the template does not allow %s %s on %s %s", call.Function, r.action, r.arn, r.partition),
			}
		}
	}
	s.complain("admit a call", err)
	return err
}

func (s *Stack) make(ctx context.Context, call *Call, do func() error) error {
	current, _ := ctx.Value(invocationKey{}).(*invocation)
	current = cmp.Or(current, &invocation{}) // a function that is starting has no invocation
	guarded := func() error {
		if current.dead.Load() {
			return ErrDied
		}
		if err := s.fault(call); err != nil {
			return err
		}
		return do()
	}
	hook := s.hooks.Load().Call
	if hook == nil || current.dead.Load() {
		return guarded()
	}
	err := hook(ctx, call, guarded)
	if errors.Is(err, ErrDied) {
		current.dead.Store(true)
	}
	return err
}

// notImplemented is the local services' error code for a request that they do not support.
const notImplemented = "NotImplemented"

// after reports a malformed or unsupported call, even if the function recovers from it. Like S3, it reveals that an
// object is missing only to a function that may list the bucket.
func (s *Stack) after(call *Call, err error) error {
	refused, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return err
	}
	switch refused.ErrorCode() {
	case "ValidationException", "SerializationException", notImplemented:
		s.complain("answer a call", err)
	case "NotFound", "NoSuchKey":
		return cmp.Or(s.admit(call, right{action: "s3:ListBucket", arn: "arn:aws:s3:::" + s.Bucket}), err)
	}
	return err
}
