package doctor

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ses"
	sestypes "github.com/aws/aws-sdk-go-v2/service/ses/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"

	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages/conversation"
)

// withReplies skips a check in a stack that receives no mail.
func (d Doctor) withReplies(check func(context.Context, string) (Finding, error)) func(context.Context) (Finding, error) {
	return func(ctx context.Context) (Finding, error) {
		if d.Parameters["ReplyDomain"] == "" {
			return found(Skipped, "The stack receives no mail, so replies go to each company's own address."), nil
		}
		return check(ctx, d.Parameters["ReplyDomain"])
	}
}

// replyDomain checks that SES knows the domain or a parent of it, and that the domain's mail goes to SES.
func (d Doctor) replyDomain(ctx context.Context, domain string) (Finding, error) {
	verified := false
	for name := domain; !verified && strings.Contains(name, "."); _, name, _ = strings.Cut(name, ".") {
		identity, err := sesv2.NewFromConfig(d.AWS).GetEmailIdentity(ctx, &sesv2.GetEmailIdentityInput{EmailIdentity: &name})
		if _, unknown := errors.AsType[*types.NotFoundException](err); err != nil && !unknown {
			return Finding{}, err
		}
		verified = err == nil && identity.VerifiedForSendingStatus
	}
	if !verified {
		return found(Failed, "%s is not verified in SES, so replies bounce.", domain).
			fixedBy("Run %s, and add the records that it names.", d.command("sesv2 create-email-identity --email-identity %s", domain)), nil
	}
	if d.LookupMX == nil {
		return found(Skipped, "%s is verified. The stack is not on AWS, so its MX record was not looked up.", domain), nil
	}
	want := "inbound-smtp." + d.AWS.Region + ".amazonaws.com"
	records, err := d.LookupMX(ctx, domain)
	if missing, is := errors.AsType[*net.DNSError](err); err != nil && (!is || !missing.IsNotFound) {
		return Finding{}, err
	} else if len(records) == 0 || !strings.EqualFold(strings.TrimSuffix(records[0].Host, "."), want) {
		return found(Failed, "The mail for %s does not go to SES, so replies are lost or bounce.", domain).
			fixedBy("Give it one MX record: 10 %s", want), nil
	}
	return found(Passed, "%s is verified, and its mail goes to %s.", domain, want), nil
}

func (d Doctor) replyRule(ctx context.Context, domain string) (Finding, error) {
	active, err := ses.NewFromConfig(d.AWS).DescribeActiveReceiptRuleSet(ctx, &ses.DescribeActiveReceiptRuleSetInput{})
	if err != nil {
		return Finding{}, err
	}
	set, ours := d.Parameters["ReplyRuleSet"], d.Name+"-replies"
	place := slices.IndexFunc(active.Rules, func(r sestypes.ReceiptRule) bool { return aws.ToString(r.Name) == ours })
	switch {
	case active.Metadata == nil:
		return found(Failed, "No receipt rule set is active, so replies bounce.").
			fixedBy("Run %s", d.command("ses set-active-receipt-rule-set --rule-set-name %s", set)), nil
	case place < 0:
		name := aws.ToString(active.Metadata.Name)
		return found(Failed, "The active rule set, %s, lacks the rule %s.", name, ours).
			fixedBy("Deploy with ReplyRuleSet=%s. Do not activate another set: this one may carry other mail.", name), nil
	case !active.Rules[place].Enabled:
		return found(Failed, "The rule %s is disabled.", ours).fixedBy("Enable it in SES."), nil
	}
	for _, earlier := range active.Rules[:place] {
		ends := func(a sestypes.ReceiptAction) bool { return a.StopAction != nil || a.BounceAction != nil }
		if earlier.Enabled && (len(earlier.Recipients) == 0 || slices.Contains(earlier.Recipients, domain)) &&
			slices.ContainsFunc(earlier.Actions, ends) {
			return found(Failed, "The rule %s stops or bounces the mail before %s gets it.", aws.ToString(earlier.Name), ours).
				fixedBy("Run %s", d.command("ses set-receipt-rule-position --rule-set-name %s --rule-name %s", set, ours)), nil
		}
	}
	return found(Passed, "The rule %s is in the active set.", ours), nil
}

// strayMail looks for mail that names no company, which none of several may be shown.
func (d Doctor) strayMail(ctx context.Context, _ string) (Finding, error) {
	listed, err := conversation.Listings(conversation.Operator).Page(ctx, d.DB, "", 100)
	if err != nil || len(listed) == 0 {
		return found(Passed, "No mail that names no company has come in."), err
	}
	folder := files.PublishedFolder + conversation.Operator + "/"
	return found(Unknown, "Mails that name no company, and that no recruiter sees: %d. Each is removed after 30 days.", len(listed)).
		fixedBy("To read those that were not flagged, run %s",
			d.command("s3 cp --recursive s3://%s/%s stray-mail", d.Outputs["Bucket"], folder)), nil
}
