package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"jiwon/internal/local"
	"jiwon/internal/local/demo"
	"jiwon/internal/local/disk"
	"jiwon/internal/ops/migrate/devfolder"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/telemetry"
)

type devCommand struct {
	Addr  string `default:"127.0.0.1:8080" help:"A loopback address. Port 0 picks a free one."`
	Empty bool   `help:"Add no sample postings or applicants."`
}

func (c devCommand) Run(s *session) (err error) {
	dir, err := filepath.Abs(cmp.Or(s.Data, ".jiwon"))
	if err != nil {
		return err
	}
	folder, err := devfolder.Claim(dir, s.errOut)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Release()) }()
	ready := filepath.Join(dir, "dev.json")
	if err := removeIfThere(ready); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, "functions.log"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, removeIfThere(ready), log.Close()) }()

	progress, finish := s.counter("Migrating items")
	stack, err := local.Start(s.ctx, local.Options{Name: "jiwon", Addr: c.Addr, Log: log, Dir: folder.Stores, Migrating: progress})
	if err != nil {
		return err
	}
	s.ctx = telemetry.Into(s.ctx, telemetry.NewLogger(log, "jiwon"))
	if err = errors.Join(finish(), c.announce(s, stack, dir)); err == nil {
		<-s.ctx.Done()
	}
	return errors.Join(err, stack.Close())
}

func (c devCommand) announce(s *session, stack *local.Stack, dir string) error {
	ctx := context.WithoutCancel(s.ctx)
	if err := auditAfter(s, deployment{db: stack.DB, bucket: stack.Files}, stack.Migration); err != nil {
		fmt.Fprintln(s.errOut, err) // the audit's repair needs the stack running
	}
	// The stream and the queues are kept in memory, so the last stop lost what they held.
	if err := stack.Sweep(ctx, outbox.Restart); err != nil {
		return err
	}
	var company demo.Company
	kept := filepath.Join(dir, "company.json")
	if err := readJSON(kept, &company); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := company.Open(ctx, stack, !c.Empty); err != nil {
		return err
	}
	dev := devFile{stack.URL, company.Key, company.ID, stack.Endpoint, stack.Table.Name, stack.Bucket, company.SignInURL, company.ReviewerURL}
	if err := errors.Join(writeJSON(kept, company), writeJSON(filepath.Join(dir, "dev.json"), dev)); err != nil || s.JSON {
		return cmp.Or(err, s.show(dev))
	}
	links := company.SignInURL
	if company.ReviewerURL != "" {
		links += "\n  Reviewer  " + company.ReviewerURL
	}
	_, err := fmt.Fprintf(s.out, `Jiwon is running at %[1]s

  Console   %[2]s
  Careers   %[1]s/careers/%[3]s
  Inbox     %[1]s/_dev/inbox
  API key   %[4]s
  Logs      %[5]s

%[6]s

Ctrl-C stops it and keeps the data.
`, stack.URL, links, company.ID, company.Key, filepath.Join(cmp.Or(s.Data, ".jiwon"), "functions.log"), company.Suggestion)
	return err
}

// writeJSON writes a file that is never seen half written.
func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if _, err := disk.Synced.WriteFile(path+".new", bytes.NewReader(data)); err != nil {
		return err
	}
	return disk.Synced.Rename(path+".new", path)
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
