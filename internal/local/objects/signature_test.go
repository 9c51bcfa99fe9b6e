package objects_test

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"flag"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"jiwon/internal/platform/blob"
)

var referee = flag.String("s3", "", "the URL of another S3 server to check links and forms against; its keys are test and test")

// signed returns the product's own signer, for the referee if there is one or else for the local bucket.
func signed(t *testing.T) (*bucket, func(secret string) *blob.Bucket) {
	const secret = "test"
	b, address, bucketName := open(t, t.TempDir()), *referee, *name
	config := func(secret string) aws.Config {
		return aws.Config{Region: "us-east-1", BaseEndpoint: &address, Credentials: credentials.NewStaticCredentialsProvider("test", secret, "")}
	}
	if address == "" {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { b.local.ServeSigned(w, r, secret) }))
		t.Cleanup(server.Close)
		address = server.URL
	} else {
		bucketName = strings.ToLower(rand.Text())
		client := s3.NewFromConfig(config(secret), func(o *s3.Options) { o.UsePathStyle = true })
		_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &bucketName})
		b.must(err)
	}
	return b, func(secret string) *blob.Bucket { return blob.Open(config(secret), bucketName) }
}

func (b *bucket) send(post blob.Post, file string, changed map[string]string) string {
	fields := maps.Clone(post.Fields)
	maps.Copy(fields, changed)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range fields {
		b.must(form.WriteField(name, value))
	}
	part, err := form.CreateFormFile("file", "a.txt")
	b.must(err)
	_, err = part.Write([]byte(file))
	b.must(errors.Join(err, form.Close()))
	return b.outcome(http.Post(post.URL, form.FormDataContentType(), &body))
}

func TestBrowsersGetOnlyWhatWasSignedForThem(t *testing.T) {
	const key, forged = "staging/a", "403 SignatureDoesNotMatch"
	b, signer := signed(t)
	post, err := signer("test").PresignPost(t.Context(), key, 5)
	b.must(err)
	strangers, err := signer("guess").PresignPost(t.Context(), key, 5)
	b.must(err)
	policy, err := base64.StdEncoding.DecodeString(post.Fields["policy"])
	b.must(err)
	widened := base64.StdEncoding.EncodeToString(bytes.Replace(policy, []byte("5,5"), []byte("5,9"), 1))
	equal(t, "a larger file", b.send(post, "123456", nil), "400 EntityTooLarge")
	equal(t, "a smaller file", b.send(post, "1234", nil), "400 EntityTooSmall")
	equal(t, "a widened policy", b.send(post, "123456", map[string]string{"policy": widened}), forged)
	equal(t, "another secret", b.send(strangers, "hello", nil), forged)
	equal(t, "the form", b.send(post, "hello", nil), "204")

	link, err := signer("test").Download(t.Context(), key, "이력서 (최종).pdf")
	b.must(err)
	reply, err := http.Get(link)
	equal(t, "the link", b.outcome(reply, err), "200")
	equal(t, "its name", reply.Header.Get("Content-Disposition"),
		"attachment; filename*=utf-8''%EC%9D%B4%EB%A0%A5%EC%84%9C%20%28%EC%B5%9C%EC%A2%85%29.pdf")
	bare, _, _ := strings.Cut(link, "?")
	for what, c := range map[string][2]string{
		"no signature":  {bare, "403 AccessDenied"},
		"a listing":     {strings.TrimSuffix(bare, "/"+key) + "?list-type=2", "403 AccessDenied"},
		"another key":   {strings.Replace(link, key, "staging/b", 1), forged},
		"a longer life": {regexp.MustCompile(`Expires=\d+`).ReplaceAllString(link, "Expires=9000"), forged},
		"shown inline":  {strings.Replace(link, "=attachment", "=inline", 1), forged},
	} {
		equal(t, what, b.outcome(http.Get(c[0])), c[1])
	}
}
