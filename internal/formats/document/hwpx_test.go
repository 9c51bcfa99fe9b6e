package document

import (
	"testing"

	"jiwon/internal/formats/sample"
)

func hwpxList(text string) string { return in("hp:subList hp:p hp:run hp:t", text) }

var richHWPX = in("hs:sec",
	in("hp:p hp:run", in("hp:ctrl", in("hp:header", hwpxList("머리말")), in("hp:footer", hwpxList("꼬리말")))),
	in("hp:p",
		in("hp:run", in("hp:t", "자기"), in("hp:rect", in("hp:drawText", hwpxList("글상자")), in("hp:shapeComment", "사각형입니다."))),
		in("hp:run hp:ctrl", in("hp:footNote", hwpxList("각주")), in("hp:endNote", hwpxList("미주")), in("hp:hiddenComment", hwpxList("숨은 설명")),
			in("hp:fieldBegin", in("hp:stringParam", "Clickhere"), hwpxList("메모"))),
		in("hp:run hp:t", "<hp:deleteBegin/>지운 글<hp:deleteEnd/>소개서<hp:fwSpace/>끝")),
	in("hp:p hp:run hp:tbl hp:tr", in("hp:tc", hwpxList("이름")), in("hp:tc", hwpxList("홍<hp:lineBreak/>길동"))),
)

func TestHWPXGivesWhatHangulShows(t *testing.T) {
	const first = "Contents/section0.xml"
	check(t, typeHWPX, map[string]example{
		"everything": {sample.Zip(first, richHWPX), outcome{body: "머리말\n꼬리말\n자기소개서 끝\n글상자\n각주\n미주\n이름\t홍 길동"}},
		"sections": {
			sample.Zip("Contents/masterpage0.xml", hwpxList("바탕쪽"), "Contents/section10.xml", hwpxList("열"), "Contents/section2.xml", hwpxList("둘")),
			outcome{body: "둘\n\n열\n\n바탕쪽"},
		},
		"only a picture": {sample.Zip(first, in("hp:p hp:run hp:pic hp:shapeComment", "그림입니다.")), outcome{code: NoText}},
		"a password":     {sample.Zip("META-INF/manifest.xml", lockedManifest, first, "\x8f\x01"), outcome{code: Locked}},
		"no section":     {sample.Zip("mimetype", typeHWPX), outcome{code: Damaged}},
	})
}
