// Package desk is everything that staff can do. The JSON routes and the console both call
// it, and add nothing but their own way of asking and showing.
package desk

import (
	"jiwon/internal/auth"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/intake"
	"jiwon/internal/store"
)

// Desk is what the staff of every company share.
type Desk struct {
	*intake.Intake
	Guard company.Guard
}

// Staff is the desk as one actor sees it: only their company's records exist.
type Staff struct {
	*Desk
	auth.Actor
}

// As returns the desk for an actor.
func (d *Desk) As(actor auth.Actor) Staff { return Staff{d, actor} }

func (s Staff) event(tx *store.Tx, name, postingID string) effect.Event {
	return effect.NewEvent(name, s.CompanyID, postingID, tx.Now())
}

func (s Staff) log(tx *store.Tx, action company.Action, postingID, applicantID string) {
	store.Log(tx, s.CompanyID, company.Access{Actor: s.Name, Action: action, PostingID: postingID, ApplicantID: applicantID})
}

// once makes a request safe to repeat. key is its Idempotency-Key, or empty.
func (s Staff) once(scope, key string, body any) intake.Once {
	return intake.Once{CompanyID: s.CompanyID, Scope: scope, Key: key, Body: body}
}
