package objects

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"math"
	"mime/multipart"
	"net/http"
	"strings"
	"time"
)

const maxFieldBytes = 20 << 10 // of all the fields before the file

// post takes a presigned form: its fields, and then its file.
func (b *Bucket) post(w http.ResponseWriter, r *http.Request, secret string) error {
	fields, file, err := readForm(r)
	if err == nil && secret != "" {
		err = checkFormSignature(fields, secret)
	}
	if err != nil {
		return err
	}
	fields["bucket"] = b.name
	body := &boundedReader{Reader: file, most: math.MaxInt64}
	if err := checkPolicy(fields, body); err != nil {
		return err
	}
	etag, err := b.Put(fields["key"], fields["content-type"], body)
	if err == nil {
		w.Header().Set("ETag", etag)
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// readForm returns the fields by their names in lower case.
func readForm(r *http.Request) (map[string]string, *multipart.Part, error) {
	malformed := &apiError{
		http.StatusBadRequest, "MalformedPOSTRequest",
		"The body must be multipart/form-data, with at most 20 KB of fields and then a file.",
	}
	form, err := r.MultipartReader()
	if err != nil {
		return nil, nil, malformed
	}
	for fields, room := map[string]string{}, maxFieldBytes; room > 0; {
		part, err := form.NextPart()
		if err != nil {
			break
		}
		name := strings.ToLower(part.FormName())
		if name == "file" {
			return fields, part, nil
		}
		value, err := io.ReadAll(io.LimitReader(part, int64(room)))
		if err != nil {
			break
		}
		fields[name], room = string(value), room-len(name)-len(value)-1
	}
	return nil, nil, malformed
}

// checkPolicy checks the fields against the form's policy, and sets the body's size limits.
func checkPolicy(fields map[string]string, body *boundedReader) error {
	var policy struct {
		Expiration time.Time
		Conditions []any
	}
	if document, err := base64.StdEncoding.DecodeString(fields["policy"]); err != nil || json.Unmarshal(document, &policy) != nil {
		return denied("The form has no readable policy")
	}
	if time.Now().After(policy.Expiration) {
		return denied("Invalid according to Policy: Policy expired.")
	}
	allowed := map[string]bool{"policy": true, "x-amz-signature": true}
	for _, condition := range policy.Conditions {
		exact, isExact := condition.(map[string]any)
		if !isExact && !body.bound(condition) {
			return unknown("the condition %v", condition)
		}
		for name, want := range exact {
			name = strings.ToLower(name)
			allowed[name] = true
			if want != fields[name] {
				return denied("Invalid according to Policy: Policy Condition failed: %s", name)
			}
		}
	}
	for name := range fields {
		if !allowed[name] {
			return denied("Invalid according to Policy: Extra input fields: %s", name)
		}
	}
	return nil
}

// boundedReader fails as soon as its content is known to be too long or too short.
type boundedReader struct {
	io.Reader
	least, most, read int64
}

// bound takes the bounds from a condition, and reports whether it is a content-length-range.
func (b *boundedReader) bound(condition any) bool {
	parts, _ := condition.([]any)
	if len(parts) != 3 || parts[0] != "content-length-range" {
		return false
	}
	least, isLeast := parts[1].(float64)
	most, isMost := parts[2].(float64)
	b.least, b.most = int64(least), int64(most)
	return isLeast && isMost
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.read += int64(n)
	switch {
	case b.read > b.most:
		return 0, &apiError{http.StatusBadRequest, "EntityTooLarge", "Your proposed upload exceeds the maximum allowed size"}
	case err == io.EOF && b.read < b.least:
		return 0, &apiError{http.StatusBadRequest, "EntityTooSmall", "Your proposed upload is smaller than the minimum allowed size"}
	}
	return n, err
}
