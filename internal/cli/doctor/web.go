package doctor

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

// ask makes one request as a browser would. It follows no redirect.
func ask(ctx context.Context, method, address string, header http.Header) (status int, answered http.Header, err error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header = header
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	return reply.StatusCode, reply.Header, reply.Body.Close()
}

// baseURL asks each function that answers requests for something that needs no key.
func (d Doctor) baseURL(ctx context.Context) (Finding, error) {
	base, fix := d.Outputs["Url"], "Read the stack's log group."
	if d.Parameters["BaseUrl"] != "" {
		fix = "Check the domain's DNS, certificate and API mapping, and that BaseUrl has the mapping's path."
	}
	for _, path := range []string{"/careers/assets/site.css", "/application/assets/site.css", "/console/sign-in"} {
		if status, _, err := ask(ctx, http.MethodGet, base+path, http.Header{}); err != nil && ctx.Err() != nil {
			return Finding{}, fmt.Errorf("%s did not answer in time: %w", base, err)
		} else if err != nil {
			return found(Failed, "%s does not answer: %v.", base, err).fixedBy("%s", fix), nil
		} else if status != http.StatusOK {
			return found(Failed, "%s answered %d.", base+path, status).fixedBy("%s", fix), nil
		}
	}
	return found(Passed, "%s answers.", base), nil
}

// cors asks the bucket what a browser asks before an upload.
func (d Doctor) cors(ctx context.Context) (Finding, error) {
	post, err := d.Bucket.PresignPost(ctx, "staging/any", 1)
	if err != nil {
		return Finding{}, err
	}
	site, err := url.Parse(d.Outputs["Url"])
	if err != nil {
		return Finding{}, err
	}
	origin := site.Scheme + "://" + site.Host
	preflight := http.Header{"Origin": {origin}, "Access-Control-Request-Method": {http.MethodPost}}
	status, header, err := ask(ctx, http.MethodOptions, post.URL, preflight)
	switch allowed := header.Get("Access-Control-Allow-Origin"); {
	case err != nil:
		return Finding{}, err
	case allowed == "*" || allowed == origin:
		return found(Passed, "A page of %s may upload.", origin), nil
	case status != http.StatusOK && status != http.StatusForbidden:
		return found(Unknown, "The bucket answered %d.", status), nil
	}
	return found(Failed, "The bucket refuses uploads from %s, so no file can be sent.", origin).
		fixedBy("Give %s a CORS rule that allows POST from there, as the template has.", d.Outputs["Bucket"]), nil
}
