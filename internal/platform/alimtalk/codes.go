package alimtalk

import (
	"net/http"
	"regexp"

	"jiwon/internal/platform/outcome"
)

var plainCode = regexp.MustCompile(`^[A-Za-z0-9]{1,40}`)

func errUnavailable() error {
	return outcome.Temporary("provider_unavailable", "AlimTalk is not available just now.")
}

func errBalance() error { return outcome.Permanent("balance_low", "The AlimTalk balance is too low.") }

// resultOfRequest returns the outcome of a response that lists no message.
func resultOfRequest(status int, code string) error {
	switch {
	case status == http.StatusTooManyRequests:
		return outcome.Throttled()
	case status == http.StatusPaymentRequired, code == "NotEnoughBalance":
		return outcome.Citing(code, errBalance())
	case status == http.StatusServiceUnavailable, code == "RequestTimeTooSkewed", code == "DuplicatedSignature":
		return outcome.Citing(code, errUnavailable())
	case status >= http.StatusBadRequest && status < http.StatusInternalServerError:
		return outcome.Citing(code, outcome.Permanent("provider_credentials", "AlimTalk refused the request. Check its credentials."))
	}
	return outcome.Citing(code, outcome.Uncertain("provider_fault", "AlimTalk had a fault, and may or may not have sent the message."))
}

// Progress is how far a message has come.
type Progress int

const (
	Taken Progress = iota // SOLAPI has it
	WithCarrier
	Arrived
)

func resultOfCode(code string) (_ Progress, err error) {
	switch code = plainCode.FindString(code); code {
	case "2000":
		return Taken, nil
	case "3000":
		return WithCarrier, nil
	case "4000":
		return Arrived, nil
	case "1024", "2024", "3012", "3024", "3040", "3053":
		err = errUnavailable()
	case "1030", "2230":
		err = errBalance()
	case "1041", "1042", "1043", "1062", "2062", "3101", "3103", "3105", "3106":
		err = outcome.Permanent("provider_setup", "The AlimTalk channel, template or sender is wrong.")
	case "1010", "1011", "1026", "1028", "1031", "3010":
		err = outcome.Permanent("provider_refused", "AlimTalk refused the message: a field, the number or its length is wrong.")
	case "1060", "1061", "2060", "2061", "3104", "3107":
		err = outcome.Skip("recipient_blocked", "The recipient has blocked these messages, or is not on KakaoTalk.")
	default:
		err = outcome.Permanent("provider_refused", "AlimTalk refused the message.")
	}
	return Taken, outcome.Citing(code, err)
}
