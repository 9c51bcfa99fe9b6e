package queues

import (
	"crypto/md5" //nolint:gosec // the protocol's checksum
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"time"
)

// Service is queues by name, behind the requests of SQS's protocol that Jiwon makes.
type Service map[string]*Queue

func (s Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var in struct {
		QueueURL, ReceiptHandle                string
		VisibilityTimeout, MaxNumberOfMessages int
		Entries                                []struct{ ID, MessageBody, MessageGroupID string }
	}
	err := json.NewDecoder(r.Body).Decode(&in)
	status, out, sent := http.StatusBadRequest, map[string]any{}, []map[string]string{}
	switch q, target := s[path.Base(in.QueueURL)], r.Header.Get("X-Amz-Target"); {
	case err != nil || len(in.Entries) > 10:
		out["__type"] = "ValidationException"
	case q == nil:
		out["__type"] = "QueueDoesNotExist"
	case target == "AmazonSQS.SendMessageBatch":
		for _, e := range in.Entries {
			sent = append(sent, map[string]string{
				"Id": e.ID, "MessageId": q.Send(e.MessageGroupID, e.MessageBody), "MD5OfMessageBody": checksum(e.MessageBody),
			})
		}
		status, out["Successful"] = http.StatusOK, sent
	case target == "AmazonSQS.ReceiveMessage":
		for _, m := range q.Receive(in.MaxNumberOfMessages) {
			sent = append(sent, map[string]string{"MessageId": m.ID, "ReceiptHandle": m.Handle, "Body": m.Body, "MD5OfBody": checksum(m.Body)})
		}
		status, out["Messages"] = http.StatusOK, sent
	case target == "AmazonSQS.DeleteMessage":
		q.Delete(in.ReceiptHandle)
		status = http.StatusOK
	case target != "AmazonSQS.ChangeMessageVisibility":
		status, out["__type"] = http.StatusNotImplemented, "NotImplemented"
	case q.ShowAfter(in.ReceiptHandle, time.Duration(in.VisibilityTimeout)*time.Second):
		status = http.StatusOK
	default:
		out["__type"] = "MessageNotInflight"
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(out) // it fails only if nobody is listening
}

func checksum(body string) string { return fmt.Sprintf("%x", md5.Sum([]byte(body))) } //nolint:gosec // as above
