package console

import (
	"net/url"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

type keysPage struct {
	Keys    []*access.Key
	Next    string
	Created *access.Key
	Secret  access.Token
}

func listKeys(v visit) error { return keysWith(v, nil, "") }

// keysWith shows a new key's secret in the reply itself, so that it is in no address or cookie.
func keysWith(v visit, created *access.Key, secret access.Token) error {
	list, err := team.Keys(v.ctx, v.actor, v.paging())
	if err != nil {
		return err
	}
	return v.show("keys", phrase.New("API keys"), keysPage{Keys: list.Items, Next: list.Next, Created: created, Secret: secret})
}

type keyForm struct {
	Name string      `form:"name"`
	Role access.Role `form:"role"`
	Key  string      `form:"key"`
}

func createKey(v visit, form keyForm) error {
	key, secret, err := team.CreateKey(v.ctx, v.actor, form.Name, form.Role, form.Key)
	if err != nil {
		return v.retry(err, listKeys)
	}
	v.Form = url.Values{}
	return keysWith(v, key, secret)
}

func revokeKey(v visit) error {
	return v.finish(team.RevokeKey(v.ctx, v.actor, v.Path("key")), listKeys, "/settings/keys", removed)
}

type webhooksPage struct {
	Webhooks webhook.Endpoints
	Secret   string
	Repeated string // the address that an earlier request has added, whose secret is not shown again
	Events   []web.Option
}

func listWebhooks(v visit) error { return webhooksWith(v, webhooksPage{}) }

func webhooksWith(v visit, d webhooksPage) (err error) {
	if d.Webhooks, err = webhook.List(v.ctx, v.actor); err != nil {
		return err
	}
	for _, event := range webhook.Optional {
		d.Events = append(d.Events, web.Option{Value: event, Label: event})
	}
	return v.show("webhooks", phrase.New("Webhooks"), d)
}

type webhookForm struct {
	URL string `form:"url"`
	Key string `form:"key"`
}

func addWebhook(v visit, form webhookForm) error {
	endpoint, repeat, err := webhook.Add(v.ctx, v.actor, form.URL, v.Form["events"], form.Key)
	if err != nil {
		return v.retry(err, listWebhooks)
	}
	v.Form = url.Values{}
	if repeat {
		return webhooksWith(v, webhooksPage{Repeated: endpoint.URL})
	}
	return webhooksWith(v, webhooksPage{Secret: endpoint.Secret})
}

func enableWebhook(v visit) error {
	_, err := webhook.Enable(v.ctx, v.actor, v.Path("webhook"))
	return v.finish(err, listWebhooks, "/settings/webhooks", saved)
}

func removeWebhook(v visit) error {
	return v.finish(webhook.Remove(v.ctx, v.actor, v.Path("webhook")), listWebhooks, "/settings/webhooks", removed)
}

func subscribeWebhook(v visit) error {
	_, err := webhook.Subscribe(v.ctx, v.actor, v.Path("webhook"), v.Form["event"], new(strings.Fields(v.Form.Get("seen"))))
	return v.finish(err, listWebhooks, "/settings/webhooks", saved)
}

// saveSlack never shows the secret address again, even in a refused form.
func saveSlack(v visit, o opening) error {
	address := v.Form.Get("url")
	v.Form.Del("url")
	if v.Checked("remove") {
		return v.finish(digest.RemoveSlack(v.ctx, v.actor, o.ID), with(showPosting, o), o.Path, removed)
	}
	err := digest.SetSlack(v.ctx, v.actor, o.ID, address, posting.Slack{Names: v.Checked("names")})
	return v.finish(err, with(showPosting, o), o.Path, saved)
}
