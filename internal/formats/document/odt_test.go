package document

import (
	"testing"

	"jiwon/internal/formats/sample"
)

var lockedManifest = in("manifest:manifest manifest:file-entry manifest:encryption-data")

var richODT = in(
	"office:document-content office:text",
	in("text:tracked-changes text:deletion text:p", "old"),
	in("text:h", "Kuber", in("draw:frame", "\n  ", in("draw:text-box text:p", "boxed"), in("svg:desc", "a box")), in("text:span", "netes")),
	in(
		"text:p",
		"a",
		`<text:s text:c="2000000000"/>`,
		"b",
		in("text:note", in("text:note-citation", "1"), in("text:note-body text:p", "footnote")),
		in("office:annotation", in("dc:creator", "Kim"), in("text:p", "comment")),
		"<text:line-break/>c",
	),
	in(
		"table:table table:table-row",
		in("table:table-cell text:p", "학교"),
		"<table:covered-table-cell/>",
		in("table:table-cell text:p", "한국대"),
	),
)

func TestODTGivesWhatWriterShows(t *testing.T) {
	styles := in("office:master-styles style:master-page", in("style:header text:p", "header"), in("style:footer-first text:p", "footer"))
	check(t, typeODT, map[string]example{
		"everything": {sample.Zip("content.xml", richODT, "styles.xml", styles),
			outcome{body: "header\n\nKubernetes\nboxed\na b\nc\nfootnote\n학교\t한국대\n\nfooter"}},
		"only a picture": {sample.Zip("content.xml", in("text:p draw:frame draw:image office:binary-data", "AAAA")), outcome{code: NoText}},
		"a password":     {sample.Zip("META-INF/manifest.xml", lockedManifest, "content.xml", "\x8f\x01"), outcome{code: Locked}},
	})
}
