package objects_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"jiwon/internal/local/disk"
	"jiwon/internal/local/objects"
)

var name = new("bucket")

type bucket struct {
	*s3.Client
	t      *testing.T
	folder string
	local  *objects.Bucket
}

func open(t *testing.T, folder string) *bucket {
	b := &bucket{t: t, folder: folder}
	var err error
	b.local, err = objects.Open(folder, *name, disk.Synced)
	b.must(err)
	server := httptest.NewServer(b.local)
	t.Cleanup(func() {
		server.Close()
		b.must(b.local.Close())
	})
	b.Client = s3.NewFromConfig(aws.Config{
		Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}, func(o *s3.Options) { o.UsePathStyle, o.DisableLogOutputChecksumValidationSkipped = true, true })
	return b
}

func (b *bucket) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bucket) put(key, body string) {
	b.t.Helper()
	_, err := b.PutObject(
		b.t.Context(),
		&s3.PutObjectInput{Bucket: name, Key: &key, ContentType: new("text/csv"), Body: strings.NewReader(body)},
	)
	b.must(err)
}

// get returns the body, or the code of the error.
func (b *bucket) get(key string) string {
	out, err := b.GetObject(b.t.Context(), &s3.GetObjectInput{Bucket: name, Key: &key})
	if err != nil {
		return code(out, err)
	}
	defer out.Body.Close()
	body, err := io.ReadAll(out.Body)
	b.must(err)
	return string(body)
}

func (b *bucket) list(prefix string, pageSize int32) (keys []string) {
	input := &s3.ListObjectsV2Input{Bucket: name, Prefix: &prefix, MaxKeys: &pageSize}
	for pages := s3.NewListObjectsV2Paginator(b, input); pages.HasMorePages(); {
		page, err := pages.NextPage(b.t.Context())
		b.must(err)
		if len(page.Contents) > int(pageSize) {
			b.t.Errorf("a page has %d keys", len(page.Contents))
		}
		for _, object := range page.Contents {
			keys = append(keys, *object.Key)
		}
	}
	return keys
}

// bodies counts the files on disk.
func (b *bucket) bodies() int {
	files, err := os.ReadDir(filepath.Join(b.folder, "bodies"))
	b.must(err)
	return len(files)
}

func code[T any](_ T, err error) string {
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		return refused.ErrorCode()
	}
	return fmt.Sprint(err)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestObjectIsReplacedAndDeletedAndLeavesNoFileBehind(t *testing.T) {
	b := open(t, t.TempDir())
	b.put("a", "first")
	b.put("a", "second")
	head, err := b.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: name, Key: new("a")})
	b.must(err)
	equal(t, "object", []any{b.get("a"), *head.ContentLength, *head.ContentType, b.bodies()}, []any{"second", int64(6), "text/csv", 1})
	for range 2 {
		_, err = b.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: name, Key: new("a")})
		b.must(err)
	}
	equal(
		t,
		"deleted",
		[]any{b.get("a"), code(b.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: name, Key: new("a")})), b.bodies()},
		[]any{"NoSuchKey", "NotFound", 0},
	)
}

func TestAnyKeyIsKeptApartAndListedInOrderByPrefix(t *testing.T) {
	b := open(t, t.TempDir())
	keys := []string{"../up", "A", "a", "a/", "a/b", "a/b/c", "a/이력서 +&%.pdf", "b"}
	for _, key := range slices.Backward(keys) {
		b.put(key, "of "+key)
	}
	for _, key := range keys {
		equal(t, key, b.get(key), "of "+key)
	}
	equal(t, "lists", [][]string{b.list("", 3), b.list("a/", 2), b.list("c", 2)}, [][]string{keys, keys[3:7], nil})
	encoded, err := b.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: name, Prefix: new("a/이"), EncodingType: types.EncodingTypeUrl})
	b.must(err)
	equal(t, "encoded", *encoded.Contents[0].Key, "a/%EC%9D%B4%EB%A0%A5%EC%84%9C+%2B%26%25.pdf")
}

func TestReopeningKeepsObjectsAndRemovesAFileThatWasNeverIndexed(t *testing.T) {
	b := open(t, t.TempDir())
	b.put("a", "kept")
	b.must(errors.Join(b.local.Close(), os.WriteFile(filepath.Join(b.folder, "bodies", "HALF"), []byte("ha"), 0o600)))
	b = open(t, b.folder)
	equal(t, "object and files", []any{b.get("a"), b.bodies()}, []any{"kept", 1})
}

// outcome is a reply's status, and the code of its error if it has one.
func (b *bucket) outcome(reply *http.Response, err error) string {
	b.must(err)
	defer reply.Body.Close()
	var apiError struct{ Code string }
	if reply.StatusCode >= http.StatusBadRequest {
		b.must(xml.NewDecoder(reply.Body).Decode(&apiError))
	}
	return strings.TrimSpace(fmt.Sprint(reply.StatusCode, " ", apiError.Code))
}

func TestPresignedFormIsHeldToItsSizeKeyAndExpiry(t *testing.T) {
	b := open(t, t.TempDir())
	post := func(life time.Duration, file string, changed map[string]string) string {
		signed, err := s3.NewPresignClient(b.Client).
			PresignPostObject(t.Context(), &s3.PutObjectInput{Bucket: name, Key: new("a")}, func(o *s3.PresignPostOptions) {
				o.Expires, o.Conditions = life, []any{[]any{"content-length-range", 5, 5}}
			})
		b.must(err)
		maps.Copy(signed.Values, changed)
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		for name, value := range signed.Values {
			b.must(form.WriteField(name, value))
		}
		b.must(errors.Join(form.WriteField("file", file), form.Close()))
		return b.outcome(http.Post(signed.URL, form.FormDataContentType(), &body))
	}
	equal(t, "exact", post(time.Hour, "hello", nil), "204")
	equal(t, "larger", post(time.Hour, "123456", nil), "400 EntityTooLarge")
	equal(t, "smaller", post(time.Hour, "1234", nil), "400 EntityTooSmall")
	equal(t, "expired", post(-time.Hour, "12345", nil), "403 AccessDenied")
	equal(t, "another key", post(time.Hour, "12345", map[string]string{"key": "b"}), "403 AccessDenied")
	equal(t, "another field", post(time.Hour, "12345", map[string]string{"Content-Type": "text/html"}), "403 AccessDenied")
	equal(t, "no policy", post(time.Hour, "12345", map[string]string{"policy": ""}), "403 AccessDenied")
	equal(t, "object and files", []any{b.get("a"), b.bodies()}, []any{"hello", 1})
}

func TestPresignedLinkSetsItsHeadersAndExpires(t *testing.T) {
	b := open(t, t.TempDir())
	b.put("a", "hello")
	link, err := s3.NewPresignClient(b.Client).PresignGetObject(t.Context(), &s3.GetObjectInput{
		Bucket:                     name,
		Key:                        new("a"),
		ResponseContentDisposition: new(`attachment; filename="a b.csv"`),
		ResponseCacheControl:       new("private, no-store"),
	})
	b.must(err)
	reply, err := http.Get(link.URL)
	equal(
		t,
		"reply",
		[]string{b.outcome(reply, err), reply.Header.Get("Content-Disposition"), reply.Header.Get("Cache-Control")},
		[]string{"200", `attachment; filename="a b.csv"`, "private, no-store"},
	)
	old := regexp.MustCompile(`X-Amz-Date=\d{4}`).ReplaceAllString(link.URL, "X-Amz-Date=2020")
	equal(t, "an old link", b.outcome(http.Get(old)), "403 AccessDenied")
}

func TestFormsThatTheBucketDoesNotKnowAreRefusedAsSuch(t *testing.T) {
	b := open(t, t.TempDir())
	for what, got := range map[string]string{
		"a copy":            code(b.CopyObject(t.Context(), &s3.CopyObjectInput{Bucket: name, Key: new("a"), CopySource: new("bucket/b")})),
		"a conditional put": code(b.PutObject(t.Context(), &s3.PutObjectInput{Bucket: name, Key: new("a"), IfNoneMatch: new("*")})),
		"metadata": code(b.PutObject(t.Context(), &s3.PutObjectInput{
			Bucket: name, Key: new("a"), Metadata: map[string]string{"k": "v"},
		})),
		"a multipart put": code(b.CreateMultipartUpload(t.Context(), &s3.CreateMultipartUploadInput{Bucket: name, Key: new("a")})),
		"a delimiter":     code(b.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: name, Delimiter: new("/")})),
		"tags":            code(b.GetObjectTagging(t.Context(), &s3.GetObjectTaggingInput{Bucket: name, Key: new("a")})),
	} {
		equal(t, what, got, "NotImplemented")
	}
	equal(t, "another bucket", code(b.PutObject(t.Context(), &s3.PutObjectInput{Bucket: new("other"), Key: new("a")})), "NoSuchBucket")
	equal(t, "files", b.bodies(), 0)
}
