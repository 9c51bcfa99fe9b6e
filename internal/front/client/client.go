// Package client calls Jiwon's JSON routes. The CLI and the tests use it.
package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/public"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
)

// Client calls one stack with a company's API key or, without a key, as the public.
type Client struct {
	URL, Key       string
	IdempotencyKey string // sent with every request, if set
	OnBehalfOf     string // a member's id, likewise
	Retries        int    // how often a request is sent again after a 429 or a 5xx
}

var web = &http.Client{Transport: func() http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	return transport
}()}

// Do sends in, and decodes the answer into out. Either may be nil. route is such as
// "GET /v1/postings". An answer that is no success is an [*api.Problem].
func (c Client) Do(ctx context.Context, route string, in, out any) (status int, err error) {
	// A 5xx does not say that nothing was written, so a repeat must create nothing new.
	if c.Retries > 0 && c.IdempotencyKey == "" && strings.HasPrefix(route, http.MethodPost) {
		c.IdempotencyKey = rand.Text()
	}
	for retried, wait := 0, firstWait; ; retried, wait = retried+1, 2*wait {
		status, err = c.once(ctx, route, in, out)
		if retried == c.Retries || status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
			return status, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return status, err
		}
	}
}

const firstWait = 250 * time.Millisecond

func (c Client) once(ctx context.Context, route string, in, out any) (status int, err error) {
	var body []byte
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return 0, err
		}
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+path, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if c.IdempotencyKey != "" {
		request.Header.Set("Idempotency-Key", c.IdempotencyKey)
	}
	if c.OnBehalfOf != "" {
		request.Header.Set(api.OnBehalfOf, c.OnBehalfOf)
	}
	return send(request, func(body io.Reader) error {
		if out == nil {
			return nil
		}
		return json.NewDecoder(body).Decode(out)
	})
}

func send(request *http.Request, read func(io.Reader) error) (int, error) {
	response, err := web.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		return response.StatusCode, read(response.Body)
	}
	problem := &api.Problem{}
	if json.NewDecoder(response.Body).Decode(problem) != nil || problem.Detail == "" {
		problem = &api.Problem{Status: response.StatusCode, Detail: request.URL.Host + " answered " + response.Status}
	}
	return response.StatusCode, problem
}

// Upload sends a file to the bucket, and returns the upload's id.
func (c Client) Upload(ctx context.Context, postingID string, kind application.FileKind, filename string, data []byte) (string, error) {
	return c.UploadFrom(ctx, postingID, kind, filename, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// UploadFrom is [Client.Upload] for a file that is not in memory.
func (c Client) UploadFrom(
	ctx context.Context, postingID string, kind application.FileKind, filename string, file *io.SectionReader,
) (string, error) {
	var ticket public.Ticket
	request := files.UploadRequest{PostingID: postingID, Kind: kind, Filename: filename, Size: file.Size()}
	if _, err := c.Do(ctx, "POST /v1/uploads", request, &ticket); err != nil {
		return "", err
	}
	return ticket.ID, post(ctx, ticket, file, file.Size())
}

// Post uploads a file with a presigned form.
func Post(ctx context.Context, ticket public.Ticket, data []byte) error {
	return post(ctx, ticket, bytes.NewReader(data), int64(len(data)))
}

func post(ctx context.Context, ticket public.Ticket, file io.Reader, size int64) (err error) {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	for name, value := range ticket.Fields {
		err = errors.Join(err, form.WriteField(name, value))
	}
	_, fileErr := form.CreateFormFile("file", "file")
	head := int64(frame.Len())
	if err := errors.Join(err, fileErr, form.Close()); err != nil {
		return fmt.Errorf("build the upload: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, ticket.URL, io.MultiReader(io.LimitReader(&frame, head), file, &frame))
	if err != nil {
		return err
	}
	request.ContentLength = int64(frame.Len()) + size // S3 takes no chunked form
	request.Header.Set("Content-Type", form.FormDataContentType())
	_, err = send(request, func(io.Reader) error { return nil })
	return err
}

// Download copies what a link leads to.
func Download(ctx context.Context, link string, to io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return err
	}
	_, err = send(request, func(body io.Reader) error {
		_, err := io.Copy(to, body)
		return err
	})
	return err
}

// List follows a list's cursors until it has limit items, or all of them if that is 0.
func List[T any](ctx context.Context, c Client, path string, query url.Values, limit int) ([]T, error) {
	items, query := []T{}, maps.Clone(query)
	if query == nil {
		query = url.Values{}
	}
	if !query.Has("limit") {
		query.Set("limit", "100")
	}
	for {
		var page api.List[T]
		if _, err := c.Do(ctx, "GET "+path+"?"+query.Encode(), nil, &page); err != nil {
			return nil, err
		}
		items = append(items, page.Items...)
		if limit > 0 && len(items) >= limit {
			return items[:limit], nil
		}
		if page.NextCursor == "" {
			return items, nil
		}
		query.Set("cursor", page.NextCursor)
	}
}
