package objects

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"go.etcd.io/bbolt"
)

const maxKeys = 1000

type listing struct {
	Name, Prefix          string
	EncodingType          string `xml:",omitempty"`
	KeyCount, MaxKeys     int
	IsTruncated           bool
	NextContinuationToken string `xml:",omitempty"`
	Contents              []listed
}

type listed struct {
	Key, LastModified, ETag string
	Size                    int64
}

// list is ListObjectsV2. A continuation token is the first key of its page.
func (b *Bucket) list(w http.ResponseWriter, r *http.Request, _ string) error {
	query := r.URL.Query()
	limit, limitErr := strconv.Atoi(cmp.Or(query.Get("max-keys"), strconv.Itoa(maxKeys)))
	first, tokenErr := base64.RawURLEncoding.DecodeString(query.Get("continuation-token"))
	if limitErr != nil || tokenErr != nil || limit < 0 {
		return &apiError{http.StatusBadRequest, "InvalidArgument", "max-keys or continuation-token is incorrect."}
	}
	prefix, spell := query.Get("prefix"), func(key string) string { return key }
	if query.Has("encoding-type") {
		spell = func(key string) string { return strings.ReplaceAll(url.QueryEscape(key), "%2F", "/") }
	}
	out := listing{Name: b.name, Prefix: spell(prefix), EncodingType: query.Get("encoding-type"), MaxKeys: min(limit, maxKeys)}
	err := b.index.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(indexBucket).Cursor()
		start := []byte(max(prefix, string(first)))
		for key, entry := cursor.Seek(start); key != nil && bytes.HasPrefix(key, []byte(prefix)); key, entry = cursor.Next() {
			if out.KeyCount == out.MaxKeys {
				out.IsTruncated, out.NextContinuationToken = true, base64.RawURLEncoding.EncodeToString(key)
				break
			}
			o, err := decode(entry)
			if err != nil {
				return err
			}
			out.Contents = append(out.Contents, listed{spell(string(key)), o.Modified.Format("2006-01-02T15:04:05.000Z"), o.ETag, o.Size})
			out.KeyCount++
		}
		return nil
	})
	if err == nil {
		reply(w, http.StatusOK, "ListBucketResult", out)
	}
	return err
}
