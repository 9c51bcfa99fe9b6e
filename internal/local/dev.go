package local

import (
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"jiwon/internal/outbox"
)

//go:embed inbox.html
var inboxHTML string

var inboxPage = template.Must(template.New("inbox").Parse(inboxHTML))

// mountDev serves what only the local stack has.
func (s *Stack) mountDev(mux *http.ServeMux) {
	prefix := s.options.Prefix
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /inbox": s.serveInbox, "GET /faults": s.serveFaults, "PUT /faults": s.putFaults, "POST /sweep": s.serveSweep,
		"POST /mail": s.serveReceive, "POST /reply": s.serveReply,
	} {
		mux.Handle(strings.Replace(pattern, " ", " "+prefix+"/_dev", 1), loopbackOnly(http.NewCrossOriginProtection().Handler(handle)))
	}
	mux.Handle("GET "+prefix+"/{$}", http.RedirectHandler(prefix+"/console", http.StatusFound))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, r, http.StatusNotFound, "There is no such route.")
	})
}

func (s *Stack) writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	s.complain("write a reply", json.NewEncoder(w).Encode(value))
}

func (s *Stack) serveInbox(w http.ResponseWriter, r *http.Request) {
	sent, err := s.Inbox(r.Context())
	switch {
	case err != nil:
		refuse(w, r, http.StatusInternalServerError, err.Error())
	case strings.Contains(r.Header.Get("Accept"), "text/html"):
		slices.Reverse(sent)
		s.complain("write the inbox", inboxPage.Execute(w, sent))
	default:
		s.writeJSON(w, map[string]any{"items": sent})
	}
}

func (s *Stack) serveFaults(w http.ResponseWriter, _ *http.Request) { s.writeJSON(w, s.faults.Load()) }

func (s *Stack) putFaults(w http.ResponseWriter, r *http.Request) {
	var faults []Fault
	if json.NewDecoder(r.Body).Decode(&faults) != nil {
		refuse(w, r, http.StatusUnprocessableEntity, `Send a list of faults, such as ["mail"].`)
	} else if err := s.SetFaults(faults...); err != nil {
		refuse(w, r, http.StatusUnprocessableEntity, err.Error())
	} else {
		s.serveFaults(w, r)
	}
}

func (s *Stack) serveSweep(w http.ResponseWriter, r *http.Request) {
	if err := s.Sweep(s.ctx, outbox.Hurry); err != nil {
		refuse(w, r, http.StatusInternalServerError, err.Error())
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
