// Package cli is the jiwon command.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// version is set by `make dist`. Otherwise Go's build information is used.
var version string

type commands struct {
	session
	Version kong.VersionFlag `help:"Print the version."`

	Dev     devCommand `cmd:"" help:"Run the whole stack on this machine."`
	Company struct {
		Create createCompanyCommand `cmd:"" help:"Make a company, and print its API key and a sign-in link."`
		Link   linkCommand          `cmd:"" help:"Print a new sign-in link for a member."`
		Erase  eraseCompanyCommand  `cmd:"" help:"Remove a company with all that it has, for good."`
	} `cmd:"" help:"Manage companies, with AWS credentials."`
	Doctor      doctorCommand  `cmd:"" help:"Check a stack and its account, and say how to mend what is wrong, with AWS credentials."`
	Audit       auditCommand   `cmd:"" help:"Check the stored data against the guarantees, with AWS credentials."`
	Migrate     migrateCommand `cmd:"" help:"Bring the stored data up to date, with AWS credentials."`
	Search      searchCommand  `cmd:"" help:"Find applicants."`
	DeadLetters struct {
		List    listDeadLettersCommand `cmd:"" default:"withargs" help:"List dead letters."`
		Replay  replayCommand          `cmd:"" help:"Replay dead letters."`
		Discard discardCommand         `cmd:"" help:"Give up on dead letters."`
		Unowned unownedCommand         `cmd:"" help:"List unreadable messages, which are no company's, with AWS credentials."`
	} `cmd:"" help:"See and handle effects that have failed."`
	Import importCommand `cmd:"" help:"Register the applicants in an XLSX, CSV or TSV file."`
	Export exportCommand `cmd:"" help:"Write a posting's applicants to an XLSX or CSV file."`
}

// session is what every command shares.
type session struct {
	Data string `placeholder:"DIR" help:"Talk to the local stack that runs from this folder. For dev, .jiwon by default."`
	JSON bool   `help:"Print JSON."`

	ctx         context.Context
	in          io.Reader
	out, errOut io.Writer
}

// Run runs one command line.
func Run(ctx context.Context, args []string, out, errOut io.Writer) error {
	shown := version
	if build, ok := debug.ReadBuildInfo(); ok && shown == "" {
		shown = build.Main.Version
	}
	var c commands
	parser, err := kong.New(&c, kong.Name("jiwon"), kong.Writers(out, errOut), kong.Vars{"version": "jiwon " + shown},
		kong.Description("Applicant tracking that never loses an application.\n\nCommands that use the HTTP API read JIWON_URL and JIWON_API_KEY, or --data."))
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see jiwon --help)", err)
	}
	c.ctx, c.in, c.out, c.errOut = ctx, os.Stdin, out, errOut
	return c.explain(parsed.Run(&c.session))
}

// show prints the value as JSON, or else the rows as a table.
func (s *session) show(value any, rows ...[]string) error {
	if s.JSON {
		encoder := json.NewEncoder(s.out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Join(strings.Fields(cell), " ")
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

// progress returns a bar, or a spinner until it is given a total.
func (s *session) progress(what string) *progressbar.ProgressBar {
	out := io.Discard // a log or a pipe has no use for a line that is drawn again and again
	if file, is := s.errOut.(*os.File); is && term.IsTerminal(int(file.Fd())) {
		out = file
	}
	return progressbar.NewOptions(-1, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(what), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
}

// counter is a progress bar for work of unknown size. finish reports any failure to draw it.
func (s *session) counter(what string) (add func(int), finish func() error) {
	bar := s.progress(what)
	var undrawn error
	return func(n int) { undrawn = cmp.Or(undrawn, bar.Add(n)) }, func() error { return errors.Join(undrawn, bar.Finish()) }
}
