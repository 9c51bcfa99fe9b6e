package objects

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

var errSignature = &apiError{
	http.StatusForbidden, "SignatureDoesNotMatch", "The request signature we calculated does not match the signature you provided.",
}

// checkLink requires that the request is a presigned link, unchanged since the secret signed it.
func checkLink(r *http.Request, secret string) error {
	query := r.URL.Query()
	given, credential := query.Get("X-Amz-Signature"), strings.Split(query.Get("X-Amz-Credential"), "/")
	signed, err := time.Parse(dateLayout, query.Get("X-Amz-Date"))
	if given == "" || len(credential) != 5 || err != nil {
		return denied("Access Denied")
	}
	query.Del("X-Amz-Signature")
	unsigned := &http.Request{Method: r.Method, Host: r.Host, Header: http.Header{}, URL: new(*r.URL)}
	unsigned.URL.RawQuery = query.Encode()
	link, _, err := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true }).PresignHTTP(
		r.Context(), aws.Credentials{AccessKeyID: credential[0], SecretAccessKey: secret}, unsigned, "UNSIGNED-PAYLOAD", "s3", credential[2],
		signed)
	if err != nil {
		return err
	}
	if !strings.HasSuffix(link, "&X-Amz-Signature="+url.QueryEscape(given)) {
		return errSignature
	}
	return nil
}

// checkFormSignature requires that the secret signed the form's policy. The SDK does not export this signer.
func checkFormSignature(fields map[string]string, secret string) error {
	scope := strings.Split(fields["x-amz-credential"], "/")[1:]
	key := []byte("AWS4" + secret)
	for _, part := range append(scope, fields["policy"]) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	if hex.EncodeToString(key) != fields["x-amz-signature"] {
		return errSignature
	}
	return nil
}
