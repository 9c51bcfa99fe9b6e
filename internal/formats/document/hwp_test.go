package document

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
)

// anchor is how a paragraph's text marks the place of a control.
const anchor = "\x0bABCDEF\x0b"

func hwpControl(id, text string) string {
	return sample.HWPRecord(tagControl, 1, id) + sample.HWPRecord(tagList, 2, strings.Repeat("\x00", 20)) + sample.HWPParagraph(2, text)
}

func hwpCell(level int, row byte, text string) string {
	data := make([]byte, 34)
	data[cellRowAt] = row
	return sample.HWPRecord(tagList, level, string(data)) + sample.HWPParagraph(level, text)
}

var richHWP = sample.HWPParagraph(0, "자기"+anchor+"소개서\x1f끝") +
	hwpControl("daeh", "머리말") + hwpControl(" osg", "글상자") + hwpControl(hiddenComment, "숨은 설명") + hwpControl("  nf", "각주") +
	sample.HWPParagraph(0, anchor) + hwpControl(" lbt", "표 제목") + sample.HWPRecord(tagTable, 2, "") +
	hwpCell(2, 0, "이름") + hwpCell(2, 0, "홍") + sample.HWPParagraph(2, "길동") +
	hwpCell(2, 1, "경력") + hwpCell(2, 1, anchor) +
	sample.HWPRecord(tagControl, 3, " lbt") + sample.HWPRecord(tagTable, 4, "") + hwpCell(4, 0, "가") + hwpCell(4, 0, "나") +
	hwpCell(2, 2, "학력") +
	sample.HWPParagraph(0, "이상") + sample.HWPRecord(tagMemos, 1, "") + hwpCell(1, 0, "메모")

func TestHWPGivesWhatHangulShows(t *testing.T) {
	everything := outcome{body: "자기소개서 끝\n머리말\n글상자\n각주\n표 제목\n이름\t홍 길동\n경력\n가\t나\n학력\n이상"}
	var sections, numbers []string
	for i := range 12 {
		numbers = append(numbers, fmt.Sprint(i))
		sections = append(sections, sample.HWPParagraph(0, numbers[i]))
	}
	long := strings.Repeat("긴", 5000)
	check(t, typeHWP, map[string]example{
		"compressed":          {sample.HWPSections(hwpCompressed, richHWP), everything},
		"not compressed":      {sample.HWPSections(0, richHWP), everything},
		"sections":            {sample.HWPSections(0, sections...), outcome{body: strings.Join(numbers, "\n\n")}},
		"a long record":       {sample.HWPSections(0, sample.HWPParagraph(0, long)), outcome{body: long}},
		"only a picture":      {sample.HWP(anchor), outcome{code: NoText}},
		"a password":          {sample.HWPSections(1<<1, richHWP), outcome{code: Locked}},
		"a distribution copy": {sample.HWPSections(hwpDistribution, richHWP), outcome{code: Locked}},
		"version 3":           {[]byte("HWP Document File V3.00 \x1a\x01\x02\x03\x04\x05"), outcome{code: Unsupported}},
	})
}

func TestBrokenHWPIsRefusedOrReadInPart(t *testing.T) {
	before := sample.HWPParagraph(0, "before")
	bomb := strings.Repeat(sample.HWPRecord(1, 0, strings.Repeat("\x00", 1<<20)), 9)
	var deep string
	for level := range maxDepth + 1 {
		deep += sample.HWPRecord(tagParagraph, level, "")
	}
	var crowd []string
	for i := range maxCompoundDirectoryBytes / 128 {
		crowd = append(crowd, fmt.Sprint(i), "")
	}
	// The header names the directory's first sector, and the sector of the table of next sectors.
	looped := sample.HWP("text")
	directory, table := binary.LittleEndian.Uint32(looped[48:]), binary.LittleEndian.Uint32(looped[76:])
	binary.LittleEndian.PutUint32(looped[(table+1)*512+(directory+1)*4:], directory)
	oversized := sample.HWP("text")
	const sectionSizeAt = 4*128 + 120
	binary.LittleEndian.PutUint32(oversized[(directory+1)*512+sectionSizeAt:], 1<<31)

	check(t, typeHWP, map[string]example{
		"a bomb after text":     {sample.HWPSections(hwpCompressed, before+bomb), outcome{body: "before", partial: true}},
		"a bomb first":          {sample.HWPSections(hwpCompressed, bomb+before), outcome{code: TooLarge}},
		"a record of 4 GB":      {sample.HWPSections(0, before+"\x43\x00\xf0\xff\xff\xff\xff\xff"), outcome{body: "before", partial: true}},
		"deep records":          {sample.HWPSections(0, deep+before), outcome{code: TooLarge}},
		"a looped directory":    {looped, outcome{code: Damaged}},
		"a stream of 2 GB":      {oversized, outcome{code: Damaged}},
		"a huge directory":      {sample.Streams(crowd...), outcome{code: TooLarge}},
		"no header, no section": {sample.Compound("FileHeader", "DocInfo"), outcome{code: Damaged}},
	})
}
