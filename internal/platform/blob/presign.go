package blob

import (
	"context"
	"fmt"
	"mime"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// PostLife is how long a form for an upload works.
const PostLife = 15 * time.Minute

const linkLife = 5 * time.Minute

// Post is a form that sends one file: the fields, and then the file as "file".
type Post struct {
	URL    string
	Fields map[string]string
}

// PresignPost allows a file of exactly that size to be sent to exactly that key.
func (b *Bucket) PresignPost(ctx context.Context, key string, size int64) (Post, error) {
	in := &s3.PutObjectInput{Bucket: b.name, Key: &key}
	post, err := s3.NewPresignClient(b.client).PresignPostObject(ctx, in, func(o *s3.PresignPostOptions) {
		o.Expires, o.Conditions = PostLife, []any{[]any{"content-length-range", size, size}}
	})
	if err != nil {
		return Post{}, fmt.Errorf("sign an upload: %w", err)
	}
	return Post{post.URL, post.Values}, nil
}

// Link returns a short-lived address that shows an object in a page.
func (b *Bucket) Link(ctx context.Context, key string) (string, error) {
	return b.link(ctx, key, nil)
}

// Download returns a short-lived address that saves an object under a name.
func (b *Bucket) Download(ctx context.Context, key, filename string) (string, error) {
	return b.link(ctx, key, aws.String(mime.FormatMediaType("attachment", map[string]string{"filename": filename})))
}

func (b *Bucket) link(ctx context.Context, key string, disposition *string) (string, error) {
	signed, err := s3.NewPresignClient(b.client).PresignGetObject(ctx, &s3.GetObjectInput{
		Bucket: b.name, Key: &key, ResponseContentDisposition: disposition, ResponseCacheControl: aws.String("private, no-store"),
	}, s3.WithPresignExpires(linkLife))
	if err != nil {
		return "", fmt.Errorf("sign a link: %w", err)
	}
	return signed.URL, nil
}

// Origin is the scheme and host of every link and upload, for a page's security policy.
func (b *Bucket) Origin(ctx context.Context) (string, error) {
	link, err := b.Link(ctx, "staging/any")
	if err != nil {
		return "", err
	}
	u, err := url.Parse(link)
	if err != nil {
		return "", fmt.Errorf("read the bucket's address: %w", err)
	}
	return u.Scheme + "://" + u.Host, nil
}
