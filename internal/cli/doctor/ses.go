package doctor

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"
)

type mailAccount = *sesv2.GetAccountOutput

func (d Doctor) readMailAccount(ctx context.Context) (mailAccount, error) {
	return sesv2.NewFromConfig(d.AWS).GetAccount(ctx, &sesv2.GetAccountInput{})
}

func (d Doctor) usesSES() bool { return d.Parameters["SmtpHost"] == "" }

func (d Doctor) bySES(check func(context.Context) (Finding, error)) func(context.Context) (Finding, error) {
	if d.usesSES() {
		return check
	}
	return func(context.Context) (Finding, error) { return found(Skipped, "Mail goes through SMTP."), nil }
}

func (d Doctor) sandbox(context.Context) (Finding, error) {
	switch account, err := d.account(); {
	case err != nil:
		return Finding{}, err
	case !account.ProductionAccessEnabled:
		return found(Failed, "The account is in the SES sandbox, so only verified addresses get mail.").
			fixedBy("Request production access in the SES console of %s.", d.AWS.Region), nil
	case !account.SendingEnabled:
		return found(Failed, "SES has paused the account's mail.").fixedBy("The account's page in the SES console says why."), nil
	}
	return found(Passed, "The account may mail anyone."), nil
}

// sender looks for the address, and then for each domain above it.
func (d Doctor) sender(ctx context.Context) (Finding, error) {
	address := d.Parameters["SenderAddress"]
	for identity, separator := address, "@"; strings.Contains(identity, "."); separator = "." {
		got, err := sesv2.NewFromConfig(d.AWS).GetEmailIdentity(ctx, &sesv2.GetEmailIdentityInput{EmailIdentity: &identity})
		if err == nil && got.VerifiedForSendingStatus {
			return found(Passed, "%s is verified.", identity), nil
		} else if err != nil && !errors.As(err, new(*types.NotFoundException)) {
			return Finding{}, err
		}
		_, identity, _ = strings.Cut(identity, separator)
	}
	return found(Failed, "Neither %s nor its domain is verified in %s, so no mail can leave.", address, d.AWS.Region).
		fixedBy("%s, and open the mail that comes.", d.command("sesv2 create-email-identity --email-identity %s", address)), nil
}

func (d Doctor) quota(context.Context) (Finding, error) {
	account, err := d.account()
	if err != nil {
		return Finding{}, err
	}
	rate, err := strconv.ParseFloat(d.Parameters["MailRate"], 64)
	switch quota := cmp.Or(account.SendQuota, &types.SendQuota{}); {
	case err != nil, quota.MaxSendRate == 0:
		return found(Unknown, "SES did not say its quota."), err
	case quota.MaxSendRate < 0:
		return found(Passed, "The account has no quota."), nil
	case rate == 0 || rate > quota.MaxSendRate:
		return found(Failed, "SES takes %v mails a second, and MailRate is %v. Mail will be throttled.", quota.MaxSendRate, rate).
			fixedBy("Deploy with MailRate=%v, or ask Service Quotas for more.", quota.MaxSendRate), nil
	case quota.Max24HourSend > 0 && quota.SentLast24Hours >= quota.Max24HourSend:
		return found(Failed, "The day's %v mails are spent.", quota.Max24HourSend).
			fixedBy("Ask Service Quotas for more. Waiting mail is tried again."), nil
	default:
		return found(Passed, "SES takes %v mails a second and %.0f a day. MailRate is %v.", quota.MaxSendRate, quota.Max24HourSend, rate), nil
	}
}
