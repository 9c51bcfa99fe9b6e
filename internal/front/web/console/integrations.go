package console

import (
	"net/url"

	"jiwon/internal/company"
	"jiwon/internal/platform/phrase"
)

func listKeys(v visit) error { return keysWith(v, nil, "") }

// keysWith shows a new key's secret in the reply itself, so that it is in no address or cookie.
func keysWith(v visit, created *company.Key, secret company.Token) error {
	list, err := v.staff.Keys(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show("keys", phrase.New("API keys"), data{"Keys": list.Items, "Next": list.Next, "Created": created, "Secret": secret})
}

func createKey(v visit) error {
	key, secret, err := v.staff.CreateKey(v.ctx, v.Form.Get("name"), company.Role(v.Form.Get("role")), v.Form.Get("key"))
	if err != nil {
		return v.retry(err, listKeys)
	}
	v.Form = url.Values{}
	return keysWith(v, key, secret)
}

func revokeKey(v visit) error {
	return v.finish(v.staff.RevokeKey(v.ctx, v.Path("key")), listKeys, "/settings/keys", removed)
}

func listWebhooks(v visit) error { return webhooksWith(v, "") }

func webhooksWith(v visit, secret string) error {
	endpoints, err := v.staff.Webhooks(v.ctx)
	if err != nil {
		return err
	}
	return v.show("webhooks", phrase.New("Webhooks"), data{"Webhooks": endpoints, "Secret": secret})
}

func addWebhook(v visit) error {
	endpoint, err := v.staff.AddWebhook(v.ctx, v.Form.Get("url"), v.Form.Get("key"))
	if err != nil {
		return v.retry(err, listWebhooks)
	}
	v.Form = url.Values{}
	return webhooksWith(v, endpoint.Secret)
}

func removeWebhook(v visit) error {
	return v.finish(v.staff.RemoveWebhook(v.ctx, v.Path("webhook")), listWebhooks, "/settings/webhooks", removed)
}
