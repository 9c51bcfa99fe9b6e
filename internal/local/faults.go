package local

import (
	"fmt"
	"slices"

	"github.com/aws/smithy-go"
)

// Fault is a failure that can be switched on, to see what follows.
type Fault string

const (
	CommitFault     Fault = "commit"      // register's transaction fails
	StreamFault     Fault = "stream"      // the stream drops its records
	MailFault       Fault = "mail"        // the provider is down
	AlimTalkFault   Fault = "alimtalk"    // the provider is down
	FileRecordFault Fault = "file-record" // saving a file's record fails after its upload
	IndexFault      Fault = "fold"        // no pending change is indexed
)

var allFaults = []Fault{CommitFault, StreamFault, MailFault, AlimTalkFault, FileRecordFault, IndexFault}

func (s *Stack) SetFaults(faults ...Fault) error {
	for _, fault := range faults {
		if !slices.Contains(allFaults, fault) {
			return fmt.Errorf("%q is not one of %v", fault, allFaults)
		}
	}
	s.faults.Store(new(append([]Fault{}, faults...)))
	return nil
}

func (s *Stack) has(fault Fault) bool { return slices.Contains(*s.faults.Load(), fault) }

// Unavailable is the error of a service that is down, and has done nothing.
var Unavailable = &smithy.GenericAPIError{Code: "ServiceUnavailable", Message: "an injected fault", Fault: smithy.FaultServer}

func (s *Stack) fault(call *Call) error {
	if s.has(MailFault) && call.Operation == "SendEmail" ||
		s.has(IndexFault) && call.Function == "Catalog" && (call.Operation == "PutObject" || call.Writes("catalog")) ||
		s.has(CommitFault) && call.Function == "Register" && call.Writes("applicant") ||
		s.has(FileRecordFault) && call.Function == "Image" && call.Writes("applicant") && !call.Writes("") {
		return Unavailable
	}
	return nil
}

// Writes reports whether the call puts an item of that type or, for "", deletes any.
func (c *Call) Writes(itemType string) bool {
	return slices.ContainsFunc(Actions(c.Input), func(a Action) bool {
		return a.Name != "ConditionCheckItem" && a.Item.Text("type") == itemType
	})
}
