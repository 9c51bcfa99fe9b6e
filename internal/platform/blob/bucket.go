// Package blob keeps files in the S3 bucket.
package blob

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
)

var ErrMissing = errors.New("no such object")

// Bucket is the stack's one bucket.
type Bucket struct {
	client *s3.Client
	name   *string
}

// Open returns the bucket. It makes no call.
func Open(config aws.Config, name string) *Bucket {
	return &Bucket{s3.NewFromConfig(config, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil // an emulator has no host name per bucket
		o.DisableLogOutputChecksumValidationSkipped = true
	}), &name}
}

// failure wraps an error with what was being done, and turns S3's "not found" into [ErrMissing].
func failure(doing string, err error) error {
	if err == nil {
		return nil
	}
	if refused, ok := errors.AsType[smithy.APIError](err); ok && (refused.ErrorCode() == "NotFound" || refused.ErrorCode() == "NoSuchKey") {
		err = ErrMissing
	}
	return fmt.Errorf("%s: %w", doing, err)
}

func (b *Bucket) Exists(ctx context.Context, key string) (bool, error) {
	_, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b.name, Key: &key})
	if err = failure("look for an object", err); errors.Is(err, ErrMissing) {
		return false, nil
	}
	return err == nil, err
}

func (b *Bucket) Put(ctx context.Context, key, contentType string, body io.ReadSeeker) error {
	_, err := b.client.PutObject(ctx, &s3.PutObjectInput{Bucket: b.name, Key: &key, ContentType: &contentType, Body: body})
	return failure("write an object", err)
}

// PutJSON writes a value as an object.
func (b *Bucket) PutJSON(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode an object: %w", err)
	}
	return b.Put(ctx, key, "application/json", bytes.NewReader(data))
}

func (b *Bucket) read(ctx context.Context, key string, use func(io.Reader) error) error {
	out, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: b.name, Key: &key})
	if err == nil {
		err = errors.Join(use(out.Body), out.Body.Close())
	}
	return failure("read an object", err)
}

// Get reads a whole object into memory.
func (b *Bucket) Get(ctx context.Context, key string) (data []byte, err error) {
	err = b.read(ctx, key, func(body io.Reader) error {
		data, err = io.ReadAll(body)
		return err
	})
	return data, err
}

// GetJSON reads an object into a value.
func (b *Bucket) GetJSON(ctx context.Context, key string, value any) error {
	return b.read(ctx, key, func(body io.Reader) error { return json.NewDecoder(body).Decode(value) })
}

// WithCopy calls use with a private copy of an object's first limit+1 bytes, on disk. What
// use checks is therefore what it goes on to read, even if the object is overwritten.
func (b *Bucket) WithCopy(ctx context.Context, key string, limit int64, use func(*io.SectionReader) error) error {
	return WithTempFile(func(file *os.File) error {
		var size int64
		err := b.read(ctx, key, func(body io.Reader) (err error) {
			size, err = io.Copy(file, io.LimitReader(body, limit+1))
			return err
		})
		if err != nil {
			return err
		}
		return use(io.NewSectionReader(file, 0, size))
	})
}

// WithTempFile calls use with an empty file, and removes it afterwards.
func WithTempFile(use func(*os.File) error) (err error) {
	file, err := os.CreateTemp("", "jiwon-")
	if err != nil {
		return fmt.Errorf("make a temporary file: %w", err)
	}
	defer func() { err = errors.Join(err, file.Close(), os.Remove(file.Name())) }()
	return use(file)
}

// List returns the keys in a folder.
func (b *Bucket) List(ctx context.Context, folder string) ([]string, error) {
	var keys []string
	if err := b.Each(ctx, folder, func(key string, _ time.Time) { keys = append(keys, key) }); err != nil {
		return nil, err
	}
	return keys, nil
}

// Each visits the keys in a folder, with when each was written, holding a page of them at a time.
func (b *Bucket) Each(ctx context.Context, folder string, visit func(key string, written time.Time)) error {
	for pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: b.name, Prefix: &folder}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return failure("list objects", err)
		}
		for _, object := range page.Contents {
			visit(aws.ToString(object.Key), aws.ToTime(object.LastModified))
		}
	}
	return nil
}

// Delete removes objects. A missing object is no error.
func (b *Bucket) Delete(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		if _, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: b.name, Key: &key}); err != nil {
			return failure("delete an object", err)
		}
	}
	return nil
}

// Empty removes every object in a folder.
func (b *Bucket) Empty(ctx context.Context, folder string) error {
	keys, err := b.List(ctx, folder)
	if err != nil {
		return err
	}
	return b.Delete(ctx, keys...)
}
