package proof

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

var ways = map[string]func(do func() error) error{
	"fails":         func(func() error) error { return local.Unavailable },
	"loses a reply": func(do func() error) error { _ = do(); return context.DeadlineExceeded },
	"dies":          func(func() error) error { return local.ErrDied },
}

var kindInDocument = regexp.MustCompile(`"kind":"(\w+)"`)

// labeller names each call by what it is and by how many such came before it, so that a
// name means the same point in another run, however its goroutines interleave.
func labeller() func(*local.Call) string {
	var mu sync.Mutex
	seen := map[string]int{}
	return func(call *local.Call) string {
		var about []string
		for _, action := range local.Actions(call.Input) {
			about = append(about, action.Item.Text("type")+action.Item.Text("state"))
			if kind := kindInDocument.FindStringSubmatch(action.Item.Text("doc")); kind != nil {
				about = append(about, kind[1])
			}
		}
		switch in := call.Input.(type) {
		case *dynamodb.GetItemInput:
			about = strings.Split(local.Item(in.Key).Text("pk"), "#")[:1]
		case *sqs.SendMessageBatchInput:
			about = strings.Split(path.Base(*in.QueueUrl), "-")[1:]
		}
		slices.Sort(about)
		label := strings.Join(append([]string{call.Function, call.Operation}, slices.Compact(about)...), " ")
		mu.Lock()
		defer mu.Unlock()
		seen[label]++
		return fmt.Sprint(label, " #", seen[label])
	}
}

// run runs a flow with a hook on each call, lets the stack recover, and checks it.
func run(t *testing.T, flow flow, at func(label string, do func() error) error) *world {
	w := newWorld(t)
	act, label := flow(w), labeller()
	w.Settle()
	w.onFail = func() {
		var f findings
		if w.checkMeta(&f, w.state()); len(f) > 0 {
			t.Errorf("between a failure and its retry: %v", f)
		}
	}
	w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error { return at(label(call), do) })
	w.asked = nil
	act()
	w.recover()
	w.mustHold("after recovery")
	return w
}

// stride is how many calls there are to each one that is tried.
func stride() int {
	switch {
	case *long:
		return 1
	case stacktest.All():
		return 10
	}
	return 100
}

func TestGuaranteesHoldAtEveryFailurePoint(t *testing.T) {
	t.Parallel()
	var tried, reached atomic.Int64
	t.Cleanup(func() {
		// A call that depends on timing, such as the retry of a conflict, may not come again.
		fmt.Printf("failure points: %d tried, %d reached\n", tried.Load(), reached.Load())
		if reached.Load()*10 < tried.Load()*9 {
			t.Error("too few points were reached")
		}
	})
	flows, asked := maps.Clone(roundFlows), []string{}
	maps.Copy(flows, upkeepFlows)
	maps.Copy(flows, recordFlows)
	maps.Copy(flows, allYearFlows)
	maps.Copy(flows, replyFlows)
	next := stacktest.Offset(t) % stride() // the place of the next call to try; it runs on from flow to flow
	for _, name := range slices.Sorted(maps.Keys(flows)) {
		flow := flows[name]
		var mu sync.Mutex
		var labels []string
		t.Run(name, func(t *testing.T) {
			w := run(t, flow, func(label string, do func() error) error {
				mu.Lock()
				labels = append(labels, label)
				mu.Unlock()
				return do()
			})
			asked = append(asked, w.asked...)
		})
		if !*long && name != "delete" { // indexing, and a sweep of the 32 shards, make much the same calls in every flow
			labels = slices.DeleteFunc(labels, func(label string) bool {
				return strings.HasPrefix(label, "Catalog ") || strings.HasPrefix(label, "Redrive Query")
			})
		}
		slices.Sort(labels) // calls that run at once come in any order
		for ; next < len(labels); next += stride() {
			i := next
			for way, disturb := range ways {
				t.Run(name+"/"+labels[i]+"/"+way, func(t *testing.T) {
					t.Parallel()
					tried.Add(1)
					w := run(t, flow, func(label string, do func() error) error {
						if label != labels[i] {
							return do()
						}
						reached.Add(1)
						return disturb(do)
					})
					if function := strings.Fields(labels[i])[0]; !answersRequests(function) && w.serverErrors > 0 {
						t.Errorf("G3: a failure in %s failed a request", function)
					}
				})
			}
		}
		next -= len(labels)
	}
	if !strings.Contains(flag.Lookup("test.run").Value.String(), "/") { // all flows have run
		everyWriteIsAmong(t, asked)
	}
}

func everyWriteIsAmong(t *testing.T, asked []string) {
	for path, item := range staff.Document().Paths {
		for method, operation := range map[string]*huma.Operation{
			"POST": item.Post, "PUT": item.Put, "PATCH": item.Patch, "DELETE": item.Delete,
		} {
			route := regexp.MustCompile("^" + method + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "[^/]+") + `(\?|$)`)
			if operation != nil && !slices.ContainsFunc(asked, route.MatchString) {
				t.Errorf("no flow has %s %s", method, path)
			}
		}
	}
}
