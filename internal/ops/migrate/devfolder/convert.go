package devfolder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jiwon/internal/local/datadir"
	"jiwon/internal/local/disk"
	"jiwon/internal/local/dynamo"
	"jiwon/internal/local/mailbox"
)

// convert writes stores from what the first release kept, the snapshots of kumo 0.33.1, and
// changes none of those. Unfinished effects are rows of the table, so their queue messages are left out.
func convert(old, folder string, notes io.Writer) (err error) {
	// The stack builds its indexes when it opens the table.
	stores, err := datadir.OpenStores(folder, dynamo.Options{Key: dynamo.Key{Partition: "pk", Sort: "sk"}, Durability: disk.Synced}, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stores.Close()) }()
	if err := errors.Join(convertTable(old, stores), convertBucket(old, stores, notes), convertMail(old, stores)); err != nil {
		return err
	}
	_, err = disk.Synced.WriteFile(filepath.Join(folder, convertedName), strings.NewReader(""))
	return err
}

// readSnapshot leaves the value as it is if the service was never saved.
func readSnapshot(old, service string, value any) error {
	data, err := os.ReadFile(filepath.Join(old, service+".json"))
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read %s.json: %w", service, err)
	}
	return nil
}

// only returns the stack's one table or bucket, or the zero value if it has none.
func only[T any](what string, all map[string]T) (one T, err error) {
	if len(all) > 1 {
		return one, fmt.Errorf("there is more than one %s: %v", what, slices.Sorted(maps.Keys(all)))
	}
	for _, value := range all {
		one = value
	}
	return one, nil
}

func convertTable(old string, stores *datadir.Stores) error {
	var snapshot struct {
		Tables map[string]struct{ Items map[string]dynamo.Item }
	}
	if err := readSnapshot(old, "dynamodb", &snapshot); err != nil {
		return err
	}
	table, err := only("table", snapshot.Tables)
	if err != nil {
		return err
	}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(table.Items)), 2000) {
		items := make([]dynamo.Item, len(keys))
		for i, key := range keys {
			items[i] = table.Items[key]
		}
		if err := stores.Table.Load(items); err != nil {
			return err
		}
	}
	return nil
}

func convertBucket(old string, stores *datadir.Stores, notes io.Writer) error {
	var snapshot struct {
		Buckets map[string]struct {
			Objects map[string]struct {
				ContentType, BodyRef string
				Size                 int
			}
		}
	}
	if err := readSnapshot(old, "s3", &snapshot); err != nil {
		return err
	}
	bucket, err := only("bucket", snapshot.Buckets)
	if err != nil {
		return err
	}
	for key, object := range bucket.Objects {
		var body []byte
		if object.Size > 0 {
			body, err = os.ReadFile(filepath.Join(old, "s3-objects", filepath.Base(object.BodyRef)))
			// kumo removes a body before it saves the list, so a kill can leave one listed.
			if errors.Is(err, fs.ErrNotExist) {
				fmt.Fprintf(notes, "The object %s is left out: its content was already gone.\n", key)
				continue
			}
			if err != nil {
				return err
			}
		}
		if _, err := stores.Bucket.Put(key, object.ContentType, bytes.NewReader(body)); err != nil {
			return fmt.Errorf("copy the object %s: %w", key, err)
		}
	}
	return nil
}

func convertMail(old string, stores *datadir.Stores) error {
	var ses struct {
		SentEmails []struct {
			FromEmailAddress, Subject, Body string
			Destination                     struct{ ToAddresses []string }
			SentAt                          time.Time
		}
	}
	var sqs struct {
		Queues map[string]struct{ Messages []struct{ Body string } }
	}
	if err := errors.Join(readSnapshot(old, "sesv2", &ses), readSnapshot(old, "sqs", &sqs)); err != nil {
		return err
	}
	var messages []mailbox.Message
	for _, m := range ses.SentEmails {
		message, err := mailbox.Mail(m.FromEmailAddress, strings.Join(m.Destination.ToAddresses, ", "), m.Subject, m.Body, m.SentAt)
		if err != nil {
			return err
		}
		messages = append(messages, message)
	}
	var reports []string
	for url, queue := range sqs.Queues {
		if strings.HasSuffix(url, "MailEventsQueue") {
			for _, message := range queue.Messages {
				reports = append(reports, message.Body)
			}
		}
	}
	return stores.Mailbox.Add(messages, reports...)
}
