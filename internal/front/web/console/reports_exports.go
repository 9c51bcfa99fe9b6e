package console

import (
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/exporting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// startExport exports a whole posting at once, and shows a selection first.
func startExport(v visit, o opening) error {
	format := v.Form.Get("format") // each of the form's buttons makes an export of its own
	request := exporting.Request{Request: bulk.Request{PostingID: o.ID}, Format: roster.Format(format), Files: v.Checked("files")}
	form := with(showPosting, o)
	var id string
	var err error
	if v.Checked("selection") {
		request.Request, err = v.selected(o.ID)
		form = listApplicants
	}
	if err == nil {
		id, err = exporting.Start(v.ctx, v.actor, list.Everyone, request, v.Key()+format+v.Form.Get("files"))
	}
	return v.finish(err, form, "/exports/"+id+v.filtered(), "")
}

func confirmExport(v visit) error {
	request := exporting.Request{Request: bulk.Request{Preview: v.Path("export")}, Files: v.Checked("files")}
	id, err := exporting.Start(v.ctx, v.actor, list.Everyone, request, "")
	return v.finish(err, showExport, "/exports/"+id+v.filtered(), "")
}

type exportPage struct {
	workPage
	Export *spreadsheet.Export
}

func showExport(v visit) error {
	export, r, err := spreadsheet.Exports.Get(v.ctx, v.actor, v.Path("export"))
	if err != nil {
		return err
	}
	d, err := v.workPage(r)
	if err != nil {
		return err
	}
	return v.show("export", phrase.New("Export applicants"), exportPage{d, export})
}

func downloadExport(v visit) error {
	export, _, err := spreadsheet.Exports.Get(v.ctx, v.actor, v.Path("export"))
	if err != nil {
		return err
	}
	link, zipLink, err := exporting.Link(v.ctx, v.actor, export)
	if v.Query("zip") != "" {
		link = zipLink
	}
	switch {
	case err != nil:
		return err
	case link == "":
		return usererr.NotFound("file_not_found", "There is no such file.")
	}
	return v.Leave(link)
}
