package console

import "jiwon/internal/platform/phrase"

// flash names a few words that the next page says about a change.
type flash string

const flashCookie = "jiwon_flash"

const (
	saved          flash = "saved"
	moved          flash = "moved"
	removed        flash = "removed"
	erasing        flash = "erasing"
	replaying      flash = "replaying"
	discarded      flash = "discarded"
	signedOut      flash = "signed-out"
	demoted        flash = "demoted"
	invited        flash = "invited"
	reviewerAdded  flash = "reviewer-added"
	reminded       flash = "reminded"
	submitted      flash = "submitted"
	recused        flash = "recused"
	draftSaved     flash = "draft-saved"
	queueDone      flash = "queue-done"
	filed          flash = "filed"
	copied         flash = "copied"
	slotCancelled  flash = "slot-cancelled"
	rebooked       flash = "rebooked"
	previewChanged flash = "preview-changed"
	holdEnded      flash = "hold-ended"
	connected      flash = "connected"
	answered       flash = "answered"
	placed         flash = "placed"
	proposed       flash = "proposed"
	reopened       flash = "reopened"
	ended          flash = "ended" // the session; the sign-in page says so
)

func flashes() map[flash]phrase.Phrase {
	return map[flash]phrase.Phrase{
		saved: phrase.New("Saved."), moved: phrase.New("The stage was changed."), removed: phrase.New("Deleted."),
		erasing:   phrase.New("The posting is gone, and its applicants are being erased."),
		replaying: phrase.New("Replaying. Each stays on this list until it has gone through."),
		discarded: phrase.New("Discarded."), signedOut: phrase.New("The member is signed out everywhere."),
		demoted: phrase.New("You are no longer an admin."), invited: phrase.New("The invitation is on its way."),
		reviewerAdded: phrase.New("They are a reviewer of this posting. Someone new gets an invitation by mail."),
		reminded:      phrase.New("The reminder is on its way."), submitted: phrase.New("Your review is submitted."),
		recused: phrase.New("You are recused."), draftSaved: phrase.New("The draft is saved. It does not count until you submit it."),
		queueDone: phrase.New("That was the last one in this posting. Thank you."), filed: phrase.New("The file is being checked."),
		connected:      phrase.New("Your account is connected."),
		slotCancelled:  phrase.New("The slot is cancelled. Those who were in it can pick again. Anyone whom no message reaches is flagged."),
		rebooked:       phrase.New("Saved. If no message reaches the applicant, they are flagged here."),
		previewChanged: phrase.New("You changed something, so nothing is saved yet. Check the new preview."),
		reopened:       phrase.New("Its author can now change the review once."), holdEnded: phrase.New("The hold has ended."),
		answered: phrase.New("Your message is on its way."), placed: phrase.New("The mail is being put on their record."),
		proposed: phrase.New("The times are held, and the applicant is asked to pick one."),
		copied:   phrase.New("This is the copy. It stays a draft until you publish it."),
	}
}
