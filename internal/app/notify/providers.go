package notify

import (
	"net/http"

	"jiwon/internal/app"
	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/mail"
	"jiwon/internal/platform/secret"
)

type settings struct {
	From             string  `env:"MAIL_FROM,notEmpty"`
	Rate             float64 `env:"MAIL_RATE"`
	ConfigurationSet string  `env:"MAIL_CONFIGURATION_SET"`
	Senders          float64 `env:"MAIL_SENDERS,notEmpty"` // instances that may send at once; each takes an equal share of the rate
	Lanes            int     `env:"WEBHOOK_LANES,notEmpty"`
	ReplyDomain      string  `env:"REPLY_DOMAIN"`
	Secrets          string  `env:"SECRETS_PATH,notEmpty"`

	SMTPHost     string `env:"SMTP_HOST"`
	SMTPPort     int    `env:"SMTP_PORT"`
	SMTPSecurity string `env:"SMTP_SECURITY"`
	SMTPUsername string `env:"SMTP_USERNAME"`

	AlimTalkURL      string `env:"ALIMTALK_URL"`
	AlimTalkChannel  string `env:"ALIMTALK_CHANNEL"`
	AlimTalkTemplate string `env:"ALIMTALK_TEMPLATE"`
	AlimTalkFrom     string `env:"ALIMTALK_FROM"`
}

func (s settings) sender(f app.Function) mail.Sender {
	if s.SMTPHost == "" {
		return mail.Paced(mail.NewSES(f.AWS, s.From, s.ConfigurationSet), s.Rate/s.Senders)
	}
	return mail.Paced(&mail.SMTP{
		Host: s.SMTPHost, Port: s.SMTPPort, Security: s.SMTPSecurity, Username: s.SMTPUsername, From: s.From,
		Password: secret.Reader(f.AWS, s.Secrets+"/smtp-password"),
	}, s.Rate/s.Senders)
}

func (s settings) alimTalk(f app.Function) *alimtalk.Client {
	if !f.AlimTalk {
		return nil
	}
	return &alimtalk.Client{
		HTTP: &http.Client{Transport: f.Transport}, URL: s.AlimTalkURL, ChannelID: s.AlimTalkChannel, From: s.AlimTalkFrom,
		Credentials: secret.Reader(f.AWS, s.Secrets+"/alimtalk-credentials"),
	}
}
